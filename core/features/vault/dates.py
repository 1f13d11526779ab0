"""Which day and time a line of a note is for. Pure."""

import calendar
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, time
from enum import IntEnum

_MONTHS = {
    name.lower(): number for names in (calendar.month_name, calendar.month_abbr) for number, name in enumerate(names)
}
DATE = re.compile(
    r"(?<![\w/=.-])(?:(?P<y1>\d{4})-(?P<m1>\d\d)-(?P<d1>\d\d)"
    r"|(?P<d2>\d\d?)(?:st|nd|rd|th|\.)? (?P<m2>[a-z]{3,9}),? (?P<y2>\d{4})"
    r"|(?P<m3>[a-z]{3,9})\.? (?P<d3>\d\d?)(?:st|nd|rd|th)?,? (?P<y3>\d{4}))(?!\d)",
    re.IGNORECASE,
)
_CLOCK = re.compile(
    r"(?<![\d:+-])(?P<hour>[01]?\d|2[0-3])(?::(?P<minute>[0-5]\d)(?::\d\d)?(?!\d)|(?= ?[ap]m\b))"
    r"(?: ?(?P<half>[ap])m\b)?",
    re.IGNORECASE,
)
_AFTER_DATE = re.compile(r"T|[\s,@{}\]*–-]*(?:at )?")
_CLOCK_BEFORE = re.compile(
    r"(?:^|[@⏰]|\b(?:at|by|from|until|till|before|after|around|time|um|ab|bis|à|las|alle|om|kl|noon|morning|evening"
    r"|tonight|today|tomorrow|(?:mon|tues|wednes|thurs|fri|satur|sun)day))\W*$",
    re.IGNORECASE,
)
_CLOCK_AFTER = re.compile(r" ?(?:[-–]|to) ?\d\d?:[0-5][05]\b| ?(?:h|uhr|o'clock|utc|gmt)\b", re.IGNORECASE)
# Ratios, scales and verses are written as times are.
_NO_CLOCK_BEFORE = re.compile(
    r"\b(?:ratio|scale|dilute|mix|chapter|verses?|genesis|exodus|leviticus|numbers|deuteronomy|judges|kings|chronicles"
    r"|psalms?|proverbs|isaiah|jeremiah|ezekiel|matthew|mark|luke|john|acts|romans|corinthians|hebrews|revelation"
    r"|quran|surah?)(?: of)? $",
    re.IGNORECASE,
)
_NO_CLOCK_AFTER = re.compile(r" (?:ratio|scale|dilution|mix)\b", re.IGNORECASE)
_CONTEXT = 40  # characters before a date or a time that can say what it is


class _Role(IntEnum):
    """What a date is to its line. The first that a line has is its day."""

    DUE = 0
    SCHEDULED = 1
    PLAIN = 2
    START = 3
    LINK = 4


_MARKS = (
    (_Role.DUE, re.compile(r"(?:[📅📆🗓]|\b(?:due|deadline)\b(?: date| on| by)?)\W*(?:\w+day\W+)?$", re.IGNORECASE)),
    (_Role.SCHEDULED, re.compile(r"(?:[⏳⌛@⏰]|\bscheduled\b(?: for| on)?)\W*$", re.IGNORECASE)),
    (_Role.START, re.compile(r"(?:🛫|\bstart::?)\W*$", re.IGNORECASE)),
    (_Role.LINK, re.compile(r"\[\[[^\]]*$")),
)


@dataclass(frozen=True)
class _Dated:
    day: date
    role: _Role
    end: int


def day_in(text: str) -> date | None:
    return next((found.day for found in _dates(text)), None)


def begins_with_time(text: str) -> bool:
    found = _CLOCK.match(text)
    return bool(found and _is_time(found))


def when(text: str, usual_day: date | None = None) -> tuple[date | None, time | None]:
    """Return the line's day, or else `usual_day`, and its time on that day."""
    dates = list(_dates(text))
    chosen = min(dates, key=lambda found: found.role, default=None)
    if chosen and usual_day and chosen.role == _Role.LINK and chosen.day < usual_day:
        chosen = None  # A daily note refers back to an earlier one.
    day = chosen.day if chosen else usual_day
    if not day:
        return None, None
    loose = []
    for clock in _CLOCK.finditer(text):
        last = next((found for found in reversed(dates) if found.end <= clock.start()), None)
        if last and _AFTER_DATE.fullmatch(text, last.end, clock.start()):
            if last.day == day:
                return day, _time_of(clock)
        elif _is_time(clock):
            loose.append(_time_of(clock))
    return day, next(iter(loose), None)


def _dates(text: str) -> Iterator[_Dated]:
    for found in DATE.finditer(text):
        year, month, day = (found[f"{part}1"] or found[f"{part}2"] or found[f"{part}3"] for part in "ymd")
        role = next((role for role, mark in _MARKS if mark.search(_before(found))), _Role.PLAIN)
        with suppress(ValueError, KeyError):
            number = int(month) if month.isdigit() else _MONTHS[month.lower()]
            yield _Dated(date(int(year), number, int(day)), role, found.end())


def _before(found: re.Match[str]) -> str:
    return found.string[max(found.start() - _CONTEXT, 0) : found.start()]


def _is_time(clock: re.Match[str]) -> bool:
    """Return whether its form or the words around it show that it is a time of day."""
    before = _before(clock)
    text = clock.string
    end = clock.end()
    if clock["half"] or clock["minute"] == "00" or (len(clock["hour"]) == 2 and clock["hour"].startswith("0")):
        return True
    if _NO_CLOCK_BEFORE.search(before) or _NO_CLOCK_AFTER.match(text, end):
        return False
    is_round = len(clock["hour"]) == 2 and int(clock["minute"]) % 5 == 0
    return is_round or bool(_CLOCK_BEFORE.search(before) or _CLOCK_AFTER.match(text, end))


def _time_of(clock: re.Match[str]) -> time:
    hour = int(clock["hour"])
    half = (clock["half"] or "").lower()
    if half:
        hour = hour % 12 + (12 if half == "p" else 0)
    return time(hour, int(clock["minute"] or 0))
