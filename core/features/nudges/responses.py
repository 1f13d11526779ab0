"""Whether what a person writes next answers a nudge, and how. Pure."""

from datetime import timedelta

from core.base.i18n import ENGLISH
from core.base.text import ends_as_question
from core.features.nudges.store import Response
from core.language import patterns, social
from core.language.follow_ups import FollowUps
from core.language.phrasebook import likely_language

_AT_ONCE = timedelta(minutes=15)
_LONGEST_TYPED = 60


def response_in(text: str) -> Response:
    said = patterns.plain(text).replace(",", "").strip(" .!¡") if len(text) <= _LONGEST_TYPED else ""
    for words in FollowUps.all():
        typed: dict[Response, str] = {"stop": words.stop, "less": words.less, "useful": words.useful}
        for response, pattern in typed.items():
            if patterns.fullmatch(pattern, said):
                return response
    return "replied"


def reads_as_one(text: str, after: timedelta, *, is_request: bool) -> bool:
    if kind := social.kind_of(text):
        return kind == "thanks"
    if (
        any(patterns.match(words.answering, text) for words in FollowUps.for_text(text))
        or response_in(text) != "replied"
    ):
        return True
    # Words cannot tell in every language, but a statement that comes at once is an answer in any.
    is_statement = bool(text) and not (is_request or ends_as_question(text))
    return is_statement and (after <= _AT_ONCE or likely_language(text) != ENGLISH)
