"""Validates the time that a model gives in a tool call."""

import re
from datetime import UTC, datetime, time, timedelta
from zoneinfo import ZoneInfo

from core.base.i18n import _
from core.language.time.once import PASSED
from core.language.time.phrase import SECONDS
from core.language.time.recurrence import ELAPSED, Recurrence, Timing, Unclear, Unit
from core.language.time.repeats import CANNOT, anchored, first_of
from core.language.time.zones import from_wall_clock, wall_clock

_UNITS: dict[str, Unit] = {
    "SECONDLY": "second",
    "MINUTELY": "minute",
    "HOURLY": "hour",
    "DAILY": "day",
    "WEEKLY": "week",
    "MONTHLY": "month",
    "YEARLY": "year",
}
_WEEKDAYS = ("MO", "TU", "WE", "TH", "FR", "SA", "SU")
_BY_DAY = re.compile(rf"([+-]?[1-5])?({'|'.join(_WEEKDAYS)})")
_ALWAYS = {"FREQ", "INTERVAL", "COUNT", "UNTIL", "WKST"}
_DAILY = _ALWAYS | {"BYHOUR", "BYMINUTE", "BYSECOND", "BYDAY", "BYMONTH"}
_MONTHLY = _DAILY | {"BYMONTHDAY", "BYSETPOS"}


def from_fields(
    said_at: datetime, zone: ZoneInfo, *, at: datetime | None, in_seconds: int | None, rrule: str | None
) -> Timing | Unclear:
    """Return the timing that a tool call's fields give.

    A naive `at` is local. `rrule` is an RFC 5545 rule, which starts at the given time, or else from now.
    """
    try:
        first = None
        if at is not None:
            first = at.astimezone(UTC) if at.tzinfo else from_wall_clock(at, zone)
        if in_seconds or (in_seconds == 0 and not (at or rrule)):  # Models fill unused numbers with 0.
            later = said_at.astimezone(UTC) + timedelta(seconds=in_seconds)
            if first and abs(first - later) > timedelta(minutes=1):
                return Unclear(_("I have two different times. Which do you mean?"), _ahead(said_at, first, later))
            first = first or later
        if rrule and rrule.strip():
            wall = None
            if at and not at.tzinfo:
                wall = at
            elif first:
                wall = wall_clock(first, zone)
            return first_of(_recurrence(_parts(rrule), first, wall, said_at, zone), said_at, zone)
    except OverflowError:
        return Unclear(_("There is no such date. When should I remind you?"))
    except ValueError:
        return Unclear(_(CANNOT))
    if first is None:
        return Unclear(_("When should I remind you?"))
    return Timing(first) if first > said_at else Unclear(_(PASSED))


def as_local(written: datetime, said_at: datetime, zone: ZoneInfo, *, means_utc: bool) -> datetime:
    """Drop a zone that a model appended out of habit to the local time that it was asked for.

    That is UTC, unless it `means_utc`, and the person's present offset, which is wrong across a clock change.
    Any other offset is meant, as in "3pm Tokyo time".
    """
    offset = written.utcoffset()
    if offset is None or (means_utc and not offset):
        return written
    if offset == written.replace(tzinfo=zone, fold=1).utcoffset():  # It may pick the second of a repeated hour.
        return written if offset != written.replace(tzinfo=zone).utcoffset() else written.replace(tzinfo=None)
    is_habit = not offset or offset == said_at.astimezone(zone).utcoffset()
    return written.replace(tzinfo=None) if is_habit else written


def _ahead(said_at: datetime, *options: datetime) -> tuple[Timing, ...]:
    return tuple(Timing(due) for due in sorted(options) if due > said_at)


def _parts(rule: str) -> dict[str, str]:
    pairs = [
        part.split("=") for part in rule.upper().replace(" ", "").strip().removeprefix("RRULE:").split(";") if part
    ]
    parts = dict(pairs)
    if len(parts) != len(pairs) or parts.get("FREQ") not in _UNITS or len(rule) > 500:
        raise ValueError("not a rule")
    return parts


def _numbers(parts: dict[str, str], name: str) -> tuple[int, ...]:
    return tuple(dict.fromkeys(int(number) for number in parts[name].split(","))) if name in parts else ()


def _recurrence(
    parts: dict[str, str], first: datetime | None, wall: datetime | None, said_at: datetime, zone: ZoneInfo
) -> Recurrence:
    unit = _UNITS[parts["FREQ"]]
    interval = int(parts.get("INTERVAL", 1))
    count = int(parts["COUNT"]) if "COUNT" in parts else None
    until = _until(parts.get("UNTIL"), zone)
    if unit in ELAPSED and parts.keys() <= _ALWAYS:
        start = first or said_at.astimezone(UTC) + timedelta(seconds=SECONDS[unit] * interval)
        return Recurrence(unit=unit, interval=interval, start=start, count=count, until=until)
    hours = _numbers(parts, "BYHOUR")
    if unit == "hour" and interval == 1:
        unit = "day"
        hours = hours or tuple(range(24))
    if unit in ELAPSED or not parts.keys() <= (_DAILY if unit in ("day", "week") else _MONTHLY):
        raise ValueError("a part that Recurrence cannot hold")
    start = wall or wall_clock(said_at, zone)
    minutes = _numbers(parts, "BYMINUTE") or (wall.minute if wall else 0,)
    hours = hours or (wall.hour if wall else 9,)
    times = sorted(time(hour, minute) for hour in hours for minute in minutes)
    weekdays, nths = _weekdays(parts, unit)
    month_days = _numbers(parts, "BYMONTHDAY")
    months = _numbers(parts, "BYMONTH")
    is_other_week = parts.get("WKST", "MO") != "MO" and interval > 1 and len(weekdays) > 1 and 6 in weekdays
    is_across_year = unit == "year" and weekdays and (not months or ("BYSETPOS" in parts and len(months) > 1))
    if (month_days and weekdays) or 0 in month_days + nths or any(_numbers(parts, "BYSECOND")):
        raise ValueError("a combination that Recurrence cannot hold")
    if is_other_week or is_across_year:
        raise ValueError("a period that Recurrence does not count in")
    if unit == "year" and not months:
        months = tuple(range(1, 13)) if month_days else (start.month,)
    if unit in ("month", "year") and not month_days and not weekdays:
        month_days = (start.day,)
    if unit == "week" and not weekdays:
        weekdays = (start.weekday(),)
    repeat = Recurrence(
        unit=unit,
        interval=interval,
        start=start.replace(second=0, microsecond=0) if wall else start,
        times=tuple(times),
        weekdays=weekdays,
        nths=nths,
        month_days=month_days,
        months=months,
        until=until,
        count=count,
    )
    return repeat if first else anchored(repeat, said_at, zone)


def _weekdays(parts: dict[str, str], unit: Unit) -> tuple[tuple[int, ...], tuple[int, ...]]:
    entries = [_BY_DAY.fullmatch(entry) for entry in parts["BYDAY"].split(",")] if "BYDAY" in parts else []
    days = [entry for entry in entries if entry]
    weekdays = tuple(sorted({_WEEKDAYS.index(day[2]) for day in days}))
    nths = tuple(int(day[1]) for day in days if day[1])
    positions = _numbers(parts, "BYSETPOS")
    is_mixed = nths and (len(weekdays) > 1 or len(nths) < len(days) or positions or unit in ("day", "week"))
    is_among_times = positions and (not weekdays or "," in parts.get("BYHOUR", "") + parts.get("BYMINUTE", ""))
    if len(days) < len(entries) or is_mixed or is_among_times:
        raise ValueError("days that Recurrence cannot hold")
    return weekdays, nths or positions


def _until(value: str | None, zone: ZoneInfo) -> datetime | None:
    if value is None:
        return None
    until = datetime.fromisoformat(value)
    if "T" not in value:
        return datetime.combine(until.date(), time(23, 59, 59))
    return wall_clock(until, zone) if until.tzinfo else until
