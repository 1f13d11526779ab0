"""Whether what a person writes next answers a nudge, and how. Pure."""

import re
from datetime import timedelta

from core.features.nudges.store import Response
from core.language.en import social

_ANSWERING = re.compile(
    r"\W*((pretty|really|very|so|quite|not|all) )*(yes|yeah|yep|no|nope|yet|went|done|did it|good|fine|great|bad(ly)?"
    r"|well|ok(ay)?|alright|amazing|awful|terribl[ey]|(nailed|aced|smashed) it|passed|failed|thanks?|cheers|oh|aww?"
    r"|sure|will do|i (did|will|got|passed|failed|know|think)|it('s| is| was| went)|that('s| is| was| would))\b",
    re.IGNORECASE,
)
# People type what the buttons say, too.
_TYPED: dict[Response, str] = {
    "stop": r"(please )?(stop( (it|this|that|(nudging|messaging|texting) me))?|unsubscribe|leave me alone)( please)?",
    "less": r"less of (this|that|these)( please)?",
    "useful": r"(very )?useful",
}
_AT_ONCE = timedelta(minutes=15)


def response_in(text: str) -> Response:
    said = text.lower().replace(",", "").strip(" .!")
    return next((response for response, words in _TYPED.items() if re.fullmatch(words, said)), "replied")


def reads_as_one(text: str, after: timedelta, *, is_request: bool) -> bool:
    if kind := social.kind_of(text):
        return kind == "thanks"
    if _ANSWERING.match(text) or response_in(text) != "replied":
        return True
    # Words cannot tell in every language, but a statement that comes at once is an answer in any.
    is_foreign = any(letter.isalpha() and not letter.isascii() for letter in text[:200])
    is_statement = bool(text) and not (is_request or text.rstrip().endswith(("?", "？")))
    return is_statement and (after <= _AT_ONCE or is_foreign)
