"""The gate. Every nudge passes it before it is worded, and again before it is sent. Pure."""

from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, time, timedelta
from typing import Literal
from zoneinfo import ZoneInfo

from core.base.i18n import N_
from core.features.persona.habits import Habit
from core.features.persona.rapport import PHASES, Phase
from core.language.time.zones import from_wall_clock

Kind = Literal[
    "event", "birthday", "commitment", "moment", "message", "suggestion", "check_in", "plan", "question", "finding"
]
DATED: tuple[Kind, ...] = ("event", "birthday", "commitment")

_EARLIEST: dict[Kind, Phase] = {
    "moment": "surface",
    "message": "exploratory",
    "suggestion": "exploratory",
    "check_in": "exploratory",
    "question": "exploratory",
    "finding": "exploratory",
    "plan": "connected",
}

REASONS = {
    "passed": N_("nothing stood against it"),
    "off": N_("you have switched nudges off"),
    "given_up": N_("my last few went unanswered"),
    "repeat": N_("I have said it before"),
    "discussed": N_("it has been discussed or cancelled since"),
    "expired": N_("its time had passed"),
    "muted": N_("you asked for less of that kind"),
    "too_early": N_("we don't know each other well enough for it yet"),
    "no_chat": N_("you have no private chat open that may read it"),
    "unanswered": N_("my last one is still unanswered"),
    "backing_off": N_("my last one was ignored, so I wait longer"),
    "cap": N_("it is too soon after my last one"),
    "focus": N_("you are focusing"),
    "conversation": N_("we are in the middle of a conversation"),
    "quiet_hours": N_("it is within your quiet hours"),
    "giving_way": N_("something with a date comes first"),
    "unsettled": N_("you seem busy, tired or on the move"),
    "unusual_time": N_("you are not usually here at this time"),
}

NUDGE_GAPS = (timedelta(days=7), timedelta(days=3), timedelta(days=1), timedelta(hours=12), timedelta(hours=6))
"""Between two nudges, from the fewest nudges to the most; the default is in the middle."""
_MUSING_GAP = timedelta(days=3)  # between two that have no date, unless that kind was found useful
_LEAST_GAP = timedelta(hours=2)  # between any two, also where the cap does not count one of them
_AFTER_CONVERSATION = timedelta(minutes=15)
ANSWER_WITHIN = timedelta(days=1)
MOST_IGNORED = 3
_LONGEST_BACKOFF = 16  # times the gap


@dataclass(frozen=True)
class Candidate:
    kind: Kind
    is_repeat: bool = False
    is_discussed: bool = False
    is_expired: bool = False
    has_chat: bool = True
    is_liked: bool = False
    muted_until: datetime | None = None


@dataclass(frozen=True, kw_only=True)
class PersonState:
    """All that the gate knows of a person."""

    now: datetime
    zone: ZoneInfo
    quiet: tuple[time, time]
    phase: Phase
    is_off: bool = False
    pace: int = 0
    ignored: int = 0
    heard_at: datetime | None = None
    focus_until: datetime | None = None
    sent_at: datetime | None = None
    """When the last nudge was sent that the cap counts against this one."""
    any_sent_at: datetime | None = None
    mused_at: datetime | None = None
    """When the last nudge without a date was sent."""
    is_awaiting: bool = False
    dated_at: datetime | None = None
    """When the next follow-up wants to go."""
    unsettled_until: datetime | None = None
    habit: Habit | None = None


@dataclass(frozen=True)
class GateVerdict:
    reason: str
    until: datetime | None = None
    """When to ask again. None if it has passed, or never will."""

    @property
    def has_passed(self) -> bool:
        return self.reason == "passed"


def judge(candidate: Candidate, person: PersonState) -> GateVerdict:
    never = {"discussed": candidate.is_discussed, "expired": candidate.is_expired, "repeat": candidate.is_repeat}
    if reason := next((reason for reason, holds in never.items() if holds), None):
        return GateVerdict(reason)
    holds = (
        GateVerdict(reason, end) for reason, end in _reasons_to_wait(candidate, person) if end and end > person.now
    )
    return next(holds, GateVerdict("passed"))


def gap(pace: int) -> timedelta:
    return NUDGE_GAPS[min(max(len(NUDGE_GAPS) // 2 + pace, 0), len(NUDGE_GAPS) - 1)]


def is_ready_for(kind: Kind, phase: Phase) -> bool:
    return PHASES.index(phase) >= PHASES.index(_EARLIEST.get(kind, "first_contact"))


def _reasons_to_wait(candidate: Candidate, person: PersonState) -> Iterator[tuple[str, datetime | None]]:
    """Yield each reason to wait, and until when. What only the person can lift is looked at again when they write."""
    now = person.now
    usual_gap = gap(person.pace)
    sent_at = person.sent_at
    in_a_day = now + timedelta(days=1)
    yield "off", in_a_day if person.is_off else None
    yield "given_up", in_a_day if person.ignored >= MOST_IGNORED else None
    yield "muted", candidate.muted_until
    yield "too_early", None if is_ready_for(candidate.kind, person.phase) else in_a_day
    yield "no_chat", None if candidate.has_chat else now + timedelta(hours=1)
    if last_at := person.any_sent_at or sent_at:
        deadline = max(last_at + ANSWER_WITHIN, now + timedelta(minutes=1))
        yield "unanswered", deadline if person.is_awaiting else None
    if sent_at:
        yield "cap", sent_at + usual_gap
        if usual_gap >= timedelta(days=1):  # A day of 25 hours has room for two that are 24 apart.
            yield "cap", _next_at(time(), sent_at, person.zone)
        yield "backing_off", sent_at + usual_gap * min(2**person.ignored, _LONGEST_BACKOFF)
    yield "cap", last_at and last_at + _LEAST_GAP
    yield "focus", person.focus_until
    yield "conversation", person.heard_at and person.heard_at + _AFTER_CONVERSATION
    yield "quiet_hours", _next_at(person.quiet[1], now, person.zone) if is_quiet(now, person) else None
    if candidate.kind in DATED:
        return
    if person.dated_at and person.dated_at < now + usual_gap:
        yield "giving_way", max(person.dated_at, now) + timedelta(hours=1)
    is_wanted = candidate.is_liked or candidate.kind == "finding"  # They have agreed to its search.
    if person.mused_at and not is_wanted and person.pace <= 0:
        yield "cap", person.mused_at + _MUSING_GAP
    yield "unsettled", person.unsettled_until
    yield "unusual_time", _usual_time(person)


def is_quiet(at: datetime, person: PersonState) -> bool:
    (start, end) = person.quiet
    clock = at.astimezone(person.zone).time()
    return start <= clock < end if start <= end else clock >= start or clock < end


def _next_at(clock: time, after: datetime, zone: ZoneInfo) -> datetime:
    """Return when the clock next shows this time.

    In the hour that comes twice, the first of the two has passed, and the wait is short.
    """
    today = after.astimezone(zone).date()
    first, second = (from_wall_clock(datetime.combine(today + timedelta(days=days), clock), zone) for days in (0, 1))
    if first > after:
        return first
    return after + timedelta(minutes=10) if after.astimezone(zone).time() < clock else second


def _usual_time(person: PersonState) -> datetime | None:
    """Return the next usual time that is not quiet. A habit that has none is ignored."""
    habit = person.habit or Habit([], [])
    now = person.now
    past_the_hour = timedelta(minutes=now.astimezone(person.zone).minute, seconds=now.second)
    for at in (now, *(now - past_the_hour + timedelta(hours=hours) for hours in range(1, 7 * 24))):
        local = at.astimezone(person.zone)
        is_usual = local.hour in (habit.hours or range(24)) and local.weekday() in (habit.weekdays or range(7))
        if is_usual and not is_quiet(at, person):
            return at
    return None
