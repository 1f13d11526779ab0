"""Reads an English time phrase. It accounts for every word, or declines."""

import re
from dataclasses import dataclass, replace
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from core.when.zones import instant

_UNITS = {"s": 1, "m": 60, "h": 3600, "d": 86400, "w": 604800}
_NUMBERS = {"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "ten": 10, "half an": 0.5}
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAY_PARTS = {"morning": 9, "afternoon": 15, "evening": 18, "night": 20}

_AMOUNT = re.compile(
    rf"(\d{{1,6}}(?:\.\d+)?|(?:{'|'.join(_NUMBERS)})(?= )) ?"
    r"(s|secs?|seconds?|m|mins?|minutes?|h|hrs?|hours?|d|days?|w|weeks?)(?![a-z])"
)
_PIECE = re.compile(
    rf"(?:in (?P<span>(?:{_AMOUNT.pattern}(?: and | )?)+)"
    rf"|(?:on )?(?P<day>today|tonight|tomorrow|\d{{4}}-\d\d-\d\d|{'|'.join(_WEEKDAYS)})"
    rf"|(?P<lead>this |in the |at )?(?P<part>{'|'.join(_DAY_PARTS)})"
    r"|(?:at )?(?P<named>noon|midnight)"
    r"|(?P<at>at )?(?P<hour>\d\d?)(?:[:.](?P<minute>\d\d))?(?: ?(?P<half>[ap])\.?m\.?| o'clock)?"
    r")(?:,? |$)"
)
TIME_WORD = re.compile(
    rf"\b(every|each|daily|weekly|monthly|yearly|hourly|weekdays?|weekends?|next|until|today|tonight|tomorrow"
    rf"|{'|'.join(_WEEKDAYS)}|{'|'.join(_DAY_PARTS)}|noon|midnight|\d\d?:\d\d|\d ?[ap]m|at \d+"
    r"|(in|after|before) (\d+|an?|a few|half an) ?(sec|min|hour|day|week|month|year)\w*"
    r"|\d(st|nd|rd|th)|\d\d?/\d\d?|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w* \d\d?"
    r"|\d (jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w*|utc|gmt)\b",
    re.IGNORECASE,
)
"""Finds what may be a time, to check that none is left over in the rest of a message."""


@dataclass(frozen=True)
class Phrase:
    span: timedelta | None = None
    day: str | None = None
    part: str | None = None
    clock: time | None = None
    clock_is_bare: bool = False
    """It could be a.m. or p.m."""


@dataclass(frozen=True)
class Unclear:
    question: str


def parse(text: str) -> Phrase | None:
    rest = " ".join(text.lower().split())
    phrase: Phrase | None = Phrase() if rest else None
    while rest and phrase:
        piece = _PIECE.match(rest)
        if piece is None:
            return None
        phrase, rest = _with_piece(phrase, piece), rest[piece.end() :]
    if phrase and phrase.span and (phrase.day or (phrase.span.seconds and (phrase.clock or phrase.part))):
        return None
    return phrase


def _with_piece(phrase: Phrase, piece: re.Match[str]) -> Phrase | None:
    """None if the phrase already has such a piece, or the piece makes no sense."""
    if piece["span"]:
        amounts = _AMOUNT.findall(piece["span"])
        seconds = sum((_NUMBERS.get(number) or float(number)) * _UNITS[unit[0]] for number, unit in amounts)
        return None if phrase.span or not 0 < seconds < 3e9 else replace(phrase, span=timedelta(seconds=seconds))
    if piece["day"] == "tonight":
        return None if phrase.day or phrase.part else replace(phrase, day="today", part="night")
    if piece["day"]:
        return None if phrase.day else replace(phrase, day=piece["day"])
    if piece["part"]:
        day = phrase.day or ("today" if piece["lead"] == "this " else None)
        return None if phrase.part else replace(phrase, part=piece["part"], day=day)
    if phrase.clock:
        return None
    if piece["named"]:
        return replace(phrase, clock=time(12 if piece["named"] == "noon" else 0))
    hour, minute, half = int(piece["hour"]), int(piece["minute"] or 0), piece["half"]
    if hour > (12 if half else 23) or minute > 59 or not (piece["at"] or piece["minute"] or half or phrase.day):
        return None
    if half:
        return replace(phrase, clock=time(hour % 12 + (12 if half == "p" else 0), minute))
    return replace(phrase, clock=time(hour, minute), clock_is_bare=hour <= 12 and piece["hour"][0] != "0")


def resolve(phrase: Phrase, said_at: datetime, zone: ZoneInfo) -> datetime | Unclear:
    """The instant that the phrase meant when it was said."""
    local = said_at.astimezone(zone)
    if phrase.span and phrase.span.seconds + phrase.span.microseconds:
        return said_at + phrase.span
    if not (phrase.span or phrase.day):
        days = (local.date(), local.date() + timedelta(days=1))
        options = (instant(datetime.combine(day, clock), zone) for day in days for clock in _next_clocks(phrase))
        return min(option for option in options if option > said_at)
    if phrase.day == "tomorrow" and local.hour < 4:
        after = local + timedelta(days=1)
        return Unclear(f"It's past midnight: do you mean today, {local:%A}, or {after:%A}?")
    try:
        day = local.date() + phrase.span if phrase.span else _date(phrase.day, local.date())
        clock = local.time() if phrase.span and not (phrase.clock or phrase.part) else _clock(phrase)
        after_midnight = clock.hour < 5 and (phrase.part == "night" or (clock == time(0) and phrase.day == "today"))
        due = instant(datetime.combine(day + timedelta(days=after_midnight), clock), zone)
    except (ValueError, OverflowError):
        return Unclear("There is no such date. Which day do you mean?")
    return due if due > said_at else Unclear("That time has passed. When should I remind you?")


def _date(day: str | None, today: date) -> date:
    if day in _WEEKDAYS:
        return today + timedelta(days=(_WEEKDAYS.index(day) - today.weekday() - 1) % 7 + 1)
    if day in ("today", "tomorrow"):
        return today + timedelta(days=day == "tomorrow")
    return date.fromisoformat(str(day))


def _clock(phrase: Phrase) -> time:
    """The time on a known day."""
    if phrase.clock is None:
        return time(_DAY_PARTS[phrase.part or "morning"])
    if not phrase.clock_is_bare:
        return phrase.clock
    hour = phrase.clock.hour % 12
    is_pm = {"morning": False, "night": hour >= 5, None: hour < 7}.get(phrase.part, True)
    return phrase.clock.replace(hour=hour + 12 * is_pm)


def _next_clocks(phrase: Phrase) -> list[time]:
    """With no day, a bare hour is the next such one in waking hours."""
    if phrase.clock is None or phrase.part or not phrase.clock_is_bare:
        return [_clock(phrase)]
    hour = phrase.clock.hour % 12
    return [phrase.clock.replace(hour=option) for option in (hour, hour + 12) if 7 <= option <= 22]
