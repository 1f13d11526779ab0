"""What a question's wording says about where to look. The cues are English; other languages go by their terms."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from core.language.en import periods
from core.language.en.periods import Period

LONGEST = 2000

_PERSONAL = re.compile(r"\b(i|my|mine|we|our|us|remember|said|told|mentioned|earlier|about me)\b", re.IGNORECASE)
_FIRST_PERSON = re.compile(r"\b(i|my|mine)\b", re.IGNORECASE)
_ASKING = re.compile(
    r"\b(remember|recall|please|tell|told|say|said|know|mention(ed)?|pinned|would|could|might|likely"
    r"|how (many|much|long|often)|(kind|type|sort)s? of)\b",
    re.IGNORECASE,
)
_BROAD = re.compile(r"\b(about (me|us|myself)|who am i)\W*$", re.IGNORECASE)
_PAST = re.compile(
    r"\b(before|use[d]? to|previous(ly)?|former(ly)?|earlier|originally|back then|in the past|my (old|last|ex)"
    r"|(where|what|who|which \w+) (did i|was my|were my))\b",
    re.IGNORECASE,
)
_WHEN = re.compile(r"\b(when|how long|(what|which) (year|month|day|date|time))\b", re.IGNORECASE)
_ALSO_WORDS = frozenset({"will", "may", "mark", "bill", "the", "you", "me", "my", "user", "an", "so", "do", "can"})


@dataclass(frozen=True)
class Question:
    text: str
    words: str
    """What to match, without the words that only ask."""
    subject: str
    """What to embed. A speaker's name would draw it to the greetings that address them."""
    speakers: frozenset[str]
    period: Period | None
    is_personal: bool
    is_first_person: bool
    is_broad: bool
    is_about_past: bool
    asks_when: bool


def is_personal(text: str) -> bool:
    return bool(_PERSONAL.search(text))


def read(text: str, speakers: Iterable[str], now: datetime) -> Question:
    text = subject = text[:LONGEST]
    named = set()
    folded = text.lower()
    for speaker in sorted(speakers):
        first = next(iter(speaker.split()), "")
        if len(first) > 1 and first.lower() in folded:
            name = f"{re.escape(speaker)}|{re.escape(first)}"
            # "Will" is a name only with its capital, and not where any word would have one.
            name = rf"(?<=\w )(?:{name})" if first.lower() in _ALSO_WORDS else f"(?i:{name})"
            pattern = re.compile(rf"(?<!\w){name}(?:['’]s)?(?!\w)")
            if pattern.search(text) and not (first.islower() and first in _ALSO_WORDS):
                named.add(speaker)
                subject = " ".join(pattern.sub("", subject).split())
    period = periods.named_in(text, now)
    return Question(
        text=text,
        words=_ASKING.sub(" ", text).strip() or text,
        subject=subject if any(map(str.isalnum, subject)) else text,
        speakers=frozenset(named),
        period=period,
        is_personal=is_personal(text) or bool(named),
        is_first_person=bool(_FIRST_PERSON.search(text)),
        is_broad=bool(_BROAD.search(text)),
        is_about_past=bool(_PAST.search(text)),
        asks_when=bool(_WHEN.search(text)),
    )
