"""When an event is: reading it from the model, and saying it back."""

import re
from dataclasses import dataclass
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from core.agent.request import Refused
from core.language.time.structured import as_local

DAY = timedelta(days=1)


@dataclass(frozen=True)
class Span:
    """Two dates, or two times with zones. As in iCalendar, the end is not part of it."""

    start: date
    end: date

    @property
    def is_all_day(self) -> bool:
        return not isinstance(self.start, datetime)

    def said(self, zone: ZoneInfo) -> str:
        if self.is_all_day:
            return f"{self.start:%a %F}{f' to {self.end - DAY:%a %F}' if self.end - self.start > DAY else ''}, all day"
        start, end = (instant(each, zone).astimezone(zone) for each in (self.start, self.end))
        until = f" to {end:%H:%M}" if end.date() == start.date() else f" to {end:%a %F %H:%M}"
        return f"{start:%a %F %H:%M}{until if self.length(zone) > timedelta() else ''}"

    def length(self, zone: ZoneInfo) -> timedelta:
        return self.end - self.start if self.is_all_day else instant(self.end, zone) - instant(self.start, zone)


def instant(when: date, zone: ZoneInfo) -> datetime:
    """Return it in UTC, where arithmetic is not upset by a change of the clocks.

    What has no zone is in the person's.
    """
    moment = when if isinstance(when, datetime) else datetime.combine(when, time())
    return moment.replace(tzinfo=moment.tzinfo or zone).astimezone(UTC)


def as_intended(written: str, now: datetime, zone: ZoneInfo) -> str:
    """Return a time without the zone that a model appended out of habit. UTC is meant only as +00:00."""
    try:
        when = datetime.fromisoformat(written.strip())
    except ValueError:
        return written
    if when.tzinfo is None or not 1900 <= when.year < 3000:  # `read` refuses such a year.
        return written
    return as_local(when, now, zone, means_utc=not written.strip().endswith("Z")).isoformat()


def read(written: str, zone: ZoneInfo) -> date:
    written = written.strip()
    try:
        if not re.fullmatch(r"(19|2\d)\d\d-\d\d-\d\d([T ].+)?", written):
            raise ValueError
        when = date.fromisoformat(written) if len(written) == 10 else datetime.fromisoformat(written)
    except ValueError:
        raise Refused("Write a day as 2030-03-25, and a time as 2030-03-25T14:30.") from None
    if not isinstance(when, datetime):
        return when
    local = _local(instant(when, zone), zone)
    if not when.tzinfo and local.replace(tzinfo=None) != when:
        raise Refused(f"There is no {when:%H:%M} on {when:%F}, since the clocks go forward.")
    return local


def between(start: str, end: str, zone: ZoneInfo, like: Span | None = None) -> Span:
    """Read an event's span.

    Without an end it is as long as `like`, or else an hour or a day. A day given as the end is included.
    """
    first = read(start, zone)
    is_timed = isinstance(first, datetime)
    if end:
        last = read(end, zone)
        if isinstance(last, datetime) != is_timed:
            raise Refused("Give a time for both the start and the end, or for neither.")
        span = Span(first, last if is_timed else last + DAY)
        if span.length(zone) < (timedelta() if is_timed else DAY):
            raise Refused("The end is before the start.")
        return span
    usual = timedelta(hours=1) if is_timed else DAY
    length = like.length(zone) if like and like.is_all_day != is_timed else usual
    return Span(first, _local(instant(first, zone) + length, zone) if is_timed else first + length)


def _local(moment: datetime, zone: ZoneInfo) -> datetime:
    """Return it in the zone, if iCalendar can name it there: the second of a repeated hour stays in UTC."""
    local = moment.astimezone(zone)
    return moment if local.fold else local
