"""What a language tells the parser, and the arithmetic that its pieces share.

A piece is a pattern over words, each followed by a space, with a function that says which slots of a `Phrase` it fills.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property

from core.language.time import zones
from core.language.time.phrase import SECONDS, ClockTime, Phrase, Span, Step
from core.language.time.tokens import Token

Found = re.Match[str]
Builder = Callable[[Found], Phrase | None]
Piece = tuple[str, Builder]

WORKING_DAYS, WEEKEND = (0, 1, 2, 3, 4), (5, 6)
ZONE_CODE = r"(?:utc|gmt)[-+][\d:]+|\w+/[\w/-]+"


class Pieces(list[Piece]):
    """A decorator that collects patterns, each with the function that says what its words mean."""

    def __call__(self, *patterns: str) -> Callable[[Builder], Builder]:
        def register(build: Builder) -> Builder:
            self.extend((pattern, build) for pattern in patterns)
            return build

        return register


@dataclass(frozen=True)
class TimeWords:
    """How a language writes times."""

    tokenise: Callable[[str], list[Token]]
    pieces: Sequence[Piece]
    """Where two read the same words, the earlier one wins."""
    starts: re.Pattern[str]
    """Opens the start of a repeat: "from"."""
    ends: re.Pattern[str]
    """Opens its end: "until"."""
    runs_to: re.Pattern[str]
    """Opens its end, but only after a start: "to"."""
    joins: re.Pattern[str]
    """May stand between two pieces. Its group `and` joins only the items of a list."""
    usual_hours: Sequence[tuple[str, int]] = ()
    """Patterns for vague times, such as "after work", each with the hour that it stands for on a known day."""

    @cached_property
    def compiled(self) -> list[tuple[re.Pattern[str], Builder]]:
        """The pieces, compiled when the language is first read."""
        return [(re.compile(f"(?:{pattern}) ", re.ASCII), build) for pattern, build in self.pieces]


def group(found: Found, name: str) -> str:
    return found.groupdict().get(name) or ""


def one_of(words: Iterable[str]) -> str:
    return f"(?:{'|'.join(words)})"


def year_of(found: Found) -> int | None:
    digits = group(found, "year").replace(" ", "")
    if not digits:
        return None
    return 2000 + int(digits) if len(digits) == 2 else int(digits)


def date_of(found: Found, month_names: Sequence[str]) -> Phrase | None:
    """Return the date in the groups `day`, `month` and `year`. With the group `every`, it repeats."""
    month = int(found["month"]) if found["month"].isdigit() else month_names.index(found["month"]) + 1
    day = int(found["day"].rstrip("."))
    if not (1 <= month <= 12 and day <= 31):
        return None
    return Phrase(year=year_of(found), months=(month,), month_days=(day,), is_habit=bool(group(found, "every")))


def holiday_of(name: str, holidays: dict[str, tuple[int, ...]]) -> tuple[int, ...]:
    return next(rule for pattern, rule in holidays.items() if re.fullmatch(pattern, name))


def weekday_range(first: int, last: int) -> tuple[int, ...]:
    return tuple((first + step) % 7 for step in range((last - first) % 7 + 1))


def clock_at(hour: str, minute: str = "", second: str = "", *, is_pm: bool | None = None) -> ClockTime | None:
    """Return the time that these digits give, if there is one. Unless `is_pm` says, "7" may be either, and "07" not."""
    number = int(hour)
    if number > 24 or int(minute or 0) > 59 or int(second or 0) > 59 or (number > 12 and is_pm is False):
        return None
    seconds = int(minute or 0) * 60 + int(second or 0)
    if is_pm is None:
        return ClockTime(number, seconds, is_bare=number <= 12 and not hour.startswith("0"))
    return ClockTime(number % 12 + (12 if is_pm else 0), seconds)


def sum_of(terms: Iterable[tuple[Fraction, str]]) -> Span:
    """Add up amounts of units, such as one and a half hours and five minutes."""
    months = days = seconds = Fraction(0)
    for amount, unit in terms:
        if unit in ("month", "year"):
            months += amount * (12 if unit == "year" else 1)
        elif unit in ("day", "week"):
            days += amount * (7 if unit == "week" else 1)
        else:
            seconds += amount * SECONDS[unit]
    days += months % 1 * 30
    return Span(int(months), int(days), int(seconds + days % 1 * SECONDS["day"]))


def repeating_every(span: Span) -> Phrase | None:
    """Return the repeat whose step is this long, in the largest unit that measures it."""
    if span.months and not (span.days or span.seconds):
        return Phrase(every=Step("month", span.months) if span.months % 12 else Step("year", span.months // 12))
    seconds = int(span.length.total_seconds())
    units = ("hour", "minute", "second") if span.seconds else ("week", "day")
    unit = next(unit for unit in units if seconds % SECONDS[unit] == 0)
    return Phrase(every=Step(unit, seconds // SECONDS[unit])) if seconds and not span.months else None


def in_zone(name: str) -> Phrase | None:
    zone = zones.find_zone(name)
    return Phrase(zone=zone.key) if zone else None
