"""What the German pieces share: patterns over the words of `tokens`, and what those words are worth."""

import re
from fractions import Fraction

from core.language.de import time_words
from core.language.time.phrase import Span
from core.language.time.pieces import WEEKEND, WORKING_DAYS, one_of, sum_of, weekday_range

WEEKDAY = one_of(time_words.WEEKDAYS)
SHORT_WEEKDAY = one_of(time_words.SHORT_WEEKDAYS)
ANY_WEEKDAY = f"(?:{WEEKDAY}|{SHORT_WEEKDAY})"
MONTH = one_of(time_words.MONTHS)
UNIT = one_of(time_words.UNITS)
PART = "(?:vormittag|mittag|nachmittag|abend|nacht)"
ON = "(?:(?:am|an|für|für den|zum|den) )?"
IN_YEAR = r"(?: (?P<year>20\d\d))?"

_AMOUNTS = {"ein": 1, "halb": 0.5, "viertel": 0.25, "dreiviertel": 0.75, "anderthalb": 1.5}
_AMOUNT = r"(?:(?:ein |1 )?(?:halb|viertel|dreiviertel)|anderthalb|ein|\d{1,6}(?:[.,]\d)?)"
_TERM = rf"{_AMOUNT} (?:{UNIT}|h|m)"
SPAN = rf"(?P<span>{_TERM}(?: (?:und )?{_TERM}){{0,2}})"
_TERMS = re.compile(rf"({_AMOUNT}) ({UNIT}|h|m)\b")


def span_of(terms: str) -> Span:
    units = time_words.UNITS | {"h": "hour", "m": "minute"}
    amounts = ((words.split()[-1].replace(",", "."), unit) for words, unit in _TERMS.findall(terms))
    return sum_of((Fraction(_AMOUNTS.get(amount, amount)), units[unit]) for amount, unit in amounts)


def weekdays_of(words: str) -> tuple[int, ...]:
    """Return the days of "Montag", "montags", "Mo bis Fr", "Werktag" or "Wochenende"."""
    if words.startswith(("werktag", "wochenende")):
        return WORKING_DAYS if words.startswith("werktag") else WEEKEND
    first, last = (time_words.SHORT_WEEKDAYS.index(words.split()[end][:2]) for end in (0, -1))
    return weekday_range(first, last)
