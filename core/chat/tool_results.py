"""What outside tools returned for an answer. It is kept for a day, so that a follow-up can open it."""

from collections.abc import Collection
from datetime import datetime, timedelta

from core.base.audience import Audience
from core.base.ids import MessageId, OutboxId, ScopeId
from core.db.database import Tx

_KEPT_FOR = timedelta(days=1)
_LONGEST = 100_000  # characters


def keep(tx: Tx, answer_id: OutboxId, text: str) -> None:
    sql = "INSERT INTO tool_results SELECT message_id, %(text)s FROM outbox WHERE id = %(id)s"
    tx.run(sql, id=answer_id, text=text[:_LONGEST])


def held_for(tx: Tx, message_ids: Collection[MessageId]) -> list[MessageId]:
    """Return those of these answers that have results."""
    return tx.column("SELECT message_id FROM tool_results WHERE message_id = ANY(%(ids)s)", ids=list(message_ids))


def read(tx: Tx, audience: Audience, message_id: int) -> str:
    text: str | None = tx.value(
        """
        SELECT r.text FROM tool_results r JOIN messages m ON m.id = message_id
        WHERE m.id = %(id)s AND m.scope_id = ANY(%(scopes)s)
        """,
        id=message_id,
        scopes=list(audience.readable),
    )
    return text or ""


def drop_all(tx: Tx, scope_ids: Collection[ScopeId]) -> None:
    sql = "DELETE FROM tool_results USING messages m WHERE m.id = message_id AND m.scope_id = ANY(%(scopes)s)"
    tx.run(sql, scopes=list(scope_ids))


def prune(tx: Tx, now: datetime) -> None:
    tx.run("DELETE FROM tool_results USING messages m WHERE m.id = message_id AND m.at < %(at)s", at=now - _KEPT_FOR)
