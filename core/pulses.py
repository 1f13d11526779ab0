"""Signs of life from this process's parts: its clock, its workers, and each platform's receive loop.

A part vouches for itself in memory, which costs nothing. The thread that renews leases publishes the lot.
"""

import math
import time
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from core.database import Database, Tx

CLOCK, WORKER = "clock", "worker"


@dataclass(frozen=True)
class Heard:
    sound: list[str]
    late: list[str]


_NOTHING = Heard([], [])


class Pulses:
    def __init__(self, database: Database, lifetime: float) -> None:
        self._database = database
        self._lifetime = lifetime
        self._process = uuid.uuid4()
        self._sound_until: dict[str, float] = {}
        self._published, self._published_at = _NOTHING, -math.inf

    @contextmanager
    def running(self, part: str) -> Iterator[None]:
        """The part counts as late until it first vouches."""
        self.doubt(part)
        try:
            yield
        finally:
            self._sound_until.pop(part, None)

    def vouch(self, part: str, seconds: float = math.inf) -> None:
        """The part works, and is late unless it says so again within this time."""
        if part in self._sound_until:
            self._sound_until[part] = time.monotonic() + seconds

    def doubt(self, part: str) -> None:
        self._sound_until[part] = -math.inf

    def publish(self) -> None:
        """Writes only what has changed, or is about to run out. A process with no parts writes nothing."""
        now, parts = time.monotonic(), sorted(self._sound_until.copy().items())
        heard = Heard([part for part, until in parts if until > now], [part for part, until in parts if until <= now])
        if heard == self._published and (not parts or now - self._published_at < self._lifetime / 3):
            return
        with self._database.transaction() as tx:
            tx.run(
                """
                INSERT INTO pulses
                VALUES (%(process)s, %(sound)s, %(late)s, clock_timestamp() + make_interval(secs => %(lifetime)s))
                ON CONFLICT (process) DO UPDATE
                SET sound = excluded.sound, late = excluded.late, expires_at = excluded.expires_at
                """,
                process=self._process,
                lifetime=self._lifetime,
                **vars(heard),
            )
        self._published, self._published_at = heard, now

    def withdraw(self) -> None:
        self._sound_until.clear()
        self.publish()


def heard(tx: Tx) -> Heard:
    """From every living process. A part that runs in several can be in both lists."""
    each = tx.all(Heard, "SELECT sound, late FROM pulses WHERE expires_at > clock_timestamp()")
    return Heard([part for one in each for part in one.sound], [part for one in each for part in one.late])


def prune(tx: Tx) -> None:
    tx.run("DELETE FROM pulses WHERE expires_at < clock_timestamp()")
