"""What is kept about runs that nobody asked for in a chat: schedules, and the webhooks that have arrived."""

from collections.abc import Mapping
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from core.db import scheduled_jobs
from core.db.database import Tx

JOB_KIND = "local_tool"
"""There is one for each tool, so the job's lease keeps a tool's runs from overlapping."""

_COLUMNS = "id, name, schedule, scheduled_since, ran_at, is_running, is_failing, is_wanted"

Setback = Literal["blocked", "schedule", "webhook", "in_doubt"]
"""It could not start; its run for that cause failed; or it is not known how its run ended."""


@dataclass(frozen=True)
class Record:
    id: int
    name: str
    schedule: str | None
    scheduled_since: datetime
    ran_at: datetime | None
    is_running: bool
    is_failing: bool
    is_wanted: bool


@dataclass(frozen=True)
class Load:
    recent: int
    waiting: int


def lock(tx: Tx, name: str, now: datetime) -> Record:
    """Lock a tool's record, and make it if need be."""
    tx.run(
        """
        INSERT INTO local_tools (name, scheduled_since) SELECT %(name)s, %(now)s
        WHERE NOT EXISTS (SELECT FROM local_tools WHERE name = %(name)s) ON CONFLICT DO NOTHING
        """,
        name=name,
        now=now,
    )
    return tx.one(Record, f"SELECT {_COLUMNS} FROM local_tools WHERE name = %(name)s FOR UPDATE", name=name)


def get(tx: Tx, tool_id: int) -> Record:
    return tx.one(Record, f"SELECT {_COLUMNS} FROM local_tools WHERE id = %(id)s FOR UPDATE", id=tool_id)


def plan(tx: Tx, schedules: Mapping[str, str | None], now: datetime) -> None:
    """Note these tools' schedules. Then every tool that was ever known is looked at, and finds its own next run."""
    tx.lock(JOB_KIND)
    for name, schedule in schedules.items():
        set_schedule(tx, lock(tx, name, now), schedule, now)
    for tool_id in tx.column("SELECT id FROM local_tools ORDER BY id"):
        scheduled_jobs.plan(tx, JOB_KIND, tool_id, now)


def set_schedule(tx: Tx, record: Record, schedule: str | None, now: datetime) -> None:
    tx.run(
        """
        UPDATE local_tools SET schedule = %(schedule)s, scheduled_since = %(now)s, ran_at = NULL
        WHERE id = %(id)s AND schedule IS DISTINCT FROM %(schedule)s
        """,
        id=record.id,
        schedule=schedule,
        now=now,
    )


def mark_slots_spent(tx: Tx, record: Record, now: datetime) -> None:
    """Mark every scheduled time up to now as spent."""
    tx.run(
        "UPDATE local_tools SET ran_at = %(now)s WHERE id = %(id)s AND scheduled_since = %(since)s",
        id=record.id,
        since=record.scheduled_since,
        now=now,
    )


def begin(tx: Tx, record: Record) -> None:
    tx.run("UPDATE local_tools SET is_running = true, is_wanted = false WHERE id = %(id)s", id=record.id)


def end(tx: Tx, record: Record, setback: Setback | None = None) -> None:
    tx.run(
        """
        UPDATE local_tools SET is_running = false, is_wanted = false, is_failing = %(failed)s, setback = %(setback)s
        WHERE id = %(id)s
        """,
        id=record.id,
        failed=setback is not None,
        setback=setback,
    )


def request_rerun(tx: Tx, tool_id: int, now: datetime) -> None:
    """Have a failed scheduled run made again. One that could not start is still due, and needs only another look."""
    tx.run("UPDATE local_tools SET is_wanted = setback = 'schedule' WHERE id = %(id)s", id=tool_id)
    scheduled_jobs.plan(tx, JOB_KIND, tool_id, now)


def load(tx: Tx, record: Record, now: datetime) -> Load:
    return tx.one(
        Load,
        """
        SELECT (SELECT count(*) FROM tool_webhooks WHERE tool_id = %(id)s AND received_at > %(since)s) AS recent,
               (SELECT count(*) FROM tool_webhooks WHERE tool_id = %(id)s AND body IS NOT NULL) AS waiting
        """,
        id=record.id,
        since=now - timedelta(minutes=1),
    )


def has_seen(tx: Tx, record: Record, digest: bytes, now: datetime) -> bool:
    sql = "SELECT FROM tool_webhooks WHERE tool_id = %(id)s AND digest = %(digest)s AND unique_until > %(now)s"
    return bool(tx.run(sql, id=record.id, digest=digest, now=now))


def add_webhook(tx: Tx, record: Record, digest: bytes, body: bytes, *, now: datetime, unique_until: datetime) -> None:
    tx.run(
        """
        INSERT INTO tool_webhooks (tool_id, digest, body, received_at, unique_until)
        VALUES (%(id)s, %(digest)s, %(body)s, %(now)s, %(until)s)
        """,
        id=record.id,
        digest=digest,
        body=body,
        now=now,
        until=unique_until,
    )
    scheduled_jobs.plan(tx, JOB_KIND, record.id, now)


def take_webhook(tx: Tx, record: Record) -> bytes | None:
    """Return the body of the oldest that is waiting, and keep it no longer."""
    body: bytes | None = tx.value(
        """
        WITH oldest AS (
            SELECT id, body FROM tool_webhooks WHERE tool_id = %(id)s AND body IS NOT NULL ORDER BY id LIMIT 1
        )
        UPDATE tool_webhooks w SET body = NULL FROM oldest WHERE w.id = oldest.id RETURNING oldest.body
        """,
        id=record.id,
    )
    return body


def drop_webhooks(tx: Tx, record: Record) -> None:
    tx.run("UPDATE tool_webhooks SET body = NULL WHERE tool_id = %(id)s AND body IS NOT NULL", id=record.id)


def prune(tx: Tx, now: datetime) -> None:
    tx.run(
        "DELETE FROM tool_webhooks WHERE body IS NULL AND unique_until < %(now)s AND received_at < %(since)s",
        now=now,
        since=now - timedelta(minutes=1),
    )
