"""The stretch of past time that a question names, in English: "on 8 May", "last week", "in 2024"."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime

from dateutil.relativedelta import relativedelta

_MONTHS = ("january", "february", "march", "april", "may", "june", "july", "august", "september", "october",
           "november", "december")  # fmt: skip
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_COUNTS = {"a": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_UNITS = {
    "day": relativedelta(days=1),
    "week": relativedelta(weeks=1),
    "month": relativedelta(months=1),
    "year": relativedelta(years=1),
}
_MONTH = "|".join(f"{name}|{name[:3]}" for name in _MONTHS)
_YEAR = r"(?:19|20)\d\d"
_ISO = re.compile(rf"\b({_YEAR})-(\d\d)-(\d\d)\b")
_NAMED = re.compile(
    rf"\b(?:(?P<lead>in|during|last|of|since|early|late) |(?P<before>\d\d?)(?:st|nd|rd|th)? (?:of )?)?"
    rf"(?P<month>{_MONTH})\b(?: (?P<after>\d\d?)(?:st|nd|rd|th)?\b)?(?:,? ?(?P<year>{_YEAR})\b)?"
)
_IN_YEAR = re.compile(rf"\b(?:in|during|of|summer|winter|spring|autumn|fall) ({_YEAR})\b")
_AGO = re.compile(rf"\b(\d{{1,3}}|{'|'.join(_COUNTS)}) (day|week|month|year)s? ago\b")
_LAST = re.compile(r"\b(last|this) (week|month|year)(?:end)?\b")
_WEEKDAY = re.compile(rf"\b(?:last|on) ({'|'.join(_WEEKDAYS)})\b")
_DAY = re.compile(r"\b(yesterday|last night)\b|\b(?:today|this morning)\b")


@dataclass(frozen=True)
class Period:
    start: datetime
    end: datetime
    words: str


def named_in(text: str, now: datetime) -> Period | None:
    """Return the period that a text names. `now` is in the asker's zone. A date with no year is the latest such."""
    with suppress(ValueError):  # No such day.
        found = _dated(text.lower(), now) or _relative(text.lower(), now)
        if found:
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


def _dated(text: str, now: datetime) -> tuple[datetime, str, re.Match[str]] | None:
    if match := _ISO.search(text):
        return now.replace(int(match[1]), int(match[2]), int(match[3])), "day", match
    for match in _NAMED.finditer(text):
        day = match["before"] or match["after"]
        if day or match["year"] or match["lead"]:  # By itself, "may" or "April" is as likely no month.
            month = [name[:3] for name in _MONTHS].index(match["month"][:3]) + 1
            day_of_month = int(day or 1)
            if match["year"]:
                year = int(match["year"])
            elif (month, day_of_month) > (now.month, now.day):
                year = now.year - 1
            else:
                year = now.year
            return now.replace(year, month, day_of_month), "day" if day else "month", match
    if match := _IN_YEAR.search(text):
        return now.replace(int(match[1]), 1, 1), "year", match
    return None


def _relative(text: str, now: datetime) -> tuple[datetime, str, re.Match[str]] | None:
    if match := _AGO.search(text):
        count, unit = match.groups()
        return now - _UNITS[unit] * (_COUNTS.get(count) or int(count)), unit, match
    if match := _LAST.search(text):
        which, unit = match.groups()
        return (now - _UNITS[unit] if which == "last" else now), unit, match
    if match := _WEEKDAY.search(text):
        days_ago = (now.weekday() - _WEEKDAYS.index(match[1])) % 7 or 7
        return now - relativedelta(days=days_ago), "day", match
    if match := _DAY.search(text):
        days_ago = 1 if match[1] else 0
        return now - relativedelta(days=days_ago), "day", match
    return None
