"""Moves a time that is already set, keeping whatever the new phrase does not mention."""

from dataclasses import replace
from datetime import date, datetime, timedelta
from zoneinfo import ZoneInfo

from core.base.i18n import _
from core.language.time.once import PASSED, midnight, possible_times, resolve_once, shift_instant
from core.language.time.phrase import ClockTime, Phrase
from core.language.time.recurrence import ELAPSED, Recurrence, Timing, Unclear
from core.language.time.repeats import first_of, resolve_repeat
from core.language.time.zones import from_wall_clock, wall_clock

_NIGHT_ENDS = 4


def amend_timing(phrase: Phrase, current: Timing, said_at: datetime, zone: ZoneInfo) -> Timing | Unclear:
    old = wall_clock(current.first, zone)
    if phrase.repeats:
        return resolve_repeat(_with_old_pattern(phrase, current, old), said_at, zone)
    result = _new_first(phrase, current, said_at, zone)
    if current.repeat is None:
        return result
    repeat = current.repeat.model_copy(update={"count": current.repeat.count_from(current.first, zone)})
    if phrase.zone:
        repeat = repeat.model_copy(update={"zone": phrase.zone})
    if isinstance(result, Timing):
        return first_of(_moved_repeat(repeat, phrase, old, result.first, zone), said_at, zone)
    options = (
        first_of(_moved_repeat(repeat, phrase, old, each.first, zone), said_at, zone) for each in result.readings
    )
    return Unclear(result.question, tuple(option for option in options if isinstance(option, Timing)))


def _clock_of(wall: datetime) -> ClockTime:
    return ClockTime(wall.hour, wall.minute * 60)


def _nearest_first(clock: ClockTime, old: datetime) -> list[datetime]:
    """Return what a clock may mean on the old time's day. The night comes last, unless the old time is in it too."""
    walls = [midnight(old.date()) + since for since in possible_times(clock)]
    return sorted(walls, key=lambda wall: (wall.hour < _NIGHT_ENDS <= old.hour, abs(wall - old)))


def _with_old_pattern(phrase: Phrase, current: Timing, old: datetime) -> Phrase:
    unit = phrase.every.unit if phrase.every else None
    if unit in ELAPSED or phrase.per:
        return phrase
    if not phrase.has_time:
        times = current.repeat.times if current.repeat and current.repeat.times else (old.time(),)
        phrase = replace(phrase, clocks=tuple(ClockTime(each.hour, each.minute * 60) for each in times))
    if unit and not (phrase.has_day or phrase.start):
        phrase = replace(
            phrase,
            weekdays=(old.weekday(),) if unit == "week" else (),
            month_days=(old.day,) if unit in ("month", "year") else (),
            months=(old.month,) if unit == "year" else (),
        )
    return phrase


def _new_first(phrase: Phrase, current: Timing, said_at: datetime, zone: ZoneInfo) -> Timing | Unclear:
    old = wall_clock(current.first, zone)
    if phrase.span and phrase.shifts and not phrase.has_time:
        due = shift_instant(max(current.first, said_at), phrase.span, zone)
        return Timing(due) if due > said_at else Unclear(_(PASSED))
    if phrase.is_vague or phrase.window or (phrase.span and phrase.span.seconds) or len(phrase.clocks) > 1:
        return resolve_once(phrase, said_at, zone)
    if phrase.has_day or phrase.span:
        if not phrase.has_time:
            phrase = replace(phrase, clocks=(_clock_of(old),))
        elif phrase.clocks and phrase.clocks[0].is_bare and not phrase.parts:
            phrase = replace(phrase, clocks=(_clock_of(_nearest_first(phrase.clocks[0], old)[0]),))
        return resolve_once(phrase, said_at, zone)
    if current.first <= said_at:  # It has fired, so its day is not worth keeping.
        return resolve_once(phrase, said_at, zone)
    if phrase.clocks and not phrase.parts:
        walls = _nearest_first(phrase.clocks[0], old)
        if current.repeat:
            nearest = walls[0]
        else:
            nearest = next((wall for wall in walls if from_wall_clock(wall, zone) > said_at), walls[0])
        if phrase.clocks[0].is_bare:
            phrase = replace(phrase, clocks=(_clock_of(nearest),))
    on_its_day = replace(phrase, year=old.year, months=(old.month,), month_days=(old.day,))
    if current.repeat:  # A repeat may take a time that has passed today, and then begins with its next day.
        return resolve_once(on_its_day, said_at - timedelta(days=1), zone)
    return resolve_once(on_its_day, said_at, zone)


def _moved_repeat(repeat: Recurrence, phrase: Phrase, old: datetime, first: datetime, zone: ZoneInfo) -> Recurrence:
    if repeat.is_elapsed:
        return repeat.model_copy(update={"start": first})
    new = wall_clock(first, zone).replace(microsecond=0)
    if phrase.shifts:
        times = {(datetime.combine(old.date(), each) + (new - old)).time() for each in repeat.times}
    else:  # Of several times a day, only the coming one moves.
        replaced = min(repeat.times, key=lambda each: abs(datetime.combine(old.date(), each) - old))
        times = (set(repeat.times) - {replaced}) | {new.time()}
    repeat = repeat.model_copy(update={"start": new, "times": tuple(sorted(times))})
    is_in_pattern = repeat.next_after(first - timedelta(seconds=1), zone) == first
    return repeat if is_in_pattern else _onto_day(repeat, phrase, old.date(), new.date())


def _onto_day(repeat: Recurrence, phrase: Phrase, old: date, new: date) -> Recurrence:
    if repeat.unit in ("day", "week"):
        weekdays = (set(repeat.weekdays) - {old.weekday()}) | {new.weekday()} if repeat.weekdays else set()
        return repeat.model_copy(update={"weekdays": tuple(sorted(weekdays))})
    months = {"months": (new.month,)} if repeat.unit == "year" else {}
    if phrase.nths or (repeat.nths and phrase.weekdays):
        days = {"weekdays": phrase.weekdays, "nths": phrase.nths or repeat.nths, "month_days": ()}
    else:
        kept = tuple(number for number in repeat.month_days if number != old.day and len(repeat.month_days) > 1)
        days = {"weekdays": (), "nths": (), "month_days": kept + (phrase.month_days or (new.day,))}
    return repeat.model_copy(update=days | months)
