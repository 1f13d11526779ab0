"""Mends stored times after a clock that ran ahead is set back, so that nothing waits for the wrong date to come."""

import logging
from datetime import UTC, datetime, timedelta

from core.agent import approvals
from core.db import pause
from core.db.database import Tx
from core.db.runtime import Runtime
from core.hooks import ClockSetBack

log = logging.getLogger(__name__)

_NOTED_EVERY = timedelta(minutes=1)
_SKEW = timedelta(minutes=5)
"""Hosts' clocks may differ by this much."""
_UNSET_BEFORE = datetime(2026, 1, 1, tzinfo=UTC)
"""A machine with no battery starts in 1970. It is that clock which is wrong, and not what was stored."""


def has_moved(seen_at: datetime | None, now: datetime) -> bool:
    """Return whether `record_time` has something to do."""
    if now <= _UNSET_BEFORE:
        return False
    return seen_at is None or now < seen_at - _SKEW or now > seen_at + _NOTED_EVERY


def record_time(tx: Tx, runtime: Runtime, now: datetime) -> None:
    """Note the clock's time. If it is earlier than the last that was noted, mend what was stored meanwhile."""
    seen_at: datetime | None = tx.value("SELECT clock_seen_at FROM install FOR NO KEY UPDATE")
    if not has_moved(seen_at, now):
        return
    tx.run("UPDATE install SET clock_seen_at = %(now)s", now=now)
    if seen_at and seen_at > now:
        log.warning("clock.set_back from=%s to=%s", f"{seen_at:%FT%T%z}", f"{now:%FT%T%z}")
        _rewind(tx, runtime, now, seen_at - now)


def _rewind(tx: Tx, runtime: Runtime, now: datetime, jump: timedelta) -> None:
    for declared in runtime.features.tables.values():
        for column in declared.past_times:
            sql = f"UPDATE {declared.name} SET {column} = %(now)s WHERE {column} > %(now)s AND {column} <> %(held)s"
            tx.run(sql, now=now, held=pause.HELD)
        if column := declared.deadline:  # One that is nearer to the wrong time than to now was set by it.
            sql = f"UPDATE {declared.name} SET {column} = {column} - %(jump)s WHERE {column} > %(halfway)s"
            tx.run(sql, jump=jump, halfway=now + jump / 2)
    for table in ("leases", "pulses"):  # They run on the database's clock, which is often the same one.
        ends_at = "clock_timestamp() + %(life)s"
        sql = f"UPDATE {table} SET expires_at = {ends_at} WHERE expires_at > {ends_at} + %(skew)s"
        tx.run(sql, life=timedelta(seconds=runtime.settings.leases.lifetime), skew=_SKEW)
    # Every other job works out for itself whether it is due, and when to run again.
    sql = "UPDATE errands SET due_at = %(now)s WHERE due_at > %(now)s AND kind <> %(expiry)s"
    tx.run(sql, now=now, expiry=approvals.JOB_KIND)
    runtime.features.notify(ClockSetBack(tx, runtime.settings, now))
