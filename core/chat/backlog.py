"""Counts of work that is stuck or was given up."""

from dataclasses import dataclass
from datetime import datetime

from core.db.database import Tx


@dataclass(frozen=True)
class Backlog:
    unanswered: int
    parked: int
    set_aside: int
    unsent: int
    undeliverable: int


def backlog(tx: Tx, *, overdue: datetime, since: datetime) -> Backlog:
    """Count the events and replies that are stuck or were given up. What waits for a closed terminal is not stuck."""
    return tx.one(
        Backlog,
        """
        SELECT * FROM (
            SELECT count(*) FILTER (WHERE state IN ('pending', 'thinking') AND received_at < %(overdue)s) AS unanswered,
                   count(*) FILTER (WHERE state = 'parked') AS parked,
                   count(*) FILTER (WHERE state = 'set_aside' AND received_at > %(since)s) AS set_aside
            FROM inbox
        ) incoming, (
            SELECT count(*) FILTER (WHERE state = 'pending' AND created_at < %(overdue)s) AS unsent,
                   count(*) FILTER (WHERE state = 'undeliverable' AND created_at > %(since)s) AS undeliverable
            FROM outbox o JOIN conversations v ON v.id = o.conversation_id JOIN chats c ON c.id = v.chat_id
            WHERE c.platform <> 'terminal'
        ) outgoing
        """,
        overdue=overdue,
        since=since,
    )
