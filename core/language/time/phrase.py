"""What a time phrase says, before anyone asks when or where it was said."""

from dataclasses import dataclass, field, replace
from datetime import timedelta
from typing import Any, Literal, NamedTuple, Self

from core.base.i18n import ENGLISH

SECONDS = {"second": 1, "minute": 60, "hour": 3600, "day": 86400, "week": 604800, "month": 2629800, "year": 31557600}

DATE_SLOTS = frozenset({"days_ahead", "year", "months", "month_days", "may_swap", "nths", "holiday", "period"})
DAY_SLOTS = DATE_SLOTS | {"weekdays", "which", "hop"}
TIME_SLOTS = frozenset({"clocks", "parts"})
_WORDING = ("text", "language")


class Span(NamedTuple):
    """A length of time. Months and days move the calendar and keep the wall clock; seconds elapse."""

    months: int = 0
    days: int = 0
    seconds: int = 0

    def __neg__(self) -> "Span":
        return Span(-self.months, -self.days, -self.seconds)

    @property
    def length(self) -> timedelta:
        return timedelta(days=self.days, seconds=self.seconds + self.months * SECONDS["month"])


class ClockTime(NamedTuple):
    hour: int
    """24 is the midnight that ends a day."""
    seconds: int = 0
    """Past the hour; negative in "ten to five"."""
    is_bare: bool = False
    """It could be a.m. or p.m."""
    dawn: int = 7
    """On a named day, a bare hour is a.m. from this one on."""


class Step(NamedTuple):
    unit: str
    number: int


@dataclass(frozen=True)
class Phrase:
    """Each piece of a phrase fills some of these slots, and none is filled twice."""

    text: str = field(default="", compare=False)
    language: str = field(default=ENGLISH, compare=False)
    """The one that `text` is read in."""

    days_ahead: int | None = None
    year: int | None = None
    months: tuple[int, ...] = ()
    month_days: tuple[int, ...] = ()
    """Negative ones count from the end."""
    may_swap: bool = False
    """As in 03/04, where either number may be the month."""
    weekdays: tuple[int, ...] = ()
    which: Literal["this", "next", "last"] | None = None
    nths: tuple[int, ...] = ()
    """Places among the days of a month that fall on `weekdays`."""
    holiday: tuple[int, ...] | None = None
    period: Step | None = None
    """A week, weekend, month or year, counted from this one."""
    hop: tuple[int, tuple[int, ...]] | None = None
    """The nth such weekday after the day, before it if negative, or the nearest if 0."""

    clocks: tuple[ClockTime, ...] = ()
    parts: tuple[str, ...] = ()
    zone: str | None = None

    span: Span | None = None
    """From now."""
    shifts: bool = False
    """As in "an hour later": the span counts from a reminder's own time, if one is being moved."""
    offset: Span | None = None
    """From the time that the other slots give."""
    limit: Literal["at", "before"] | None = None
    """The time is a deadline or an opening. "By 5" and "after 5" ring at it, and "before 5" ahead of it."""

    every: Step | None = None
    is_habit: bool = False
    """As in "on Mondays": it repeats, by whatever step the other slots imply."""
    per: Step | None = None
    """As in "twice a day"."""
    on_the_hour: bool = False
    window: tuple[ClockTime, ClockTime] | None = None
    start: "Phrase | None" = None
    until: "Phrase | None" = None
    lasting: Span | None = None
    count: int | None = None

    is_vague: bool = False
    is_confirmed: bool = False
    """It was asked about and said again, so it is taken at its word."""

    @property
    def repeats(self) -> bool:
        return bool(self.every or self.is_habit or self.per)

    @property
    def slots(self) -> dict[str, Any]:
        """The slots that are filled, with their values."""
        return {name: value for name, value in vars(self).items() if value != _EMPTY[name] and name not in _WORDING}

    @property
    def filled(self) -> frozenset[str]:
        return frozenset(self.slots)

    @property
    def has_day(self) -> bool:
        return not DAY_SLOTS.isdisjoint(self.slots)

    @property
    def has_time(self) -> bool:
        return bool(self.clocks or self.parts)

    @property
    def is_exact(self) -> bool:
        """It has a time of day that can be nothing else. In "at 10 before the talk", 10 might be minutes."""
        return bool(self.clocks) and not any(clock.is_bare for clock in self.clocks)

    def without(self, names: frozenset[str] | set[str]) -> Self:
        return replace(self, **{name: _EMPTY[name] for name in names})


_EMPTY = vars(Phrase())
