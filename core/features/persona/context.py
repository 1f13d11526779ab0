"""What the timing of a person's messages says of them just now, and when a change of that is an event. Pure."""

import itertools
import statistics
from collections.abc import Iterable, Mapping, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from pydantic import BaseModel

_KEPT = 30
_SITTING = 1800  # A longer gap ends one.

# For how many hours after each of these a person is left in peace, but for what has a date.
_UNSETTLING = {
    ("attention", "absorbed"): 1,
    ("tempo", "rapid"): 0.5,
    ("energy", "low"): 8,
    ("presence", "returned"): 24,
    ("mobility", "moving"): 3,
    ("place", "away"): 12,
}
_NEW_PLATFORM = 0.5
STABLE_AFTER = timedelta(seconds=90)
_COOLDOWN = timedelta(minutes=30)
_CONFIDENT = 0.6
LONG_ABSENCE = timedelta(days=3)


class Sense(NamedTuple):
    value: str
    confidence: float = 1


class Context(BaseModel, frozen=True):
    times: tuple[datetime, ...] = ()
    """Of their latest messages."""
    platform: str = ""
    settled: dict[str, str] = {}
    changing: dict[str, tuple[str, datetime]] = {}
    """A value that differs from the settled one, and since when it has held."""
    announced: dict[str, datetime] = {}

    def heard(self, at: datetime, platform: str) -> "Context":
        return self.model_copy(update={"times": (*self.times, at)[-_KEPT:], "platform": platform})


def sense(context: Context, local_now: datetime) -> dict[str, Sense]:
    if not context.times:
        return {}
    gaps = [(later - earlier).total_seconds() for earlier, later in itertools.pairwise(context.times)]
    sitting = list(itertools.takewhile(lambda gap: gap < _SITTING, reversed(gaps)))
    silence = (local_now - context.times[-1]).total_seconds()
    lately = sum(local_now - at < timedelta(minutes=10) for at in context.times)
    pace = statistics.median(sitting[:5] or [_SITTING])
    sure = min(len(sitting) / 4, 1)
    is_back = len(gaps) > len(sitting) and gaps[-len(sitting) - 1] >= LONG_ABSENCE.total_seconds()
    return {
        "attention": Sense("away" if silence > _SITTING else "absorbed" if lately >= 5 else "present"),
        "tempo": Sense("rapid" if pace < 45 else "steady" if pace < 600 else "slow", sure),
        "energy": _energy(context.times[-1].astimezone(local_now.tzinfo), pace, sure, gaps),
        "platform": Sense(context.platform),
        "presence": Sense("returned" if is_back else "regular"),
    }


def _energy(last: datetime, pace: float, sure: float, gaps: Sequence[float]) -> Sense:
    """Judge their energy by the small hours, or by how their pace compares with their own usual one."""
    if 1 <= last.hour < 5:
        return Sense("low", 0.7)
    usual = [gap for gap in gaps if gap < _SITTING]
    ratio = pace / max(statistics.median(usual), 1) if len(usual) >= 10 and sure > 0.5 else 1
    return Sense("low" if ratio > 3 else "high" if ratio < 1 / 3 else "usual", max(sure, 0.6))


def advance(context: Context, senses: Mapping[str, Sense], now: datetime) -> tuple[Context, dict[str, str]]:
    """Return the new context, and the changes that have become one event."""
    settled = dict(context.settled)
    announced = dict(context.announced)
    changing = {}
    event = {}
    for facet, (value, confidence) in senses.items():
        if confidence < _CONFIDENT or value == settled.get(facet):
            continue
        earlier, since = context.changing.get(facet, (value, now))
        since = since if earlier == value else now
        is_first = facet not in settled and (facet, value) not in _UNSETTLING
        if not is_first and now - since < STABLE_AFTER:
            changing[facet] = (value, since)
            continue
        settled[facet] = value
        if not is_first and (facet not in announced or now - announced[facet] >= _COOLDOWN):
            event[facet], announced[facet] = value, now
    return context.model_copy(update={"settled": settled, "changing": changing, "announced": announced}), event


def next_look(context: Context) -> datetime | None:
    return min((since + STABLE_AFTER for _, since in context.changing.values()), default=None)


def unsettled_until(events: Iterable[tuple[datetime, Mapping[str, str]]]) -> datetime | None:
    ends = (
        at + timedelta(hours=_UNSETTLING.get((facet, value), (_NEW_PLATFORM if facet == "platform" else 0)))
        for at, changes in events
        for facet, value in changes.items()
    )
    return max(ends, default=None)
