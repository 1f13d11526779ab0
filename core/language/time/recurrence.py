"""When something happens, once or again and again."""

from calendar import monthrange
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from itertools import islice, pairwise
from typing import Annotated, Literal, Self
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ConfigDict, Field, NaiveDatetime, model_validator

from core.language.time import zones
from core.language.time.phrase import SECONDS

Unit = Literal["second", "minute", "hour", "day", "week", "month", "year"]
ELAPSED = ("second", "minute", "hour")
_LAST_YEAR = 9000
_PERIODS_SEARCHED = 3000  # A rule that finds no day in so many, such as a sixth Monday, never will.


class Recurrence(BaseModel):
    """A rule for repeating. Stored as JSON for good: a new field needs a default that keeps the meaning of old rows."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    unit: Unit
    interval: int = Field(default=1, ge=1, le=1_000_000)
    start: datetime
    """Intervals count from here. An instant for hours and less, which elapse; otherwise on the wall clock."""
    times: tuple[time, ...] = ()
    weekdays: tuple[Annotated[int, Field(ge=0, le=6)], ...] = ()
    """Monday is 0."""
    nths: tuple[Annotated[int, Field(ge=-31, le=31)], ...] = ()
    """Places among a month's `weekdays`; -1 is the last."""
    month_days: tuple[Annotated[int, Field(ge=-31, le=31)], ...] = ()
    """-1 is the last. A day that a month lacks falls on its last."""
    months: tuple[Annotated[int, Field(ge=1, le=12)], ...] = ()
    until: NaiveDatetime | None = None
    """On the wall clock, and included."""
    count: int | None = Field(default=None, ge=1, le=1000)
    zone: str | None = None

    @model_validator(mode="after")
    def _is_whole(self) -> Self:
        if self.is_elapsed != (self.start.tzinfo is not None) or self.is_elapsed == bool(self.times):
            raise ValueError("hours and less start at an instant; days and more have times on the wall clock")
        return self

    @property
    def is_elapsed(self) -> bool:
        return self.unit in ELAPSED

    @property
    def shortest_gap(self) -> timedelta:
        """The least time between two occurrences, leaving clock changes aside."""
        step = timedelta(seconds=SECONDS[self.unit] * self.interval)
        if self.is_elapsed:
            return step
        days = list(islice(self._days(self.start.date()), 60))
        times = sorted(set(self.times))
        clocks = [datetime.combine(date.min, clock) for clock in times]
        gaps = [later - earlier for earlier, later in pairwise(clocks)]
        gaps += [later - earlier - (clocks[-1] - clocks[0]) for earlier, later in pairwise(days)]
        return min(gaps, default=step)

    def next_after(self, instant: datetime, zone: ZoneInfo) -> datetime | None:
        zone = ZoneInfo(self.zone) if self.zone else zone
        if self.is_elapsed:
            return self._next_elapsed(instant.astimezone(UTC), zone)
        last = self._last_wall()
        found: list[datetime] = []
        # A clock change can carry a time over midnight, or past a later one, so the days around are compared too.
        for day in self._days(instant.astimezone(zone).date() - timedelta(days=1)):
            if last and day > last.date():
                break
            was_found_earlier = bool(found)
            walls = (wall for wall in self._walls([day]) if last is None or wall <= last)
            dues = (zones.from_wall_clock(wall, zone) for wall in walls)
            found += (due for due in dues if due > instant)
            if was_found_earlier:
                break
        return min(found, default=None)

    def count_from(self, instant: datetime, zone: ZoneInfo) -> int | None:
        """Return how much of the count is left at this instant."""
        if self.count is None:
            return None
        if self.is_elapsed:
            return max(1, self.count - max(0, (instant - self.start) // self.shortest_gap))
        now = zones.wall_clock(instant, ZoneInfo(self.zone) if self.zone else zone)
        return max(1, sum(wall >= now for wall in islice(self._walls(self._days(self.start.date())), self.count)))

    def _next_elapsed(self, instant: datetime, zone: ZoneInfo) -> datetime | None:
        number = max(0, (instant - self.start) // self.shortest_gap + 1)
        due = self.start.astimezone(UTC) + number * self.shortest_gap
        is_over = (self.count and number >= self.count) or (
            self.until and due > zones.from_wall_clock(self.until, zone)
        )
        return None if is_over else due

    def _last_wall(self) -> datetime | None:
        """Return the time on the wall clock at which the rule ends, by its `until` or its `count`, if it does."""
        counted = list(islice(self._walls(self._days(self.start.date())), self.count or 0))
        return min(filter(None, [self.until, *counted[-1:]]), default=None)

    def _walls(self, days: Iterable[date]) -> Iterator[datetime]:
        """Yield the rule's times on the wall clock on these days."""
        walls = (datetime.combine(day, clock) for day in days for clock in sorted(set(self.times)))
        return (wall for wall in walls if wall >= self.start)

    def _days(self, since: date) -> Iterator[date]:
        """Yield the rule's days from `since`.

        It jumps to the period that holds it, so the cost does not grow with age.
        """
        first = self._period_of(self.start.date())
        period = first + max(0, self._period_of(since) - first) // self.interval * self.interval
        empty_periods = 0
        while empty_periods < _PERIODS_SEARCHED and period <= self._period_of(date(_LAST_YEAR, 1, 1)):
            days = [day for day in self._days_in(period) if not self.months or day.month in self.months]
            yield from (day for day in days if day >= since)
            period += self.interval
            empty_periods = 0 if days else empty_periods + 1

    def _period_of(self, day: date) -> int:
        if self.unit in ("day", "week"):
            return (day.toordinal() - 1) // (7 if self.unit == "week" else 1)  # Day 1 is a Monday.
        return day.year if self.unit == "year" else day.year * 12 + day.month - 1

    def _days_in(self, period: int) -> list[date]:
        if self.unit == "day":
            day = date.fromordinal(period + 1)
            return [day] if not self.weekdays or day.weekday() in self.weekdays else []
        if self.unit == "week":
            return [date.fromordinal(period * 7 + 1 + n) for n in sorted(set(self.weekdays or [self.start.weekday()]))]
        if self.unit == "month":
            months = [(period // 12, period % 12 + 1)]
        else:
            months = [(period, month) for month in sorted(set(self.months or [self.start.month]))]
        return [day for year, month in months for day in self._days_of_month(year, month)]

    def _days_of_month(self, year: int, month: int) -> list[date]:
        if self.weekdays:
            return nth_days(year, month, self.weekdays, self.nths)
        length = monthrange(year, month)[1]
        numbers = (min(n, length) if n > 0 else max(length + 1 + n, 1) for n in self.month_days or [self.start.day])
        return sorted({date(year, month, min(number, length)) for number in numbers})


@dataclass(frozen=True)
class Timing:
    first: datetime
    repeat: Recurrence | None = None
    zone: ZoneInfo | None = None
    """Only if one was named."""

    def fires(self, zone: ZoneInfo, count: int) -> list[datetime]:
        """Return the first `count` occurrences, or all if there are fewer."""
        found = [self.first]
        while self.repeat and len(found) < count:
            due = self.repeat.next_after(found[-1], zone)
            if due is None:
                break
            found.append(due)
        return found[:count]


@dataclass(frozen=True)
class Unclear:
    question: str
    readings: tuple[Timing, ...] = ()


def nth_days(year: int, month: int, weekdays: Sequence[int], nths: Sequence[int]) -> list[date]:
    """Return a month's days that fall on these weekdays and hold these places among them; all, with no places."""
    days = [date(year, month, number) for number in range(1, monthrange(year, month)[1] + 1)]
    days = [day for day in days if day.weekday() in weekdays]
    return [day for place, day in enumerate(days) if not nths or place + 1 in nths or place - len(days) in nths]
