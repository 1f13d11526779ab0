"""Chinese words for a person's settings."""

from core.language.setting_requests import SettingWords

_HUSH = r"(?:不要|别|不用)再?(?:给我发(?:消息|信息)|发消息|打扰我?)了?"
_BRIEF = r"(?:每日)?简报"

WORDS = SettingWords(
    requests={
        "timezone <place>": [
            r"(?:把|将)?(?:我的)?时区(?:设置|设|改|换|切换)(?:为|成|到) ?<place>(?:时间)?",
            r"我的时区是(?!什么|哪) ?<place>(?:时间)?",
        ],
        "timezone": [r"我的时区是(?:什么|哪个)"],
        "language <language>": [
            r"(?:跟我|和我)?(?:说|讲)<language>",
            r"用<language>(?:和|跟)我(?:说话|聊天|交流|说)",
            r"(?:以后|一直)都?用<language>(?:回答|回复)我?",
            r"把?语言(?:设置|设|改|换|切换)(?:为|成|到)<language>",
        ],
        "quiet off": [r"(?:关闭|取消)(?:免打扰|勿扰)(?:时段|时间)?"],
        "quiet <start>-<end>": [rf"从?<start>(?:到|至)<end>(?:之间)?{_HUSH}"],
        "quiet <start>-": [rf"<start>(?:以后|之后|后){_HUSH}"],
        "quiet -<end>": [rf"<end>(?:以前|之前|前){_HUSH}"],
        "nudges off": [r"(?:不要|别)再?主动(?:给我发消息|联系我|找我)了?|关闭主动(?:消息|提示)"],
        "nudges on": [r"(?:打开|开启)主动(?:消息|提示)"],
        "nudges less": [r"少(?:给我)?发(?:点|一点|些)消息"],
        "nudges more": [r"多(?:给我)?发(?:点|一点|些)消息"],
        "brief off": [rf"(?:关闭|取消|停止){_BRIEF}"],
        "brief <time>": [rf"每天<time>(?:给我)?发送?{_BRIEF}"],
        "home": [r"把这里?设为我的主聊天"],
    },
    politeness=r"请|麻烦|谢谢|吧|以后",
    hours=["一", "二|两", "三", "四", "五", "六", "七", "八", "九", "十", "十一", "十二"],
    on_the_hour=r"点钟?",
    morning=r"早上|上午|凌晨",
    afternoon=r"下午",
    night=r"晚上|夜里",
    noon=r"中午(?:12点|十二点)?",
    midnight="午夜|半夜",
)
