"""Reads a whole message as yes or no. Any other word in it, or a question mark, makes it neither."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from core.language import other_languages, patterns
from core.language.phrasebook import Words

Answer = Literal["yes", "no", "unclear"]

_YES_SIGNS = "[👍👌✅✔]"
_NO_SIGNS = "[👎❌🚫]"
_MARKS = re.compile(r"[\s,.!¡\ufe0f🏻-🏿]+")
_WORD_END = r"(?: |$|(?<=[\u2700-\u27bf\u3040-\u9fff\U0001f300-\U0001f6ff]))"
_LONGEST = 60


@dataclass(frozen=True, kw_only=True)
class YesNo(Words):
    file = "yes_no"

    yes: str
    no: str
    everything: str = ""
    """Words such as "all of them", which may go with a yes."""
    courtesy: str = ""
    unclear: str = ""
    """What is yes or no elsewhere, and something else in a chat of this language."""


def read(text: str, language: str) -> Answer | None:
    """Return what a message answers in a chat of this language. Its own words go before those of the others."""
    if len(text) > _LONGEST:
        return None
    said = _MARKS.sub(" ", patterns.plain(text)).strip()
    languages = _by_language()
    if own := languages.get(language):
        if patterns.fullmatch(own.unclear, said):
            return "unclear"
        if answer := _answer_in(said, [own]):
            return answer
    return _answer_in(said, languages.values())


def _by_language() -> dict[str, YesNo]:
    others = {
        language: YesNo(
            yes=yes, no=no, courtesy=other_languages.COURTESY, unclear=other_languages.UNCLEAR.get(language, "")
        )
        for language, (yes, no) in other_languages.YES_AND_NO.items()
    }
    return others | dict(YesNo.by_language())


def _answer_in(said: str, languages: Iterable[YesNo]) -> Answer | None:
    """Return the answer that all its phrases give. The longest goes first, as "claro que no" opens with a yes."""
    phrases: list[tuple[Answer | Literal["all"] | None, str]] = [("no", _NO_SIGNS), ("yes", _YES_SIGNS)]
    for words in languages:
        phrases += [("no", words.no), ("yes", words.yes), ("all", words.everything), (None, words.courtesy)]
    answers: set[Answer] = set()
    is_about_all = False
    while said:
        found = [
            (phrase.end(), answer)
            for answer, pattern in phrases
            if pattern and (phrase := patterns.match(f"(?:{pattern}){_WORD_END}", said))
        ]
        if not found:
            return None
        end, answer = max(found, key=lambda each: each[0])
        if answer == "all":
            is_about_all = True
        elif answer:
            answers.add(answer)
        said = said[end:].lstrip()
    if is_about_all and "no" in answers:  # "Not all" and "no, all of them" turn down nothing for certain.
        return "unclear"
    return "unclear" if len(answers) > 1 else next(iter(answers), None)
