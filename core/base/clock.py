"""The time. All code asks an injected clock, so that tests can move it."""

from datetime import UTC, datetime
from typing import Protocol


class Clock(Protocol):
    def now(self) -> datetime: ...


class SystemClock:
    def now(self) -> datetime:
        return datetime.now(UTC)


def backoff(first: float, longest: float, tries: int) -> float:
    """Return the seconds to wait after so many tries, doubling from `first`."""
    doublings = min(max(tries - 1, 0), 30)
    return min(first * 2.0**doublings, longest)
