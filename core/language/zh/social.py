"""Chinese greetings, farewells and thanks."""

from core.language.social import Social

WORDS = Social(
    farewell="再见|拜拜|晚安|(回头|明天|下次|待会儿?)(见|聊)",
    greeting="[你您]好|嗨|哈[喽啰囉]|早上好|早安|[中下]午好|晚上好|大家好",
    thanks="(非常|太|十分)?(谢谢|感谢|多谢)[你您]?(的(帮助|帮忙|回答))?|谢了|谢啦|辛苦了?|好的|好嘞|收到|明白了?"
    "|知道了|懂了|太好了|太棒了|很好|不错|哈哈+|嗯+"
    "|好",
    filler="[啊呀啦哦了那]",
)
