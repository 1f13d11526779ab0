"""Chinese words for what became of an event, and for answering a nudge."""

from core.language.follow_ups import FollowUps

_VERDICT = "(很|挺|还|非常|不太?)(顺利|好|不错|成功|糟糕?)"

WORDS = FollowUps(
    light="我的?|生日",
    called_off="取消了|被取消|推迟了|延期|不去了|不办了|黄了",
    pointing_back=r"^\W*(已经|被|那个|它)?(取消|推迟|延期|不去|不办)",
    changed="改到|改成|改在|推迟|提前|现在",
    outcome=f"(得|一切|进行|[试术议讲]){_VERDICT}|顺利|通过了|考过了|没考?过|结束了|考完了|搞砸了",
    how_it_went=r"^\W*(一切|进行得|考得)?(很|挺|还|非常|不太?)?顺利|^\W*我?(通过|考过)了",
    other_time="上次|去年|如果|希望|但愿|祝",
    long_events="婚礼|聚会|派对|航班|旅行|搬家|手术|比赛|葬礼",
    grief="葬礼|追悼|丧事|出殡|火化|安乐死",
    own_birthday=r"我的?(\d+岁)?生日",
    answering=rf"\W*({_VERDICT}|是|对|还没|没有|谢谢|通过了|做完了|搞定)",
    stop="请?(停止?|别再?(问|发)了|不要再(问|发)了?|别烦我了?|退订)",
    less="少发?一?[点些](这类|这种|这样的)?(消息)?",
    useful="很?(有用|有帮助)",
)
