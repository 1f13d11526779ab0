"""How a model says in Chinese that it has done something, and how people ask for it."""

from core.language.claims import Claims, Deed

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
    remind_me=r"(?<!别)(?<!不要)(?<!不用)(?<!谢你)(提醒我|叫醒我|[点分半钟]叫我)(?!.*(什么|哪|谁|怎么|多少))|[设定].{0,12}(提醒|闹钟)",
    when=r"[\d一二两三四五六七八九十半](点|:\d|个?小时|分钟|号)|[明后今每][天早晚]|(周|星期)[一二三四五六日天末]|[上中下]午|晚上|稍后|待会",
    done=r"搞定|记下了|记好了|已记下|设好了",
    setting=Deed(
        asks=r"(时区|语言|免打扰).{0,10}[设改换]|[设改换].{0,10}(时区|语言|免打扰)",
        reports=rf"已{_NEAR}(时区|语言|免打扰){_NEAR}[设改换]|(时区|免打扰)已{_NEAR}[设改换]",
    ),
    forgetting=Deed(
        asks=r"忘掉|(?<!别)(?<!不要)忘[了记]|删[掉除]",
        reports=rf"我已经?(忘掉|忘记了?(关于|所有))|已{_NEAR}记忆[中里](删除|清除|抹去)",
    ),
    email=Deed(
        asks=r"[发写].{0,20}邮件|邮件.{0,6}发",
        reports=rf"已经?(给|向|把|将|帮[你您]){_NEAR}(发{_NEAR}邮件|邮件发)|邮件已经?发|已发送?了?邮件",
    ),
    no_request=r".*([?吗呢]\W*$|什么|哪些|怎么)|\W*(谢谢|翻译|写|解释|总结|显示|看看)",
    about_reminders="提醒|闹钟|叫醒?[你您]",
    about_lists="清单|列表|加|买|没了|用完|需要|也|好",
)
