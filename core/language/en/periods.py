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
    """`now` is in the asker's zone. A date with no year is the latest such."""
    with suppress(ValueError):  # No such day.
        if found := _dated(text.lower(), now) or _relative(text.lower(), now):
            instant, unit, match = found
            start = instant.replace(hour=0, minute=0, second=0, microsecond=0)
            start -= relativedelta(days=start.weekday() if unit == "week" else 0)
            start += relativedelta(day=1 if unit in ("month", "year") else None, month=1 if unit == "year" else None)
            return Period(start, start + _UNITS[unit], match[0])
    return None


def _dated(text: str, now: datetime) -> tuple[datetime, str, re.Match[str]] | None:
    if match := _ISO.search(text):
        return now.replace(int(match[1]), int(match[2]), int(match[3])), "day", match
    for match in _NAMED.finditer(text):
        day = match["before"] or match["after"]
        if day or match["year"] or match["lead"]:  # By itself, "may" or "April" is as likely no month.
            month = [name[:3] for name in _MONTHS].index(match["month"][:3]) + 1
            year = int(match["year"] or now.year - ((month, int(day or 1)) > (now.month, now.day)))
            return now.replace(year, month, int(day or 1)), "day" if day else "month", match
    if match := _IN_YEAR.search(text):
        return now.replace(int(match[1]), 1, 1), "year", match
    return None


def _relative(text: str, now: datetime) -> tuple[datetime, str, re.Match[str]] | None:
    if match := _AGO.search(text):
        return now - _UNITS[match[2]] * (_COUNTS.get(match[1]) or int(match[1])), match[2], match
    if match := _LAST.search(text):
        return now - _UNITS[match[2]] * (match[1] == "last"), match[2], match
    if match := _WEEKDAY.search(text):
        return now - relativedelta(days=(now.weekday() - _WEEKDAYS.index(match[1])) % 7 or 7), "day", match
    if match := _DAY.search(text):
        return now - relativedelta(days=bool(match[1])), "day", match
    return None
