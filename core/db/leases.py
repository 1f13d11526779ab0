"""The right to do something alone, for as long as its holder keeps showing signs of life.

Leases run on the database's own time, not the injected clock: it is the one time that all hosts share.
"""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field

from core.config.tuning import LeaseTuning
from core.db.database import Database, Outage, Tx
from core.db.heartbeats import Heartbeats

log = logging.getLogger(__name__)


class LeaseLost(Exception):
    """Someone else has the work now, or it was cancelled."""


@dataclass(frozen=True, eq=False)
class Lease:
    name: str
    fence: int
    over: threading.Event = field(default_factory=threading.Event)

    def check(self, tx: Tx, *, lock: bool = True) -> None:
        """Raise `LeaseLost` unless the lease is still held.

        Call it before every effect. With `lock`, the lease cannot change hands until `tx` ends.
        """
        if not tx.run(f"SELECT FROM leases WHERE fence = %(fence)s {'FOR UPDATE' if lock else ''}", fence=self.fence):
            self.over.set()
            raise LeaseLost(self.name)

    def release(self, tx: Tx) -> None:
        tx.run("DELETE FROM leases WHERE fence = %(fence)s", fence=self.fence)
        tx.when_committed.append(self.over.set)


def freeze(tx: Tx, name: str) -> None:
    """Keep the holder from committing anything until `tx` ends."""
    tx.run("SELECT FROM leases WHERE name = %(name)s FOR UPDATE", name=name)


def touch(tx: Tx, name: str, seconds: float) -> None:
    """Take or extend a lease that nobody renews, and that only says that something happened lately."""
    tx.run(
        """
        INSERT INTO leases VALUES (%(name)s, nextval('fences'), clock_timestamp() + make_interval(secs => %(seconds)s))
        ON CONFLICT (name) DO UPDATE SET expires_at = excluded.expires_at
        """,
        name=name,
        seconds=seconds,
    )


def revoke(tx: Tx, name: str) -> None:
    """Fence the holder out, so that it can commit nothing more."""
    tx.run("DELETE FROM leases WHERE name = %(name)s", name=name)


def revoke_all(tx: Tx) -> None:
    tx.run("DELETE FROM leases")


class LeaseKeeper:
    """Takes leases for this process, and renews them all from one thread, which also publishes its heartbeats."""

    def __init__(self, database: Database, tuning: LeaseTuning) -> None:
        self._database = database
        self._tuning = tuning
        self._held: set[Lease] = set()
        self._closed = threading.Event()
        self.heartbeats = Heartbeats(database, tuning.lifetime)
        threading.Thread(target=self._renew_until_closed, name="leases", daemon=True).start()

    @property
    def held(self) -> int:
        return len(self._held)

    def acquire(self, name: str, *, spares_holder: bool = False) -> Lease | None:
        """Take a lease, or return None if someone else holds it.

        With `spares_holder`, one who could not renew while the database was down gets a lifetime to do so.
        """
        with self._database.statement() as tx:
            fence = tx.value(
                """
                INSERT INTO leases
                VALUES (%(name)s, nextval('fences'), clock_timestamp() + make_interval(secs => %(lifetime)s))
                ON CONFLICT (name) DO UPDATE SET fence = excluded.fence, expires_at = excluded.expires_at
                WHERE leases.expires_at < clock_timestamp() AND NOT (
                    %(spares_holder)s
                    AND pg_postmaster_start_time() + make_interval(secs => %(lifetime)s) > clock_timestamp()
                )
                RETURNING fence
                """,
                name=name,
                spares_holder=spares_holder,
                lifetime=self._tuning.lifetime,
            )
        if fence is None:
            return None
        lease = Lease(name, fence)
        self._held.add(lease)
        return lease

    def release(self, lease: Lease) -> None:
        self._held.discard(lease)
        if not lease.over.is_set():
            lease.over.set()
            with suppress(Outage), self._database.transaction() as tx:  # It will run out by itself.
                lease.release(tx)

    @contextmanager
    def hold(self, name: str) -> Iterator[Lease | None]:
        """Hold a lease while the block lasts. Yield None if someone else holds it."""
        lease = self.acquire(name)
        try:
            yield lease
        finally:
            if lease:
                self.release(lease)

    def close(self) -> None:
        """Give up whatever is still held, so that the next process need not wait."""
        self._closed.set()
        held = list(self._held)
        for lease in held:
            lease.over.set()
        if held:
            with suppress(Outage), self._database.transaction() as tx:
                for lease in held:
                    lease.release(tx)
        with suppress(Outage):
            self.heartbeats.withdraw()

    def _renew_until_closed(self) -> None:
        while not self._closed.wait(self._tuning.renewal):
            try:
                if held := list(self._held):
                    self._renew(held)
                self.heartbeats.publish()
            except Outage as error:
                log.warning("leases.not_renewed %s", error)

    def _renew(self, held: list[Lease]) -> None:
        with self._database.statement() as tx:
            # A locked lease cannot be taken either, so it can wait for the next round.
            alive = tx.column(
                """
                WITH renewed AS (
                    UPDATE leases SET expires_at = clock_timestamp() + make_interval(secs => %(lifetime)s)
                    WHERE name IN (SELECT name FROM leases WHERE fence = ANY(%(fences)s) FOR UPDATE SKIP LOCKED)
                )
                SELECT fence FROM leases WHERE fence = ANY(%(fences)s)
                """,
                fences=[lease.fence for lease in held],
                lifetime=self._tuning.lifetime,
            )
        for lease in held:
            if lease.fence not in alive:
                lease.over.set()
