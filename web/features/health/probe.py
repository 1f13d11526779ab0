"""Readiness for the web. However many ask, one check runs at a time, and its answer is reused for a moment."""

import asyncio
import time

from core.db.runtime import Runtime
from core.features.health import readiness
from core.features.health.readiness import Check

_REUSED_FOR = 1  # seconds


class Probe:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._latest: asyncio.Task[list[Check]] | None = None
        self._begun_at = 0.0

    async def checks(self) -> list[Check]:
        """Return each part's state, within a time limit: a database that has frozen neither answers nor refuses."""
        if self._latest is None or (self._latest.done() and time.monotonic() - self._begun_at > _REUSED_FOR):
            self._latest = asyncio.create_task(asyncio.to_thread(readiness.check, self._runtime))
            self._begun_at = time.monotonic()
        done, _ = await asyncio.wait([self._latest], timeout=self._runtime.settings.health.answer_within)
        return done.pop().result() if done else [readiness.NO_DATABASE]
