"""The recurrence that a phrase means."""

from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from typing import cast
from zoneinfo import ZoneInfo

from core.base.i18n import N_, _
from core.language.time.days import day_range, find_days, shift_day
from core.language.time.once import (
    DAY,
    HOUR,
    midnight,
    on_a_day,
    readings_of,
    resolve_once,
    shift_instant,
    times_of_day,
)
from core.language.time.phrase import DAY_SLOTS, SECONDS, TIME_SLOTS, ClockTime, Phrase, Span, Step
from core.language.time.recurrence import ELAPSED, Recurrence, Timing, Unclear, Unit
from core.language.time.zones import from_wall_clock, wall_clock

TICK = timedelta(microseconds=1)
CANNOT = N_("I can't repeat a reminder that way. How often should it come?")
_MOST_TIMES_A_DAY = 288


class _Ambiguous(Exception):
    """A phrase needs a question. It holds that, and a phrase for each way of answering it."""

    def __init__(self, question: str, *readings: Phrase) -> None:
        self.question = question
        self.readings = readings


def resolve_repeat(phrase: Phrase, said_at: datetime, zone: ZoneInfo) -> Timing | Unclear:
    try:
        phrase = _normalised(phrase, wall_clock(said_at, zone))
        step = _step(phrase)
        build = _elapsed if step.unit in ELAPSED and not _keeps_hours(phrase) else _on_wall_clock
        return first_of(build(phrase, step, said_at, zone), said_at, zone)
    except _Ambiguous as ambiguity:
        results = (resolve_repeat(reading, said_at, zone) for reading in ambiguity.readings)
        return Unclear(ambiguity.question, tuple(timing for result in results for timing in readings_of(result)))


def first_of(repeat: Recurrence, said_at: datetime, zone: ZoneInfo) -> Timing | Unclear:
    first = repeat.next_after(said_at, zone)
    return Timing(first, repeat) if first else Unclear(_("That would never come round. When should I remind you?"))


def anchored(repeat: Recurrence, since: datetime, zone: ZoneInfo) -> Recurrence:
    """Count intervals from the next occurrence, so that "every other Tuesday" begins on the coming one."""
    plain = repeat.model_copy(update={"interval": 1, "count": None})
    first = plain.next_after(since - TICK, zone)
    if first is None:
        return repeat
    start = max(repeat.start, midnight(wall_clock(first, zone).date()))
    return repeat.model_copy(update={"start": start})


def _normalised(phrase: Phrase, now: datetime) -> Phrase:
    """Put into the slots for a repeat what other slots imply, and ask for what is missing."""
    if phrase.per:
        phrase = _several_times(phrase, phrase.per)
    if phrase.may_swap:
        plain = replace(phrase, may_swap=False)
        raise _Ambiguous(
            _("Which day do you mean?"), plain, replace(plain, months=plain.month_days, month_days=plain.months)
        )
    if phrase.is_vague and not phrase.has_time:
        raise _Ambiguous(_("At what time?"))
    if phrase.holiday is not None:
        if len(phrase.holiday) not in (2, 3):
            raise _Ambiguous(_("That holiday moves, so I can only remind you of one at a time. Which day do you mean?"))
        month, number, *weekday = phrase.holiday
        phrase = replace(phrase, holiday=None, months=(month,), weekdays=tuple(weekday))
        phrase = replace(phrase, nths=(number,)) if weekday else replace(phrase, month_days=(number,))
    if 0 in phrase.month_days or any(abs(number) > 31 for number in phrase.month_days + phrase.nths):
        raise _Ambiguous(_("There is no such date. Which day do you mean?"))
    if (
        phrase.months
        and phrase.month_days
        and not find_days(Phrase(months=phrase.months, month_days=phrase.month_days), now).readings
    ):
        raise _Ambiguous(_("There is no such date. Which day do you mean?"))
    bounds = day_range(Phrase(period=phrase.period), now.date())
    if bounds:  # "every day next week"
        first, last = map(phrase_for, bounds)
        phrase = replace(phrase, period=None, start=phrase.start or first, until=phrase.until or last)
    if phrase.days_ahead is not None or phrase.span:  # "every hour tomorrow"
        day = Phrase(days_ahead=phrase.days_ahead, span=phrase.span)
        is_that_day = _step(phrase).unit in ELAPSED and not phrase.span
        until = phrase.until or (day if is_that_day else None)
        phrase = replace(phrase, days_ahead=None, span=None, start=phrase.start or day, until=until)
    if _step(phrase).unit not in ELAPSED:  # In "daily until Friday at 9", the time is that of each day.
        if phrase.start and phrase.start.has_time and not phrase.has_time:
            phrase = replace(phrase, clocks=phrase.start.clocks, parts=phrase.start.parts)
        if phrase.until and phrase.until.has_day and not phrase.has_time:
            until = phrase.until
            phrase = replace(phrase, clocks=until.clocks, parts=until.parts, until=until.without(TIME_SLOTS))
    return phrase


def _several_times(phrase: Phrase, per: Step) -> Phrase:
    plain = replace(phrase, per=None, every=Step(per.unit, 1))
    given = {"day": phrase.clocks or phrase.parts, "week": phrase.weekdays, "month": phrase.month_days}
    if len(given.get(per.unit, phrase.months)) == per.number:
        return plain
    if per.unit != "day":
        raise _Ambiguous(_("On which days?"))
    minutes_after_nine = (12 * 60 * n // (per.number - 1) for n in range(per.number))  # evenly, until 21:00
    spread = tuple(ClockTime(9, minutes * 60) for minutes in minutes_after_nine)
    raise _Ambiguous(_("At what times?"), replace(plain, clocks=spread, parts=()))


def _step(phrase: Phrase) -> Step:
    if phrase.every:
        return phrase.every
    if phrase.nths or phrase.month_days:
        return Step("year" if phrase.months else "month", 1)
    if phrase.weekdays:
        return Step("week", 1)
    if phrase.months and not phrase.parts:
        return Step("year", 1)
    return Step("day", 1)


def phrase_for(day: date) -> Phrase:
    return Phrase(year=day.year, months=(day.month,), month_days=(day.day,))


def _keeps_hours(phrase: Phrase) -> bool:
    """Return whether a short step is kept within set hours or days. It is then a list of times on the wall clock."""
    is_later_day = phrase.start and phrase.start.has_day and phrase.start.days_ahead != 0
    starts_at_no_time = is_later_day and phrase.start and not phrase.start.has_time and not phrase.clocks
    return bool(phrase.window or phrase.has_day or phrase.parts or starts_at_no_time)


def _elapsed(phrase: Phrase, step: Step, said_at: datetime, zone: ZoneInfo) -> Recurrence:
    gap = timedelta(seconds=SECONDS[step.unit] * step.number)
    opening = phrase.start or Phrase()
    opening = replace(opening, clocks=opening.clocks or phrase.clocks)
    if opening.has_time or opening.span:
        first = resolve_once(opening, said_at, zone)
        if isinstance(first, Unclear):
            raise _Ambiguous(first.question)
        start = first.first
    elif phrase.on_the_hour:
        start = said_at.astimezone(zone).replace(minute=0, second=0, microsecond=0).astimezone(UTC) + HOUR
    else:
        start = said_at.astimezone(UTC) + gap
    until = _end(phrase, start if opening.has_time or opening.span else said_at, said_at, zone)
    unit = cast(Unit, step.unit)
    return Recurrence(unit=unit, interval=step.number, start=start, until=until, count=phrase.count, zone=phrase.zone)


def _on_wall_clock(phrase: Phrase, step: Step, said_at: datetime, zone: ZoneInfo) -> Recurrence:
    if step.unit in ELAPSED:
        times = _through_the_day(phrase, step)
        step = _step(replace(phrase, every=None))
    elif phrase.window or phrase.on_the_hour:
        raise _Ambiguous(_("At what time?"))
    else:
        times = times_of_day(phrase)
    if step.unit in ("day", "week") and phrase.month_days and not phrase.weekdays and phrase.months:
        phrase = replace(
            phrase, months=(), month_days=(), start=Phrase(months=phrase.months, month_days=phrase.month_days)
        )
    if step.unit in ("day", "week") and (phrase.month_days or phrase.nths):
        raise _Ambiguous(_(CANNOT))
    if step.unit in ("month", "year") and phrase.weekdays and not phrase.nths:
        raise _Ambiguous(_("Which one in the month: the first, the second, the last?"))
    since = max(said_at + TICK, from_wall_clock(_first_day(phrase, said_at, zone), zone))
    start = wall_clock(since, zone)
    weekdays = phrase.weekdays or ((start.weekday(),) if step.unit == "week" else ())
    if all(time_of_day >= DAY for time_of_day in times) and not phrase.nths:  # "every Friday at midnight"
        weekdays = tuple((weekday + 1) % 7 for weekday in weekdays)
    month_days = phrase.month_days
    if not month_days and not weekdays and step.unit in ("month", "year"):
        month_days = (1,) if phrase.months else (start.day,)
    first_whole_second = start.replace(microsecond=0) + timedelta(seconds=1) if start.microsecond else start
    repeat = Recurrence(
        unit=cast(Unit, step.unit),
        interval=step.number,
        start=first_whole_second.replace(fold=0),
        times=tuple(sorted({(midnight(date.min) + time_of_day % DAY).time() for time_of_day in times})),
        weekdays=tuple(sorted(set(weekdays))),
        nths=phrase.nths,
        month_days=month_days,
        months=phrase.months or ((start.month,) if step.unit == "year" else ()),
        count=phrase.count,
        zone=phrase.zone,
    )
    if phrase.has_day or step.unit == "day":
        repeat = anchored(repeat, since, zone)
    first = repeat.next_after(said_at, zone) or since
    return repeat.model_copy(update={"until": _end(phrase, first, said_at, zone)})


def _through_the_day(phrase: Phrase, step: Step) -> list[timedelta]:
    if phrase.window is None:
        raise _Ambiguous(
            _("Between which hours?"), replace(phrase, window=(ClockTime(9), ClockTime(17)), clocks=(), parts=())
        )
    opens, closes = (on_a_day(clock) for clock in phrase.window)
    while closes <= opens:
        closes += 12 * HOUR if phrase.window[1].is_bare else DAY
    gap = timedelta(seconds=SECONDS[step.unit] * step.number)
    if (closes - opens) // gap > _MOST_TIMES_A_DAY or phrase.has_time:
        raise _Ambiguous(_(CANNOT))
    return [opens + n * gap for n in range((closes - opens) // gap + 1)]


def _first_day(phrase: Phrase, said_at: datetime, zone: ZoneInfo) -> datetime:
    now = wall_clock(said_at, zone)
    if phrase.start is None:
        return now
    if bounds := day_range(phrase.start, now.date()):
        return midnight(bounds[0])
    days, question = find_days(phrase.start, now)
    if question:
        raise _Ambiguous(question, *(replace(phrase, start=phrase_for(day)) for day in days))
    day = shift_day(days[0], phrase.start.offset or Span())
    if day < now.date() and not phrase.until:
        raise _Ambiguous(_("That start has passed. When should it begin?"))
    return midnight(day)


def _end(phrase: Phrase, first: datetime, said_at: datetime, zone: ZoneInfo) -> datetime | None:
    until = phrase.until
    is_short = _step(phrase).unit in ELAPSED and not phrase.window
    if phrase.lasting and is_short:
        return wall_clock(shift_instant(first, phrase.lasting, zone), zone)
    if phrase.lasting:
        end = wall_clock(shift_instant(first, phrase.lasting, zone), zone) - timedelta(minutes=1)
        is_once_a_day = len(times_of_day(phrase)) == 1 and not phrase.window and not phrase.lasting.seconds
        if is_once_a_day and end.time() < time(23, 59):
            return midnight(end.date()) - timedelta(seconds=1)
        return end
    if until is None:
        return None
    # "From Monday until Friday" ends on the Friday after that Monday, but "tomorrow" counts from today.
    since = said_at if until.days_ahead is not None or until.period or until.span else max(said_at, first - TICK)
    if until.has_time or (until.span and until.span.seconds):
        last = resolve_once(until, since, zone)
        if isinstance(last, Unclear):
            raise _Ambiguous(_("When should it end?"))
        return wall_clock(last.first, zone)
    now = wall_clock(since, zone)
    if since > said_at and until.filled & DAY_SLOTS == {"weekdays"} and now.date() > wall_clock(said_at, zone).date():
        until = replace(until, which="this")
    bounds = day_range(until, now.date())
    days, question = ([bounds[0]], None) if bounds else find_days(until, now)
    if question:
        raise _Ambiguous(question, *(replace(phrase, until=phrase_for(day)) for day in days))
    return datetime.combine(shift_day(days[0], until.offset or Span()), time(23, 59, 59))
