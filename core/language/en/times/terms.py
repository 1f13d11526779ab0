"""What the pieces share: patterns over the words of `tokens`, and what those words are worth."""

import re
from fractions import Fraction

from core.language.en import time_words
from core.language.time.phrase import ClockTime, Span
from core.language.time.pieces import WEEKEND, WORKING_DAYS, clock_at, sum_of, weekday_range

WEEKDAY = f"(?:{'|'.join(time_words.WEEKDAYS)})"
MONTH = f"(?:{'|'.join(time_words.MONTHS)})"
UNIT = f"(?:{'|'.join(time_words.UNITS)})"
PART = "(?:morning|afternoon|evening|night)"
DAYS = f"(?:{WEEKDAY}s?(?: (?:to |through |- ){WEEKDAY})?|weekdays?|weekends?)"
ORDINAL = r"(?:\d\d?th|second)"
PLACE = rf"(?:(?:{ORDINAL} (?:to )?)?last|penultimate|{ORDINAL})"
DAY = rf"(?:\d\d?|{ORDINAL})"
YEAR = r"(?:(?:19|2[01])\d\d|20 [2-9]\d)(?! [ap]m)"
IN_YEAR = rf"(?: (?:, |in |of )?(?P<year>{YEAR}))?"
ON = "(?:(?:on|for|around) )?"
AT = "(?P<at>(?:(?:at|for|around) )(?:(?:around|about|exactly|like) )?|about |when it (?:is )?)?"
HALF = r"(?: ish)?(?: oclock)?(?: (?:in the )?(?P<half>[ap]m|[ap](?! \w+ (?:from|before))))?"
AFTER_CLOCK = "(?: (?:oclock|ish|sharp|(?<=noon )time|exactly|around(?= $)|or so|on the dot))?"
HOUR = r"(?P<hour>(?:12 )?(?:noon|midnight)|\d\d?)"
_NUMBER = r"(?:\d{1,6}(?:\.\d{1,3})?|\d/[1-9])"
_AMOUNT = (
    rf"(?:(?:(?:an?|another|{_NUMBER}) )?(?:half|quarter|couple|dozen)(?: of)?(?: an?)?"
    rf"|(?:another )?{_NUMBER}(?: and a half| \d/[1-9])?|an?|another)"
)
_TERM = rf"{_AMOUNT} (?:more |extra |full )?{UNIT}(?: and a half(?! {UNIT} ))?"
SPAN = rf"(?P<span>{_TERM}(?: (?:and |, )?{_TERM}){{0,3}}(?:(?<= h) \d\d)?)"
_TERMS = re.compile(rf"({_AMOUNT}) (?:more |extra |full )?({UNIT})\b( and a half(?! {UNIT}\b)| \d\d$)?")


def place_of(words: str) -> int:
    """Return the number of an ordinal such as "3th", or "second to last", which is -2."""
    first = words.split()[0]
    number = {"second": 2, "penultimate": -2, "last": 1}.get(first) or int(first.removesuffix("th"))
    return -number if words.endswith("last") else number


def month_of(word: str) -> int:
    return int(word) if word.isdigit() else time_words.MONTHS.index(word) + 1


def weekdays_of(words: str) -> tuple[int, ...]:
    if words.startswith("week"):
        return WEEKEND if words.startswith("weekend") else WORKING_DAYS
    ends = [time_words.WEEKDAYS.index(word) for word in re.findall(WEEKDAY, words)]
    return weekday_range(ends[0], ends[-1])


def _amount(words: str) -> Fraction:
    whole, _, rest = words.partition(" and ")
    total = Fraction(1)
    for place, word in enumerate(whole.replace(" of", "").split()):
        value = Fraction(time_words.AMOUNTS.get(word, word))
        if place and "/" in word:  # "1 1/2"
            total += value
        else:  # "half a", "2 dozen"
            total *= value
    return total + Fraction(1, 2) if rest else total


def span_of(terms: str) -> Span:
    amounts = []
    for words, word, tail in _TERMS.findall(terms):
        unit, size = time_words.UNITS[word]
        fraction = Fraction(1, 2) if "half" in tail else Fraction(int(tail or 0), 60)  # "an hour and a half", "1 h 30"
        amounts.append((size * (_amount(words) + fraction), unit))
    return sum_of(amounts)


def clock_of(digits: str, minute: str = "", half: str = "", second: str = "") -> ClockTime | None:
    if digits.endswith(("noon", "midnight")):
        return ClockTime(12 if digits.endswith("noon") else 24)
    return clock_at(digits, minute, second, is_pm=half.startswith("p") if half else None)
