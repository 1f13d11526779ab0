"""Chinese words for what people think of Bethink's manner."""

from core.language.feedback import Feedback

WORDS = Feedback(
    by_cause={
        "too playful": "(别|不要)再?开玩笑|不好笑|严肃一?点",
        "too curious": "(别|不要)再?问了|问题太多|不关你的?事",
        "too gushing": "冷静一?点|(别|不要)太?夸张|太热情",
        "too timid": "你来(决定|选)|直接一?点|直说",
        "too doubting": "(别|不要)再?(质疑|争|怀疑)|相信我就",
        "laughter": "哈哈|好笑",
        "feeling": "我(很|好|有点|非常|太|特别)(难过|开心|高兴|担心|紧张|害怕|孤独|自豪)",
        "thanks": "谢谢|感谢|多谢",
    },
)
