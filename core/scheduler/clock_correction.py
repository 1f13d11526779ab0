"""Mends stored times after a clock that ran ahead is set back, so that nothing waits for the wrong date to come."""

import logging
from datetime import UTC, datetime, timedelta

from core.agent import approvals
from core.config.settings import Settings
from core.db import pause
from core.db.database import Tx
from core.features.agenda import brief
from core.features.reminders import firing
from core.people import accounts

log = logging.getLogger(__name__)

_NOTED_EVERY = timedelta(minutes=1)
_SKEW = timedelta(minutes=5)
"""Hosts' clocks may differ by this much."""
_UNSET_BEFORE = datetime(2026, 1, 1, tzinfo=UTC)
"""A machine with no battery starts in 1970. It is that clock which is wrong, and not what was stored."""

# When something last happened, or a short wait ends. None of them can be far ahead.
_NEVER_AHEAD = {
    "chats": ("paused_until", "roster_at"),
    "chores": ("ran_at",),
    "context_events": ("at",),
    "curiosity_threads": ("tried_at",),
    "errands": ("woken_at", "woken_until"),
    "inbox": ("not_before", "received_at"),
    "install": ("regulated_at",),
    "local_tools": ("scheduled_since", "ran_at"),
    "moments": ("pinned_at",),
    "nudges": ("sent_at", "responded_at"),
    "rapports": ("heard_at",),
    "reminder_drafts": ("asked_at",),
    "reminders": ("done_at",),
    "scopes": ("drifted_at",),
    "sightings": ("at",),
    "task_cycles": ("at",),
    "tool_webhooks": ("received_at",),
    "usage": ("at",),
}
# When something ends. It keeps the time that it had left.
_DEADLINES = {
    "approvals": "expires_at",
    "codes": "expires_at",
    "errands": "due_at",
    "focuses": "ends_at",
    "forget_requests": "expires_at",
    "link_requests": "expires_at",
    "tasks": "expires_at",
}


def has_moved(seen_at: datetime | None, now: datetime) -> bool:
    """Whether `follow_clock` has something to do."""
    return now > _UNSET_BEFORE and (seen_at is None or not seen_at - _SKEW <= now <= seen_at + _NOTED_EVERY)


def follow_clock(tx: Tx, settings: Settings, now: datetime) -> None:
    """Note the clock's time. If it is earlier than the last that was noted, mend what was stored meanwhile."""
    seen_at: datetime | None = tx.value("SELECT clock_seen_at FROM install FOR NO KEY UPDATE")
    if not has_moved(seen_at, now):
        return
    tx.run("UPDATE install SET clock_seen_at = %(now)s", now=now)
    if seen_at and seen_at > now:
        log.warning("clock.set_back from=%s to=%s", f"{seen_at:%FT%T%z}", f"{now:%FT%T%z}")
        _rewind(tx, settings, now, seen_at - now)


def _rewind(tx: Tx, settings: Settings, now: datetime, jump: timedelta) -> None:
    for table, columns in _NEVER_AHEAD.items():
        for column in columns:
            sql = f"UPDATE {table} SET {column} = %(now)s WHERE {column} > %(now)s AND {column} <> %(held)s"
            tx.run(sql, now=now, held=pause.HELD)
    for table, column in _DEADLINES.items():  # One that is nearer to the wrong time than to now was set by it.
        sql = f"UPDATE {table} SET {column} = {column} - %(jump)s WHERE {column} > %(halfway)s"
        tx.run(sql, jump=jump, halfway=now + jump / 2)
    for table in ("leases", "pulses"):  # They run on the database's clock, which is often the same one.
        ends_at = "clock_timestamp() + %(life)s"
        sql = f"UPDATE {table} SET expires_at = {ends_at} WHERE expires_at > {ends_at} + %(skew)s"
        tx.run(sql, life=timedelta(seconds=settings.leases.lifetime), skew=_SKEW)
    tx.run("UPDATE nudges SET not_before = %(now)s WHERE not_before > %(now)s AND day IS NULL", now=now)
    # Every other job works out for itself whether it is due, and when to run again.
    sql = "UPDATE errands SET due_at = %(now)s WHERE due_at > %(now)s AND kind <> %(expiry)s"
    tx.run(sql, now=now, expiry=approvals.JOB_KIND)
    firing.rewind(tx, settings, now)
    for account in accounts.some(tx, set(tx.column("SELECT account_id FROM briefs"))).values():
        chosen = brief.of(tx, account)
        if chosen and chosen.done_on and chosen.done_on > now.astimezone(account.zone(settings)).date():
            brief.set_time(tx, settings, account, chosen.conversation_id, chosen.time, now)
