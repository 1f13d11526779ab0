"""Shares out one method's calls. Slack counts them for the whole workspace, so one chat's reads cost all the others."""

import time
from collections import deque

from bots.common.adapter import RateLimited

_PER_MINUTE = 50


class ReadRateLimiter:
    def __init__(self) -> None:
        self._calls: deque[float] = deque(maxlen=_PER_MINUTE)
        self._blocked_until = 0.0

    def wait(self, share: float) -> float:
        """Return the seconds until less than this share of a minute's calls is spent, and Slack will take another."""
        allowed = int(_PER_MINUTE * share)
        free_at = self._calls[-allowed] + 60 if len(self._calls) >= allowed else 0
        return max(max(free_at, self._blocked_until) - time.monotonic(), 0)

    def spend(self, share: float) -> None:
        """Count one call, or raise `RateLimited` if it would exceed this share."""
        if wait := self.wait(share):
            raise RateLimited(wait)
        self._calls.append(time.monotonic())

    def block_for(self, seconds: float) -> None:
        """Apply a Retry-After to every chat. Were each to find it out for itself, their tries would prolong it."""
        self._blocked_until = max(self._blocked_until, time.monotonic() + seconds)
