"""How a model says in Chinese that it has changed a reminder or a list."""

from core.language.claims import Claims

_NEAR = "[^,]{0,40}?"
_DONE = "(已经?|我已经?|帮[你您]|为[你您]|给[你您])"
_TIMED = "(设置|设定|设|定|创建|添加|安排|保存|修改|更改|改|更新|推迟|取消|删除)"
_LISTED = "(添加|加入|加到|加进|放到|放进|记到|记在|移除|删除|删掉|划掉|勾选|清空|更新|创建)"
_A_LIST = "(清单|列表|购物单)"

WORDS = Claims(
    promises_to_remind=f"(我|到时候?)[会将]{_NEAR}提醒[你您]|(到时候?|[点分]钟?|准时)我?提醒[你您]"
    f"|[你您][会将]{_NEAR}收到{_NEAR}提醒"
    f"|我(今|明|后)(天|早|晚){_NEAR}提醒[你您]",
    promises_to_speak=f"我[会将]{_NEAR}(叫醒|叫|通知)[你您]",
    reports_a_reminder=f"已{_NEAR}{_TIMED}{_NEAR}(提醒|闹钟)|{_TIMED}好?了{_NEAR}(提醒|闹钟)"
    f"|(提醒|闹钟){_NEAR}(已{_NEAR}{_TIMED}|{_TIMED}(好了|成功|完成))",
    reports_a_list=f"已{_NEAR}{_LISTED}{_NEAR}{_A_LIST}|{_A_LIST}{_NEAR}(已{_NEAR}{_LISTED}|{_LISTED}(了|好了))"
    f"|{_LISTED}{_NEAR}{_A_LIST}[里中上]?了|已从{_NEAR}{_A_LIST}{_NEAR}{_LISTED}",
    filler="没问题|别担心|不用担心|不客气",
    hedge="没|未|不能|不会|无法|如果|要是|可以|要不要|是否|需要我|之前|昨天|早就|告诉我",
    afterthought="^[^,;]*[?吗]|^过|,(如果|只要)[你您](愿意|告诉|需要的话)",
    other_sense="(提醒|闹钟)[之以]?后",
    kept_list="[你您]们?的.{0,10}(清单|列表)|购物(清单|列表|单)|待办",
    as_it_stands="已经?(设置|设定|安排)",
    request="(?<!你会)提醒我|叫醒?我|(帮我|请|把|再).{0,30}(加|删|改|取消|设|划掉)|^(添加|加|删|取消|设置|设个)",
    no_request=r".*([?吗呢]\W*$|什么|哪些|怎么)|\W*(谢谢|翻译|写|解释|总结|显示|看看)",
    about_reminders="提醒|闹钟",
    about_lists="清单|列表|加|买|没了|用完|需要|也|好",
)
