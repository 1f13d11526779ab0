"""Reads a time phrase and says when it is. It accounts for every word, or asks.

Text becomes words (`tokens`), words become a language's pieces (`pieces`), and pieces fill the slots of
a `Phrase` (`parsing`). Only then do the clock and the zone come in (`loose`, `once`, `repeats`, `amending`).
"""

import re
from collections.abc import Callable
from dataclasses import replace
from datetime import datetime, timedelta
from functools import reduce
from zoneinfo import ZoneInfo

from core.base.i18n import ENGLISH, _
from core.language import grammars
from core.language.time.amending import amend_timing
from core.language.time.days import day_range, find_days, shift_day
from core.language.time.loose import resolve_loosely
from core.language.time.once import DAY, HOUR, midnight, possible_times, shift_instant, times_of_day
from core.language.time.parsing import Parser
from core.language.time.phrase import DATE_SLOTS, DAY_SLOTS, TIME_SLOTS, ClockTime, Phrase, Span
from core.language.time.recurrence import ELAPSED, Timing, Unclear
from core.language.time.zones import wall_clock

__all__ = ["Phrase", "Timing", "Unclear", "amend", "complete", "covers", "parse", "resolve"]

_THEN = " → "
"""Joins a phrase to the answer that completed it, so that its text alone gives it back."""
_LONGEST = 240
_HOURS = {"morning": (4, 12), "lunchtime": (11, 15), "afternoon": (12, 18), "evening": (17, 24), "night": (17, 28)}


def parse(text: str, language: str = ENGLISH) -> Phrase | None:
    """Read the whole text as a time phrase, or return None. An answer that was joined to it may be in any language."""
    first, *answers = text.split(_THEN, 50)
    phrases = [_parse_one(first, language)]
    for answer in answers:
        readings = (_parse_one(answer, each.code) for each in grammars.starting_with(language))
        phrases.append(next(filter(None, readings), None))
    return reduce(complete, filter(None, phrases)) if all(phrases) else None


def _parse_one(text: str, language: str) -> Phrase | None:
    words = grammars.LANGUAGES[language].times
    phrase = Parser(words.tokenise(text), words).whole() if len(text) <= _LONGEST else None
    return replace(phrase, text=text.strip(), language=language) if phrase else None


def resolve(phrase: Phrase, said_at: datetime, zone: ZoneInfo) -> Timing | Unclear:
    """Return what the phrase meant when it was said."""
    named = ZoneInfo(phrase.zone) if phrase.zone else None
    return _guarded(lambda: resolve_loosely(_at_its_usual_hour(phrase), said_at, named or zone), named)


def _at_its_usual_hour(phrase: Phrase) -> Phrase:
    """Give an hour to a vague time on a known day: "tomorrow after work"."""
    if not phrase.is_vague or phrase.has_time or not (phrase.has_day or phrase.repeats):
        return phrase
    words = grammars.LANGUAGES[phrase.language].times
    line = "".join(f"{token.word} " for token in words.tokenise(phrase.text))
    hour = next((hour for pattern, hour in words.usual_hours if re.search(rf"(?<!\S)(?:{pattern}) ", line)), None)
    return phrase if hour is None else replace(phrase, clocks=(ClockTime(hour),), is_vague=False)


def amend(phrase: Phrase, current: Timing, said_at: datetime, zone: ZoneInfo) -> Timing | Unclear:
    """Move a timing. What the phrase does not mention stays, a named zone included."""
    key = phrase.zone
    if not key and current.repeat:
        key = current.repeat.zone
    if not key:
        key = current.zone.key if current.zone else None
    named = ZoneInfo(key) if key else None
    return _guarded(lambda: amend_timing(replace(phrase, zone=key), current, said_at, named or zone), named)


def complete(earlier: Phrase, answer: Phrase) -> Phrase:
    """Merge the answer to a question into the phrase that raised it. What it gives overrides; the rest is kept."""
    text = f"{earlier.text}{_THEN}{answer.text}"
    if answer.span and answer.span.seconds and not earlier.repeats:
        return replace(answer, text=text, language=earlier.language)
    slots = answer.slots
    bound = _bound_in_doubt(earlier, answer) if earlier.repeats and not answer.repeats else None
    if bound:
        slots = {bound: answer.without(TIME_SLOTS)} | {name: slots[name] for name in TIME_SLOTS & slots.keys()}
        return replace(earlier, **slots, text=text)
    kept = earlier.without(_overridden(earlier, answer))
    is_confirmed = kept.is_confirmed or (answer.has_day and _day_slots(answer) == _day_slots(earlier))
    return replace(kept, **slots, text=text, is_confirmed=is_confirmed)


def covers(phrase: Phrase, instant: datetime, said_at: datetime, zone: ZoneInfo) -> bool:
    """Return whether words such as "5pm", "tomorrow" or "this week" describe this instant."""
    zone = ZoneInfo(phrase.zone) if phrase.zone else zone
    try:
        if phrase.span and phrase.span.seconds:
            return said_at <= instant <= shift_instant(said_at, phrase.span, zone) + timedelta(minutes=1)
        wall = wall_clock(instant, zone).replace(second=0, microsecond=0)
        now = wall_clock(said_at, zone)
        # The small hours also belong to the night before.
        days = (midnight(wall.date()), midnight(wall.date()) - DAY)
        return any(_covers_time(phrase, wall - day) and _covers_day(phrase, day, now) for day in days)
    except (ValueError, OverflowError):
        return False


def _guarded(work: Callable[[], Timing | Unclear], named: ZoneInfo | None) -> Timing | Unclear:
    try:
        result = work()
    except (ValueError, OverflowError):  # such as the year 0, or a million years from now
        return Unclear(_("There is no such date. When should I remind you?"))
    if isinstance(result, Timing):
        return replace(result, zone=named)
    return replace(result, readings=tuple(replace(each, zone=named) for each in result.readings))


def _day_slots(phrase: Phrase) -> dict[str, object]:
    return {name: value for name, value in phrase.slots.items() if name in DAY_SLOTS}


def _bound_in_doubt(earlier: Phrase, answer: Phrase) -> str | None:
    """Return "start" or "until": which end of a repeat is meant by a day that is given in answer."""
    if not answer.has_day or earlier.per or not (earlier.start or earlier.until):
        return None
    is_end_ambiguous = earlier.until and (earlier.until.which or earlier.until.may_swap)
    return "start" if earlier.start and not is_end_ambiguous else "until"


def _overridden(earlier: Phrase, answer: Phrase) -> set[str]:
    """Return the names of the earlier phrase's slots that the answer clears."""
    names = {"is_vague", "limit"} if answer.has_time else set()
    if answer.has_day or answer.span:
        names |= DAY_SLOTS | {"span", "shifts", "offset", "is_confirmed"}
        given = _day_slots(answer).keys() - {"which"}
        period = earlier.period.unit if earlier.period else ""
        if given == {"weekdays"} and period == "week":  # "next week", then "Tuesday"
            names -= {"period"}
        if given in ({"month_days"}, {"nths", "weekdays"}) and not earlier.may_swap and "week" not in period:
            names -= {"period", "months", "year"}
    if answer.clocks:
        clock = answer.clocks[0]
        if not (earlier.every and earlier.every.unit in ELAPSED):
            names |= {"window"}
        suits_part_of_day = clock.is_bare and not (earlier.parts == ("morning",) and clock.hour % 12 < 6)
        if not suits_part_of_day:
            names |= {"parts"}
    if answer.parts and not all(clock.is_bare for clock in earlier.clocks):
        names |= {"clocks"}
    if answer.window:
        names |= TIME_SLOTS
    if answer.repeats:
        names |= {"every", "per", "is_habit"}
    if earlier.span and earlier.span.seconds:
        names |= {"span", "shifts"}
    return names


def _covers_time(phrase: Phrase, since: timedelta) -> bool:
    if phrase.clocks and not phrase.parts:
        return any(since in ([DAY] if clock.hour == 24 else possible_times(clock)) for clock in phrase.clocks)
    if phrase.clocks:
        return since in times_of_day(phrase)
    if phrase.parts:
        hours = (_HOURS[part] for part in phrase.parts)
        return any(start * HOUR <= since < end * HOUR for start, end in hours)
    return since < DAY


def _covers_day(phrase: Phrase, start: datetime, now: datetime) -> bool:
    day = start.date()
    today = now.date()
    if phrase.repeats or not (phrase.has_day or phrase.span):
        return not phrase.weekdays or day.weekday() in phrase.weekdays
    if bounds := day_range(phrase, today):
        return bounds[0] <= day <= bounds[1]
    if phrase.weekdays and not phrase.which and DATE_SLOTS.isdisjoint(phrase.slots) and not phrase.span:
        return day.weekday() in phrase.weekdays and 0 <= (day - today).days <= 7
    return any(day == shift_day(each, phrase.offset or Span()) for each in find_days(phrase, now).readings)
