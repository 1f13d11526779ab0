"""Shares out one method's calls. Slack counts them for the whole workspace, so one chat's reads cost all the others."""

import time
from collections import deque

from bots.common.adapter import RateLimited

_PER_MINUTE = 50


class ReadRateLimiter:
    def __init__(self) -> None:
        self._calls: deque[float] = deque(maxlen=_PER_MINUTE)
        self._barred_until = 0.0

    def wait(self, share: float) -> float:
        """Seconds until fewer than this share of a minute's calls are spent, and Slack will take another."""
        allowed = int(_PER_MINUTE * share)
        free_at = self._calls[-allowed] + 60 if len(self._calls) >= allowed else 0
        return max(max(free_at, self._barred_until) - time.monotonic(), 0)

    def spend(self, share: float) -> None:
        if wait := self.wait(share):
            raise RateLimited(wait)
        self._calls.append(time.monotonic())

    def bar(self, seconds: float) -> None:
        """A Retry-After holds for every chat. Were each to find that out for itself, their tries would prolong it."""
        self._barred_until = max(self._barred_until, time.monotonic() + seconds)
