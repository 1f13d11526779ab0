"""What a question's wording says about where to look."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime

from core.language.recall import periods
from core.language.recall.choice import wordings_of
from core.language.recall.periods import Period
from core.language.recall.wording import Wording

LONGEST = 2000

_QUESTION_MARK = re.compile(r"[?？؟¿\u037e՞]|(?:[吗呢か까]|ไหม|อะไร|ไหน|[ά-ώ];)[。\s]*$")
_LETTER = r"[^\W\u3040-\u30ff\u4e00-\u9fff]"  # of a script that has spaces
_ALSO_WORDS = frozenset({"will", "may", "mark", "bill", "the", "you", "me", "my", "user", "an", "so", "do", "can"})


@dataclass(frozen=True)
class Question:
    text: str
    wording: Wording
    """Its language's."""
    words: str
    """What to match, without the words that only ask."""
    subject: str
    """What to embed. A speaker's name would draw it to the greetings that address them."""
    speakers: frozenset[str]
    period: Period | None
    is_personal: bool
    is_first_person: bool
    is_about_asker: bool
    """It asks about its writer, and not for advice."""
    asks_advice: bool
    is_broad: bool
    is_about_past: bool
    asks_when: bool
    looks_back: bool
    """It asks outright for what was said or done."""


def is_personal(text: str) -> bool:
    """Return whether it speaks of its writer. In a language that Bethink has no words for, any text may."""
    wordings = wordings_of(text)
    return not wordings[0].language or any(
        each.has(f"{each.first_person}|{each.personal}|{each.looking_back}", text) for each in wordings
    )


def is_asking(text: str) -> bool:
    """Return whether it is a question: by a question mark in any script, or by its words."""
    return bool(_QUESTION_MARK.search(text[-LONGEST:])) or any(
        each.opens(each.question_opening, text) or each.has(each.question_anywhere, text[-LONGEST:])
        for each in wordings_of(text)
    )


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
            pattern = re.compile(rf"(?<!{_LETTER}){name}(?:['’]s)?(?!{_LETTER})")
            if pattern.search(text) and not (first.islower() and first in _ALSO_WORDS):
                named.add(speaker)
                subject = " ".join(pattern.sub("", subject).split())
    wordings = wordings_of(text)
    words = text
    for each in wordings:
        words = each.compiled(each.only_asking).sub(" ", words)
    is_first_person = any(each.has(each.first_person, text) for each in wordings)
    asks_advice = any(each.has(each.advice, text) for each in wordings)
    return Question(
        text=text,
        wording=wordings[0],
        words=words if any(map(str.isalnum, words)) else text,
        subject=subject if any(map(str.isalnum, subject)) else text,
        speakers=frozenset(named),
        period=periods.named_in(text, now),
        is_personal=is_personal(text) or bool(named),
        is_first_person=is_first_person,
        is_about_asker=is_first_person and not asks_advice and is_one_question(text),
        asks_advice=asks_advice,
        is_broad=any(each.has(rf"(?:{each.broad})\W*$", text) for each in wordings),
        is_about_past=any(each.has(each.past, text) for each in wordings),
        asks_when=any(each.has(each.when, text) for each in wordings),
        looks_back=any(each.has(each.looking_back, text) for each in wordings),
    )
