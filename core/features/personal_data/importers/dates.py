"""The time of a row, however it is spelled. What could mean two things is refused."""

import re
from collections.abc import Callable, Iterable
from datetime import UTC, datetime, timedelta, timezone, tzinfo
from functools import cached_property
from typing import Literal
from zoneinfo import ZoneInfo

from dateutil import parser

from core.base.text import clip

DateOrder = Literal["day-first", "month-first", "year-first"]
HOW_TO_SETTLE = "Say which with --dates day-first or --dates month-first, or put those words in the file's name"

_NUMBER = re.compile(r"\d{9,}(\.\d+)?")
_YEAR_LAST = re.compile(r"(?<![\d:./-])(\d\d?)([/.-]) ?(\d\d?)\2 ?(\d{4}|\d\d)(?![\d:])")
_YEAR_FIRST = re.compile(r"^(\d{4})[/.年] ?(\d\d?)[/.月] ?(\d\d?)日?")
# dateutil reads GMT+2 as POSIX does, two hours behind. People and browsers mean two hours ahead.
_BEFORE_OFFSET = re.compile(r"(?:GMT|UTC) ?(?=[+-]\d)")
_ZONE_IN_WORDS = re.compile(r" \([^)]*\)$")
_HOURS_AHEAD = {"EST": -5, "EDT": -4, "CDT": -5, "MST": -7, "MDT": -6, "PST": -8, "PDT": -7, "CET": 1, "CEST": 2}
_EARLIEST, _LATEST = 1900, 2200
_LONGEST = 200


class Dates:
    def __init__(
        self, zone: ZoneInfo, every_spelling: Callable[[], Iterable[str]] = tuple, order: DateOrder | None = None
    ) -> None:
        """Read dates in this zone.

        The file's other dates are looked at only if one is ambiguous, and no order is given.
        """
        self._order = order
        self._zone = zone
        self._every_spelling = every_spelling

    def read(self, value: str | float) -> datetime:
        spelled = " ".join(str(value).split())
        try:
            at = self._parse(spelled) if len(spelled) <= _LONGEST else None
        except (parser.ParserError, OverflowError, OSError):
            at = None
        if at is None or not _EARLIEST <= at.year <= _LATEST:
            raise ValueError(f'"{clip(spelled, 60)}" is not a full date. Write it like 2024-02-01T09:30:00Z')
        return (at if at.tzinfo else at.replace(tzinfo=self._zone)).astimezone(UTC)

    def _parse(self, spelled: str) -> datetime | None:
        if _NUMBER.fullmatch(spelled) and len(spelled) != len("YYYYMMDDhhmmss"):
            return _since_1970(float(spelled))
        try:
            return datetime.fromisoformat(spelled)
        except ValueError:
            pass
        if spelled.replace(".", "", 1).isdigit() and len(spelled) != len("YYYYMMDDhhmmss"):
            return None
        spelled = _BEFORE_OFFSET.sub("", _ZONE_IN_WORDS.sub("", spelled))
        spelled = _YEAR_FIRST.sub(r"\1-\2-\3", _YEAR_LAST.sub(self._year_first, spelled))
        # dateutil fills in what is missing from its default, so two defaults disagree about a partial date.
        one, other = (
            parser.parse(spelled, default=datetime(year, month, month, tzinfo=self._zone), tzinfos=self._named_zone)
            for year, month in ((2000, 1), (2004, 3))
        )
        return one if one == other else None

    def _named_zone(self, name: str | None, offset: int | None) -> tzinfo:
        if offset is not None:
            return timezone(timedelta(seconds=offset))
        if name is None:
            return self._zone
        for month in (1, 7):
            if (local := datetime(2024, month, 15, tzinfo=self._zone)).tzname() == name:
                return timezone(local.utcoffset() or timedelta())
        if name not in _HOURS_AHEAD:
            raise ValueError(f'the time zone "{name}" is unknown or ambiguous. Write an offset, like +02:00')
        return timezone(timedelta(hours=_HOURS_AHEAD[name]))

    def _year_first(self, date: re.Match[str]) -> str:
        first = int(date[1])
        second = int(date[3])
        year = int(date[4])
        if self._order == "year-first" and year < 100:
            return f"{2000 + first}-{second:02}-{year:02}"
        if first > 12 or second > 12 or first == second:
            is_day_first = first > 12
        elif self._order in ("day-first", "month-first"):
            is_day_first = self._order == "day-first"
        elif len(self._orders) == 1:
            [is_day_first] = self._orders
        elif date[2] == "." and not self._orders:  # Nobody writes the month first with dots.
            is_day_first = True
        else:
            raise ValueError(
                f'"{date[0]}" is ambiguous, and the file does not settle whether the day or the month comes first.'
                f" {HOW_TO_SETTLE}"
            )
        day, month = (first, second) if is_day_first else (second, first)
        year += 0 if year > 99 else 2000 if year < 70 else 1900
        return f"{year:04}-{month:02}-{day:02}"

    @cached_property
    def _orders(self) -> set[bool]:
        """Whether the day comes first, for each date that can be read only one way."""
        pairs = ((int(date[1]), int(date[3])) for date in map(_YEAR_LAST.search, self._every_spelling()) if date)
        return {first > 12 for first, second in pairs if (first > 12) != (second > 12)}


def _since_1970(number: float) -> datetime:
    """Read a timestamp in seconds, or in thousandths, millionths or billionths of one."""
    while number > 1e11:
        number /= 1000
    return datetime.fromtimestamp(number, UTC)
