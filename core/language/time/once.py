"""The one instant that a phrase means."""

from dataclasses import replace
from datetime import UTC, date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from core.base.i18n import N_, _
from core.language.time.days import SMALL_HOURS, find_days, shift_day
from core.language.time.phrase import ClockTime, Phrase, Span
from core.language.time.recurrence import Timing, Unclear
from core.language.time.zones import from_wall_clock, wall_clock

DAY = timedelta(days=1)
HOUR = timedelta(hours=1)
PASSED = N_("That time has passed. When should I remind you?")
PARTS = {"morning": 9, "lunchtime": 12, "afternoon": 15, "evening": 18, "night": 20}

# How near a bare hour between 23:00 and 07:00 must be to be meant, rather than the same hour in the daytime.
_THIS_EVENING = timedelta(hours=7)
_THIS_NIGHT = timedelta(hours=3)
_PAST_MIDNIGHT = timedelta(minutes=90)


def resolve_once(phrase: Phrase, said_at: datetime, zone: ZoneInfo) -> Timing | Unclear:
    now = wall_clock(said_at, zone)
    if phrase.span and not (phrase.has_time or phrase.weekdays or phrase.window or phrase.is_vague):
        due = shift_instant(said_at, phrase.span, zone)
        return Timing(due) if due > said_at else Unclear(_(PASSED))
    if phrase.window:
        opening = replace(phrase, window=None, clocks=phrase.window[:1])
        return Unclear(_("At what time exactly?"), readings_of(resolve_once(opening, said_at, zone)))
    if phrase.is_vague and not phrase.has_time:
        return Unclear(_("At what time?") if phrase.has_day else _("When should I remind you?"))
    if phrase.has_day or phrase.span:
        days, question = find_days(phrase, now)
        options = [_due(day, since, phrase, said_at, zone) for day in days for since in times_of_day(phrase)]
    else:
        days = []
        question = None
        options = _soonest(phrase, said_at, zone)
    ahead = tuple(Timing(due) for due in sorted(set(options)) if due > said_at)
    if question or len(options) > 1:
        return Unclear(question or _("Which time should it be? For both, set two reminders."), ahead)
    return ahead[0] if ahead else _passed(phrase, days, said_at, zone)


def readings_of(result: Timing | Unclear) -> tuple[Timing, ...]:
    return result.readings if isinstance(result, Unclear) else (result,)


def shift_instant(moment: datetime, span: Span, zone: ZoneInfo) -> datetime:
    """Return the instant that is a span after another."""
    if span.months or span.days:
        wall = wall_clock(moment, zone)
        moment = from_wall_clock(datetime.combine(shift_day(wall.date(), span), wall.time()), zone)
    return moment.astimezone(UTC) + timedelta(seconds=span.seconds)


def midnight(day: date) -> datetime:
    return datetime.combine(day, time())


def times_of_day(phrase: Phrase) -> list[timedelta]:
    """Return the phrase's times, since the midnight that begins a known day. "Friday night at 1" is 25 hours."""
    if not phrase.clocks:
        return [PARTS[part] * HOUR for part in phrase.parts or ["morning"]]
    times: list[timedelta] = []
    for place, clock in enumerate(phrase.clocks):
        since = on_a_day(clock, phrase.parts[min(place, len(phrase.parts) - 1)] if phrase.parts else None)
        if clock.is_bare and times and since <= times[-1] and since < 12 * HOUR:  # "at 8, 2 and 8"
            since += 12 * HOUR
        times.append(since)
    return times


def on_a_day(clock: ClockTime, part: str | None = None) -> timedelta:
    """Return the time since midnight that a clock means in this part of the day."""
    hour = clock.hour
    if clock.is_bare:
        hour %= 12
        if _is_pm(hour, part, clock.dawn):
            hour += 12
    if part in ("night", "evening") and hour < 5:
        hour += 24
    return timedelta(hours=hour, seconds=clock.seconds)


def _is_pm(hour: int, part: str | None, dawn: int) -> bool:
    """Return whether a bare hour from 0 to 11 means one after noon."""
    match part:
        case "morning":
            return False
        case "afternoon":
            return True
        case "evening":
            return hour > 0
        case "night":
            return hour >= 5
        case _:
            return hour < dawn


def possible_times(clock: ClockTime) -> list[timedelta]:
    """Return each time of day that the clock could be."""
    hours = (clock.hour % 12, clock.hour % 12 + 12) if clock.is_bare else (clock.hour,)
    return [timedelta(hours=hour, seconds=clock.seconds) % DAY for hour in hours]


def _due(day: date, since: timedelta, phrase: Phrase, said_at: datetime, zone: ZoneInfo) -> datetime:
    now = wall_clock(said_at, zone)
    wall = midnight(day) + since
    if phrase.days_ahead == 0 and not since:  # "12am today" is the midnight to come.
        wall += DAY
    elif phrase.days_ahead == 0 and since >= DAY and now.hour < SMALL_HOURS and wall - DAY > now:
        wall -= DAY
    offset = phrase.offset or Span()
    wall = datetime.combine(shift_day(wall.date(), offset), wall.time())
    return from_wall_clock(wall, zone) + timedelta(seconds=offset.seconds)


def _soonest(phrase: Phrase, said_at: datetime, zone: ZoneInfo) -> list[datetime]:
    """Return the next occurrence of a time that has no day. A bare hour has two if it may mean the night or the day."""
    today = wall_clock(said_at, zone).date()

    def next_of(times: list[timedelta]) -> datetime:
        dues = (_due(today + n * DAY, since, phrase, said_at, zone) for n in range(3) for since in times)
        return min((due for due in dues if due > said_at), default=said_at)

    if not (len(phrase.clocks) == 1 and phrase.clocks[0].is_bare and not phrase.parts):
        return [next_of([since % DAY]) for since in times_of_day(phrase)]
    both = possible_times(phrase.clocks[0])
    soonest = next_of(both)
    waking = next_of([since for since in both if 7 * HOUR <= since < 23 * HOUR])
    if soonest == waking:
        return [soonest]
    wait = soonest - said_at
    wall = wall_clock(soonest, zone)
    if wall.date() == today:
        near_enough = _THIS_EVENING if wall.hour >= 12 else _THIS_NIGHT
        return [soonest] if wait <= near_enough else [soonest, waking]
    if wait <= _PAST_MIDNIGHT:
        return [soonest]
    if wait <= _THIS_NIGHT or wall_clock(said_at, zone).hour >= 22:
        return [soonest, waking]
    return [waking]


def _passed(phrase: Phrase, days: list[date], said_at: datetime, zone: ZoneInfo) -> Unclear:
    if days != [wall_clock(said_at, zone).date()] or phrase.offset:
        return Unclear(_(PASSED))
    if not phrase.has_time:
        return Unclear(_("At what time today?"))
    times = [since for clock in phrase.clocks for since in possible_times(clock)] + [times_of_day(phrase)[0] + DAY]
    options = (from_wall_clock(midnight(days[0]) + since, zone) for since in times)
    return Unclear(_(PASSED), tuple(Timing(due) for due in options if due > said_at))
