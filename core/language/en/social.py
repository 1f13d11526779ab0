"""Messages that are social from end to end, and the few words that answer them."""

import re
from typing import Literal, get_args

from core.base.i18n import _
from core.base.replies import Reply
from core.base.text import literal

Kind = Literal["greeting", "farewell", "thanks"]
KINDS: tuple[Kind, ...] = get_args(Kind)

_FOR = r"(?: for (?:that|this|it|everything|helping(?: me)?|(?:all )?(?:the|your) (?:help|info|answer|time|tip)))?"
_PHRASES: dict[Kind, str] = {
    "farewell": r"(?:good ?)?bye(?: bye)?(?: now| for now)?|good ?night|night(?: night)?|take care|until next time"
    r"|(?:see|catch) (?:you|ya|u)(?: later| soon| around| tomorrow| again)*|talk (?:to you )?(?:later|soon)|ttyl|cya",
    "greeting": r"h(?:i|ey|ello|iya|owdy|eya)(?: there| again)?|(?:good )?morning|good (?:afternoon|evening)|👋",
    "thanks": rf"(?:many )?thanks?(?: you| u)?(?: a lot| a bunch| so much| very much| again)*{_FOR}|thx|ty|ta|cheers"
    r"|(?:i )?appreciate (?:it|that)|much appreciated|ok(?:ay)?|kk?|got it|great|cool|nice(?: one)?|perfect|awesome"
    r"|lovely|brilliant|sweet|noted|sounds good|will do|alright|lol|ha(?:ha)+|[👍🙏👌❤😊🙂😂🎉💯]",
}
_PHRASE = re.compile("|".join(rf"(?P<{kind}>(?:{phrases})(?![\w']))" for kind, phrases in _PHRASES.items()))
_FILLER = re.compile(r"(?:[\s,.!\ufe0f🏻-🏿]|:\)|\b(?:oh|ah|and|bethink|mate|then)\b)*")
_LONGEST = 80


def kind_of(text: str) -> Kind | None:
    """Return the kind of a social message, or None unless every word is accounted for."""
    rest = text.lower()
    kinds = set()
    if len(rest) > _LONGEST:
        return None
    while rest := _FILLER.sub("", rest, count=1):
        phrase = _PHRASE.match(rest)
        if phrase is None:
            return None
        kinds.add(phrase.lastgroup)
        rest = rest[phrase.end() :]
    return next((kind for kind in _PHRASES if kind in kinds), None)


def answer(kind: Kind, name: str) -> Reply:
    if kind == "thanks":
        return Reply(reaction="👍")
    return Reply(_("Hi {name}! I'm listening.", name=literal(name)) if kind == "greeting" else _("Until next time!"))
