"""A tool's schedule, in the words that a repeating reminder takes."""

from datetime import UTC, datetime, timedelta
from functools import lru_cache
from zoneinfo import ZoneInfo

from core.language.time import grammar
from core.language.time.recurrence import Timing

_ANY_TIME = datetime(2026, 1, 1, tzinfo=UTC)

SHORTEST_GAP = timedelta(minutes=1)  # between a tool's scheduled runs


def _timing(text: str, since: datetime, zone: ZoneInfo) -> Timing | None:
    phrase = grammar.parse(text)
    timing = grammar.resolve(phrase, since, zone) if phrase else None
    return timing if isinstance(timing, Timing) else None


@lru_cache(maxsize=512)
def problem(text: str) -> str | None:
    timing = _timing(text, _ANY_TIME, ZoneInfo("UTC"))
    if not (timing and timing.repeat):
        return 'its schedule is not a clear repeat, such as "every 30 minutes" or "every weekday at 8am"'
    if timing.repeat.shortest_gap < SHORTEST_GAP:
        return f"its schedule must leave {SHORTEST_GAP.total_seconds():g} seconds between runs"
    return None


def next_run(text: str, since: datetime, ran_at: datetime | None, zone: ZoneInfo) -> datetime | None:
    """Return the next time. It is counted from the last run, so all the times that were missed since are one."""
    timing = _timing(text, since, zone)
    if not (timing and timing.repeat):
        return None
    return timing.repeat.next_after(ran_at, zone) if ran_at else timing.first
