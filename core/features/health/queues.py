"""Work that is waiting: for a worker, or for a gateway."""

from dataclasses import dataclass
from datetime import datetime

from core.db.database import Tx


@dataclass(frozen=True)
class Queue:
    name: str
    waiting: int
    seconds: float
    """How long the oldest has waited."""


def waiting_for_worker(tx: Tx, now: datetime) -> list[Queue]:
    """Count by lane the conversations whose next event is due and in nobody's hands.

    Such jobs are counted as `background`.
    """
    return tx.all(
        Queue,
        """
        WITH heads AS (
            SELECT DISTINCT ON (conversation_id, lane)
                   id, conversation_id, lane, greatest(received_at, reopened_at, not_before) AS since
            FROM inbox WHERE NOT finished AND (state <> 'parked' OR not_before <= %(now)s)
            ORDER BY conversation_id, lane, id
        ), due AS (
            SELECT lane::text AS name, lane || ':' || conversation_id AS lease, since FROM heads
            WHERE since <= %(now)s
            AND NOT EXISTS (SELECT FROM attachments WHERE event_id = heads.id AND state = 'wanted')
            UNION ALL
            SELECT 'background', 'errand:' || kind || ':' || subject, greatest(woken_at, due_at) FROM errands
            WHERE due_at <= %(now)s AND woken_at IS NOT NULL
        )
        SELECT queue.name, count(since) AS waiting,
               greatest(extract(epoch FROM %(now)s - min(since)), 0)::float AS seconds
        FROM unnest(enum_range(NULL::lane)::text[] || 'background'::text) AS queue (name)
        LEFT JOIN due ON due.name = queue.name
        AND NOT EXISTS (SELECT FROM leases WHERE leases.name = due.lease AND expires_at > clock_timestamp())
        GROUP BY queue.name ORDER BY queue.name
        """,
        now=now,
    )


def unsent(tx: Tx, now: datetime) -> list[Queue]:
    """Count the unsent replies by platform. What waits for a closed terminal is not stuck."""
    return tx.all(
        Queue,
        """
        SELECT c.platform AS name, count(*) AS waiting,
               greatest(extract(epoch FROM %(now)s - min(o.created_at)), 0)::float AS seconds
        FROM outbox o JOIN conversations v ON v.id = o.conversation_id JOIN chats c ON c.id = v.chat_id
        WHERE o.state = 'pending' AND c.platform <> 'terminal' GROUP BY 1 ORDER BY 1
        """,
        now=now,
    )


def parked(tx: Tx) -> int:
    """Count the events that wait for the model to come back."""
    return int(tx.value("SELECT count(*) FROM inbox WHERE NOT finished AND state = 'parked'"))
