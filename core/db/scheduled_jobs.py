"""Slow work, planned in the database for the background queue. One row stands for a kind and a subject."""

from dataclasses import dataclass
from datetime import datetime

from core.base.ids import ChatId
from core.db.database import Tx


@dataclass(frozen=True)
class ScheduledJob:
    kind: str
    subject: int
    due_at: datetime
    failures: int


class RunAgain(Exception):
    """What the job was working from has changed. It starts afresh at once, and this counts as no failure."""


_MOST_CLAIMED = 4
_THIS_JOB = "kind = %(kind)s AND subject = %(subject)s"


def lease_name(kind: str, subject: int) -> str:
    return f"errand:{kind}:{subject}"


def plan(
    tx: Tx, kind: str, subject: int, due_at: datetime, chat_id: ChatId | None = None, *, sooner: bool = False
) -> None:
    """Schedule a job. If it is planned already, move it or, with `sooner`, only bring it forward.

    One that is running is always moved, if only by a microsecond, so that it runs again and sees what has changed.
    """
    tx.run(
        """
        INSERT INTO errands (kind, subject, chat_id, due_at) VALUES (%(kind)s, %(subject)s, %(chat_id)s, %(due_at)s)
        ON CONFLICT (kind, subject) DO UPDATE SET chat_id = coalesce(excluded.chat_id, errands.chat_id), due_at = CASE
            WHEN %(sooner)s THEN least(excluded.due_at, errands.due_at + '1 microsecond') ELSE excluded.due_at
        END
        WHERE NOT %(sooner)s OR excluded.due_at < errands.due_at OR errands.woken_until IS NOT NULL
        """,
        kind=kind,
        subject=subject,
        chat_id=chat_id,
        due_at=due_at,
        sooner=sooner,
    )


def run_now(tx: Tx, kind: str, subject: int, now: datetime) -> None:
    """Make a waiting job due now. One that is due or running already is left as it is."""
    sql = f"UPDATE errands SET due_at = %(now)s WHERE {_THIS_JOB} AND due_at > %(now)s"
    tx.run(sql, kind=kind, subject=subject, now=now)


def claim_due(tx: Tx, now: datetime, lost_at: datetime, only: ChatId | None) -> list[ScheduledJob]:
    """Mark due jobs as handed out. Each chat or API user has only a few of a kind out, so people take turns."""
    return tx.all(
        ScheduledJob,
        """
        WITH due AS (
            SELECT kind, subject, row_number() OVER (
                PARTITION BY kind, chat_id, s.account_id ORDER BY coalesce(woken_until <= %(now)s, true), due_at
            ) AS place
            FROM errands e LEFT JOIN spaces s ON s.scope_id = e.subject AND e.chat_id IS NULL
            WHERE due_at <= %(now)s AND (%(only)s::bigint IS NULL OR chat_id = %(only)s)
        )
        UPDATE errands SET woken_until = %(lost_at)s, woken_at = coalesce(woken_at, %(now)s)
        WHERE (kind, subject) IN (
            SELECT kind, subject FROM errands
            WHERE due_at <= %(now)s AND coalesce(woken_until <= %(now)s, true)
            AND (kind, subject) IN (SELECT kind, subject FROM due WHERE place <= %(most)s)
            ORDER BY due_at LIMIT 100 FOR UPDATE SKIP LOCKED
        )
        RETURNING kind, subject, due_at, failures
        """,
        now=now,
        lost_at=lost_at,
        only=only,
        most=_MOST_CLAIMED,
    )


def find_due(tx: Tx, kind: str, subject: int, now: datetime) -> ScheduledJob | None:
    return tx.first(
        ScheduledJob,
        f"SELECT kind, subject, due_at, failures FROM errands WHERE {_THIS_JOB} AND due_at <= %(now)s",
        kind=kind,
        subject=subject,
        now=now,
    )


def end(tx: Tx, job: ScheduledJob, again_at: datetime | None, *, failed: bool = False) -> None:
    """Finish a run: remove the job, or plan it for `again_at`. A plan that was made while it ran stands."""
    params = {"kind": job.kind, "subject": job.subject, "due_at": job.due_at}
    if again_at is None:
        tx.run(f"DELETE FROM errands WHERE {_THIS_JOB} AND due_at = %(due_at)s", **params)
    tx.run(
        f"""
        UPDATE errands SET woken_until = NULL, woken_at = NULL, failures = %(failures)s,
                           due_at = CASE WHEN due_at = %(due_at)s THEN %(again_at)s ELSE due_at END
        WHERE {_THIS_JOB}
        """,
        **params,
        again_at=again_at,
        failures=job.failures + 1 if failed else 0,
    )
