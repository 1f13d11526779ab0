"""The stretch of past time that a question names: "on 8 May", "last week", "im März"."""

import re
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from dateutil.relativedelta import relativedelta

from core.language.recall.choice import wordings_of
from core.language.recall.wording import NEVER, Wording

_UNITS = {
    "day": relativedelta(days=1),
    "week": relativedelta(weeks=1),
    "month": relativedelta(months=1),
    "year": relativedelta(years=1),
}
_YEAR = r"(?:19|20)\d\d"
_ISO = re.compile(rf"(?<!\d)({_YEAR})-(\d\d)-(\d\d)(?!\d)")
_SLOT = re.compile(r"<(day|month|year|count|unit|weekday)>")

_Found = tuple[datetime, str, re.Match[str]]


@dataclass(frozen=True)
class Period:
    start: datetime
    end: datetime
    words: str


def named_in(text: str, now: datetime) -> Period | None:
    """Return the period that a text names. `now` is in the asker's zone. A date with no year is the latest such."""
    for wording in wordings_of(text):
        with suppress(ValueError):  # No such day.
            if found := _dated(text.lower(), wording, now) or _relative(text.lower(), wording, now):
                instant, unit, match = found
                start = _start_of(unit, instant)
                return Period(start, start + _UNITS[unit], match[0])
    return None


def _start_of(unit: str, instant: datetime) -> datetime:
    start = instant.replace(hour=0, minute=0, second=0, microsecond=0, fold=0)
    if unit == "week":
        return start - relativedelta(days=start.weekday())
    if unit == "month":
        return start.replace(day=1)
    if unit == "year":
        return start.replace(month=1, day=1)
    return start


def _dated(text: str, wording: Wording, now: datetime) -> _Found | None:
    if match := _ISO.search(text):
        return now.replace(int(match[1]), int(match[2]), int(match[3])), "day", match
    match = _find(wording.periods.dates, text, wording)
    if match is None:
        return None
    slots = match.groupdict()
    if not slots.get("month"):
        return now.replace(int(slots["year"]), 1, 1), "year", match
    month = _place_of(slots["month"], wording.periods.months, wording) + 1
    day = int(slots.get("day") or 1)
    if slots.get("year"):
        year = int(slots["year"])
    elif (month, day) > (now.month, now.day):
        year = now.year - 1
    else:
        year = now.year
    return now.replace(year, month, day), "day" if slots.get("day") else "month", match


def _relative(text: str, wording: Wording, now: datetime) -> _Found | None:
    words = wording.periods
    for phrases, usual_count in ((words.ago, 1), (words.last, 1), (words.this, 0)):
        if match := _find(phrases, text, wording):
            unit = list(_UNITS)[_place_of(match["unit"], words.units, wording)]
            count = usual_count
            if written := match.groupdict().get("count"):
                count = int(written) if written.isdecimal() else _place_of(written, words.counts, wording) + 1
            return now - _UNITS[unit] * count, unit, match
    if match := _find(words.on_weekday, text, wording):
        days_ago = (now.weekday() - _place_of(match["weekday"], words.weekdays, wording)) % 7 or 7
        return now - relativedelta(days=days_ago), "day", match
    for phrase, days_ago in words.days_ago.items():
        if match := _find([phrase], text, wording):
            return now - relativedelta(days=days_ago), "day", match
    return None


def _find(phrases: Sequence[str], text: str, wording: Wording) -> re.Match[str] | None:
    """Return the first match of any phrase, and of those that begin together the longest."""
    words = wording.periods
    slots = {
        "day": [r"\d\d?(?!\d)"],
        "month": words.months,
        "year": [_YEAR],
        "count": [r"\d{1,3}", *words.counts],
        "unit": words.units,
        "weekday": words.weekdays,
    }

    def filled(slot: re.Match[str]) -> str:
        return f"(?P<{slot[1]}>{'|'.join(slots[slot[1]]) or NEVER})"

    matches = (wording.compiled(_SLOT.sub(filled, phrase)).search(text) for phrase in phrases)
    return min(filter(None, matches), key=lambda match: (match.start(), -match.end()), default=None)


def _place_of(word: str, patterns: Sequence[str], wording: Wording) -> int:
    return [bool(wording.compiled(pattern).fullmatch(word)) for pattern in patterns].index(True)
