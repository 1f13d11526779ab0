"""When a job runs: "every 6h", "every 1h 07:00-22:00", "03:00", "Sun 04:30", "monthly 03:00" or "off"."""

import re
from dataclasses import dataclass
from datetime import time, timedelta
from typing import Annotated

from pydantic import PlainValidator

from core.config.tuning import SettingsGroup

_DAY_NAMES = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_WEEKDAYS = {"tues": 1, "weds": 2, "thur": 3, "thurs": 3} | {
    spelling: number for number, name in enumerate(_DAY_NAMES) for spelling in (name[:3], name, f"{name}s")
}
_TIME_OF_DAY = r"(?:[01]?[0-9]|2[0-3]):[0-5][0-9]"
# A capital M could be months.
_EVERY = re.compile(rf"(?i:every) ([1-9][0-9]{{0,3}}) ?([mhdHD])(?: ({_TIME_OF_DAY}) ?- ?({_TIME_OF_DAY}))?")
_AT = re.compile(rf"(?:({'|'.join(_WEEKDAYS)}|monthly) )?({_TIME_OF_DAY})")
_UNITS = {"m": "minutes", "h": "hours", "d": "days"}


@dataclass(frozen=True)
class Schedule:
    """When a periodic job runs, as it was written. `core.language.time.periodic` finds the next run."""

    written: str
    every: timedelta | None = None
    at: time | None = None
    """With `every`, the start of its hours."""
    until: time | None = None
    weekday: int | None = None
    day_of_month: int | None = None

    @property
    def is_off(self) -> bool:
        return self.every is None and self.at is None

    def is_within_hours(self, time_of_day: time) -> bool:
        """Return whether work at intervals may run in this minute. Its hours may span midnight."""
        if self.at is None or self.until is None:
            return True
        minute = time_of_day.replace(second=0, microsecond=0)
        if self.at <= self.until:
            return self.at <= minute <= self.until
        return minute >= self.at or minute <= self.until


def _parse_time(written: str | None) -> time | None:
    return time.fromisoformat(written.zfill(5)) if written else None


def read(value: object) -> Schedule:
    """Parse a schedule, or raise `ValueError` with the forms that are understood."""
    written = str(value).removesuffix(":00") if isinstance(value, time) else " ".join(str(value).split())
    if written.lower() in ("off", "false"):
        return Schedule("off")
    if every := _EVERY.fullmatch(written):
        interval = timedelta(**{_UNITS[every[2].lower()]: int(every[1])})
        return Schedule(written, every=interval, at=_parse_time(every[3]), until=_parse_time(every[4]))
    if at := _AT.fullmatch(written.lower()):
        if at[1] == "monthly":
            return Schedule(written, at=_parse_time(at[2]), day_of_month=1)
        return Schedule(written, at=_parse_time(at[2]), weekday=_WEEKDAYS.get(at[1]))
    raise ValueError(
        'must look like "03:00", "Sun 04:30", "monthly 03:00", "every 6h", "every 1h 07:00-22:00" or "off"'
    )


_ScheduleField = Annotated[Schedule, PlainValidator(read)]


class ScheduleSettings(SettingsGroup):
    """The schedule of each periodic job, by its name."""

    review: _ScheduleField
    day_start: _ScheduleField
    day_end: _ScheduleField
    dates: _ScheduleField
    tags: _ScheduleField
    backlog: _ScheduleField
    summaries: _ScheduleField
    scan: _ScheduleField
    rebuild: _ScheduleField
    patterns: _ScheduleField
    archive: _ScheduleField
    tidy: _ScheduleField
