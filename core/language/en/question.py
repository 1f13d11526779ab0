"""What a question's wording says about where to look. The cues are English; other languages go by their terms."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from core.language.en import periods
from core.language.en.periods import Period

LONGEST = 2000

_RECALLING = (
    r"(did|have|had) (i|we)|did you (say|tell|suggest|recommend)|(i|we|you) (said|told|mentioned|suggested|recommended)"
)
_PERSONAL = re.compile(
    rf"\b(i|my|mine|we|our|us|remember|said|told|mentioned|earlier|about me|{_RECALLING})\b", re.IGNORECASE
)
_LOOKING_BACK = re.compile(rf"\b({_RECALLING}|do you (remember|recall))\b", re.IGNORECASE)
_QUESTION_MARK = re.compile(r"[?？؟¿\u037e]|[吗呢か][。\s]*$")
_QUESTION_OPENING = re.compile(
    r"\W*(what|who|whose|when|where|which|why|how|(do|did|does|have|is|are|was|were) (i|we|you|my|our|the)"
    r"|(tell|remind) me (what|who|when|where|which|how|about))s?\b",
    re.IGNORECASE,
)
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
    looks_back: bool
    """It asks outright for what was said or done."""


def is_personal(text: str) -> bool:
    return bool(_PERSONAL.search(text))


def is_asking(text: str) -> bool:
    """Return whether it is a question: by a question mark in any script, or by its first words in English."""
    return bool(_QUESTION_MARK.search(text[-LONGEST:]) or _QUESTION_OPENING.match(text))


def is_one_question(text: str) -> bool:
    """Return whether it only asks, with no sentence before the question that could tell something."""
    return is_asking(text) and not any(end in text.rstrip(".!? ") for end in (". ", "! ", "。"))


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
        looks_back=bool(_LOOKING_BACK.search(text)),
    )
