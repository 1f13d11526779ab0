"""When periodic work is next due. Like a reminder's repeat and a local tool's schedule, it is a `Recurrence`."""

from datetime import datetime, time, timedelta
from zoneinfo import ZoneInfo

from core.config.schedules import Schedule
from core.language.time import zones
from core.language.time.recurrence import Recurrence

_HOUR = timedelta(hours=1)
_MINUTE = timedelta(minutes=1)


def next_after(schedule: Schedule, last: datetime, zone: ZoneInfo) -> datetime | None:
    """Return the time of the run that follows the one at `last`, or None if the work is switched off."""
    if schedule.every:
        due = _at_intervals(schedule.every, last).next_after(last, zone)
        if due is None or schedule.is_within_hours(due.astimezone(zone).time()):
            return due
        last = due  # It waits for the start of its hours.
    if schedule.at is None:
        return None
    return _on_the_clock(schedule, schedule.at, zones.wall_clock(last, zone)).next_after(last, zone)


def _at_intervals(gap: timedelta, start: datetime) -> Recurrence:
    if gap % _HOUR:
        return Recurrence(unit="minute", interval=gap // _MINUTE, start=start)
    return Recurrence(unit="hour", interval=gap // _HOUR, start=start)


def _on_the_clock(schedule: Schedule, at: time, since: datetime) -> Recurrence:
    start = since - timedelta(days=1)  # A clock change can carry an earlier time past `since`.
    if schedule.day_of_month is not None:
        return Recurrence(unit="month", start=start, times=(at,), month_days=(schedule.day_of_month,))
    if schedule.weekday is not None:
        return Recurrence(unit="week", start=start, times=(at,), weekdays=(schedule.weekday,))
    return Recurrence(unit="day", start=start, times=(at,))
