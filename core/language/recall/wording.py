"""What a language tells recall. Each field is a regular expression for whole words, unless it says otherwise.

Case is ignored, an accented letter also matches the bare one, and an apostrophe matches either kind. So neither may
stand in a character class. A letter whose accent is needed is written by its code, as \\xe9.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property

from core.base.text import fold
from core.language.phrasebook import Words

NEVER = "(?!)"

_TYPED = {"'": "['’]", "ä": "(?:ä|ae?)", "ö": "(?:ö|oe?)", "ü": "(?:ü|ue?)", "ß": "(?:ß|ss)"}
_TYPED |= {letter: f"[{letter}{fold(letter)}]" for letter in "áàâãçéèêëíîïñóôõúùûё"}


@dataclass(frozen=True)
class PeriodWords:
    """Its phrases hold the slots <day>, <month>, <year>, <count>, <unit> and <weekday>."""

    months: Sequence[str] = ()
    weekdays: Sequence[str] = ()
    """From Monday."""
    counts: Sequence[str] = ()
    """From one."""
    units: Sequence[str] = ()
    """Day, week, month and year."""
    dates: Sequence[str] = ()
    """Phrases that name a day, a month or a year."""
    ago: Sequence[str] = ()
    last: Sequence[str] = ()
    this: Sequence[str] = ()
    on_weekday: Sequence[str] = ()
    days_ago: Mapping[str, int] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Wording(Words):
    file = "recall_words"

    language: str
    """Empty for one that Bethink has no words for."""
    function_words: str = ""
    """A plain list. They tell the language of a short text."""
    everyday_words: str = ""
    """A plain list of words that turn up in talk about anything: sharing one says nothing of where a text is from."""
    has_spaces: bool = True

    question_opening: str = NEVER
    question_anywhere: str = NEVER
    only_asking: str = NEVER
    """Words that ask, and that an answer would not have."""
    first_person: str = NEVER
    personal: str = NEVER
    """Beside the first person and looking back."""
    looking_back: str = NEVER
    advice: str = NEVER
    """What makes a question in the first person a general one, as in "How do I boil an egg?"."""
    broad: str = NEVER
    """How "What do you know about me?" ends."""
    past: str = NEVER
    when: str = NEVER

    time_words: str = NEVER
    reference_opening: str = NEVER
    taking_back_opening: str = NEVER
    change: str = NEVER
    present: str = NEVER

    periods: PeriodWords = field(default_factory=PeriodWords)

    @cached_property
    def telltales(self) -> frozenset[str]:
        return frozenset(fold(self.function_words).split())

    def compiled(self, pattern: str) -> re.Pattern[str]:
        return _compiled(pattern, has_spaces=self.has_spaces)

    def has(self, pattern: str, text: str) -> bool:
        return bool(self.compiled(pattern).search(text))

    def opens(self, pattern: str, text: str) -> bool:
        return bool(self.compiled(pattern).match(re.sub(r"^\W+", "", text)))


@cache
def _compiled(pattern: str, *, has_spaces: bool) -> re.Pattern[str]:
    typed = pattern.translate(str.maketrans(_TYPED))
    return re.compile(rf"(?<!\w)(?:{typed})(?!\w)" if has_spaces else typed, re.IGNORECASE)
