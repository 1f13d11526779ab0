"""What the Spanish pieces share: patterns over the words of `tokens`, and what those words are worth."""

import re
from fractions import Fraction

from core.language.es import time_words
from core.language.time.phrase import Span
from core.language.time.pieces import WEEKEND, WORKING_DAYS, one_of, sum_of, weekday_range

WEEKDAY = one_of(time_words.WEEKDAYS)
MONTH = one_of(time_words.MONTHS)
UNIT = one_of(time_words.UNITS)
PART = "(?:manana|tarde|noche|madrugada)"
ON = "(?:para )?(?:el )?"
IN_YEAR = r"(?: (?:del? )?(?P<year>20\d\d))?"

_AMOUNTS = {"un": 1, "media": 0.5, "medio": 0.5, "un cuarto de": 0.25, "3 cuartos de": 0.75, "un par de": 2}
_AMOUNT = r"(?:un cuarto de|un par de|3 cuartos de|un|medi[ao]|\d{1,6}(?:\.\d)?)"
_TERM = rf"(?:{_AMOUNT} (?:{UNIT}|h|m)(?: y (?:medi[ao]|cuarto))?|{UNIT} y medi[ao])"
SPAN = rf"(?P<span>{_TERM}(?: (?:y )?{_TERM}){{0,2}})"
_TERMS = re.compile(rf"(?:({_AMOUNT}) )?\b({UNIT}|h|m)\b(?: y (medi[ao]|cuarto))?")


def span_of(terms: str) -> Span:
    units = time_words.UNITS | {"h": "hour", "m": "minute"}
    amounts = []
    for amount, unit, more in _TERMS.findall(terms):
        share = Fraction(1, 4) if more == "cuarto" else Fraction(1, 2) if more else 0
        amounts.append((Fraction(_AMOUNTS.get(amount, amount or 1)) + share, units[unit]))
    return sum_of(amounts)


def weekdays_of(words: str) -> tuple[int, ...]:
    """Return the days of "lunes", "sabados", "lunes a viernes", "dia laborable" or "fines de semana"."""
    ends = [time_words.WEEKDAYS.index(word) for word in re.findall(WEEKDAY, words)]
    if not ends:
        return WEEKEND if words.startswith("fin") else WORKING_DAYS
    return weekday_range(ends[0], ends[-1])
