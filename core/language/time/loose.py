"""Times that name no single instant, yet need no question: several days or times, a coming week, and "before 5"."""

from dataclasses import replace
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from babel.core import get_global

from core.base.i18n import ENGLISH, _
from core.language.time.days import day_range, find_days
from core.language.time.once import (
    DAY,
    HOUR,
    midnight,
    on_a_day,
    possible_times,
    readings_of,
    resolve_once,
    shift_instant,
)
from core.language.time.phrase import ClockTime, Phrase, Span, Step
from core.language.time.pieces import WORKING_DAYS
from core.language.time.recurrence import Recurrence, Timing, Unclear
from core.language.time.repeats import first_of, phrase_for, resolve_repeat
from core.language.time.zones import wall_clock

AHEAD_OF_A_TIME = Span(seconds=30 * 60)
AHEAD_OF_A_DAY = Span(days=1)
_NEXT_MONTH = Step("month", 1)
_SEVERAL_DAYS = {"weekdays", "which", "period", "clocks", "parts", "zone", "limit"}


def resolve_loosely(phrase: Phrase, said_at: datetime, zone: ZoneInfo) -> Timing | Unclear:
    if phrase.may_swap and phrase.language == ENGLISH and _writes_the_month_first(zone):
        phrase = replace(phrase, may_swap=False)
    if phrase.window and not (phrase.repeats or phrase.clocks):
        phrase = replace(phrase, window=None, clocks=(_opening(*phrase.window),))
    if phrase.limit == "before":
        return _before(phrase, said_at, zone)
    if phrase.repeats:
        return resolve_repeat(phrase, said_at, zone)
    now = wall_clock(said_at, zone)
    is_list = len(set(phrase.weekdays)) > 1 and not (phrase.weekdays == WORKING_DAYS and phrase.which)
    if is_list and phrase.filled <= _SEVERAL_DAYS and phrase.which != "last":
        return _on_each_day(phrase, said_at, zone)
    if len(phrase.clocks) > 1 and phrase.is_exact and not phrase.offset:
        return _at_each_time(phrase, said_at, zone)
    is_period = phrase.period and phrase.period.unit in ("week", "month") and phrase.filled <= {"period", "limit"}
    is_month = len(phrase.months) == 1 and phrase.filled <= {"months", "year"}
    if (
        (is_period or is_month)
        and (bounds := day_range(phrase, now.date()))
        and (day := max(bounds[0], now.date() + DAY)) <= bounds[1]
    ):
        return resolve_once(phrase_for(day), said_at, zone)  # Its first morning that is still to come is never late.
    if phrase.offset and phrase.offset.days < 0 and phrase.month_days and not (phrase.months or phrase.period):
        this_month = resolve_once(phrase, said_at, zone)  # "A week before the 15th" can be next month's.
        return (
            this_month if readings_of(this_month) else resolve_once(replace(phrase, period=_NEXT_MONTH), said_at, zone)
        )
    return resolve_once(phrase, said_at, zone)


def ahead_by(timing: Timing, lead: Span, said_at: datetime, zone: ZoneInfo) -> Timing | None:
    """Return the timing, earlier by so much. Return None if that has passed, or takes a repeat into another day."""
    if timing.repeat is None:
        due = shift_instant(timing.first, -lead, timing.zone or zone)
        return replace(timing, first=due) if due > said_at else None
    repeat = timing.repeat
    day = repeat.start.date()
    walls = [datetime.combine(day, clock) - lead.length for clock in repeat.times]
    if not walls or any(wall.date() != day for wall in walls):
        return None
    earlier = {"times": tuple(wall.time() for wall in walls), "start": max(repeat.start - lead.length, midnight(day))}
    result = first_of(repeat.model_copy(update=earlier), said_at, zone)
    return replace(result, zone=timing.zone) if isinstance(result, Timing) else None


def _writes_the_month_first(zone: ZoneInfo) -> bool:
    return get_global("zone_territories").get(get_global("zone_aliases").get(zone.key, zone.key)) == "US"


def _opening(opens: ClockTime, closes: ClockTime) -> ClockTime:
    """Return the start of a stretch of time. That of "from 8 to 10pm" is in the evening."""
    if not opens.is_bare or closes.is_bare:
        return opens
    earlier = [since for since in possible_times(opens) if since < on_a_day(closes)]
    return ClockTime(earlier[-1] // HOUR, opens.seconds) if earlier else opens


def _before(phrase: Phrase, said_at: datetime, zone: ZoneInfo) -> Timing | Unclear:
    """Ring ahead of the limit, or at it if it is too near for that."""
    lead = AHEAD_OF_A_TIME if phrase.has_time else AHEAD_OF_A_DAY
    result = resolve_loosely(replace(phrase, limit=None), said_at, zone)
    earlier = tuple(ahead_by(each, lead, said_at, zone) or each for each in readings_of(result))
    return earlier[0] if isinstance(result, Timing) else replace(result, readings=earlier)


def _on_each_day(phrase: Phrase, said_at: datetime, zone: ZoneInfo) -> Timing | Unclear:
    """Ring on "Monday and Thursday" once each, as a repeat that ends with the last of them."""
    now = wall_clock(said_at, zone)
    found = [find_days(replace(phrase, weekdays=(weekday,)), now) for weekday in phrase.weekdays]
    days = sorted(day for each in found for day in each.readings)
    if any(each.question for each in found) or days[-1] - days[0] >= timedelta(weeks=1):
        return Unclear(_("Which days do you mean? Say this week or next week."))
    bounds = replace(phrase, which=None, period=None, start=phrase_for(days[0]), until=phrase_for(days[-1]))
    return resolve_repeat(replace(bounds, is_habit=True), said_at, zone)


def _at_each_time(phrase: Phrase, said_at: datetime, zone: ZoneInfo) -> Timing | Unclear:
    """Ring "at 8am and 8pm" once each, if both are still to come within a day."""
    alone = [resolve_once(replace(phrase, clocks=(clock,)), said_at, zone) for clock in phrase.clocks]
    dues = sorted({each.first for each in alone if isinstance(each, Timing)})
    if len(dues) < len(alone):
        return resolve_once(phrase, said_at, zone)
    walls = [wall_clock(due, zone) for due in dues]
    times = tuple(sorted(wall.time() for wall in walls))
    return Timing(dues[0], Recurrence(unit="day", start=walls[0], times=times, count=len(dues), zone=phrase.zone))
