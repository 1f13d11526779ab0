"""What outside tools returned for an answer. It is kept for a day, so that a follow-up can open it."""

from collections.abc import Collection
from datetime import datetime, timedelta

from core.base.audience import Audience
from core.base.ids import ConversationId, MessageId, OutboxId, ScopeId
from core.db.database import Tx

_KEPT_FOR = timedelta(days=1)
_LONGEST = 100_000  # characters
_LISTED = "Addresses listed: "  # It opens the text, where nothing that a tool returned can stand.


def keep(tx: Tx, answer_id: OutboxId, text: str, listed: Collection[str]) -> None:
    """Keep the text, which opens with a tool's name, and the addresses that a search engine listed in it."""
    if listed:
        text = f"{_LISTED}{' '.join(listed)}\n\n{text}"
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


def listed_in(tx: Tx, audience: Audience, conversation_id: ConversationId) -> set[str]:
    """Return the addresses that searches have listed for a chat's answers."""
    lines = tx.column(
        """
        SELECT split_part(r.text, chr(10), 1) FROM tool_results r JOIN messages m ON m.id = message_id
        WHERE m.conversation_id = %(here)s AND m.scope_id = ANY(%(scopes)s) AND starts_with(r.text, %(mark)s)
        """,
        here=conversation_id,
        scopes=list(audience.readable),
        mark=_LISTED,
    )
    return {address for line in lines for address in line.removeprefix(_LISTED).split()}


def drop_all(tx: Tx, scope_ids: Collection[ScopeId]) -> None:
    sql = "DELETE FROM tool_results USING messages m WHERE m.id = message_id AND m.scope_id = ANY(%(scopes)s)"
    tx.run(sql, scopes=list(scope_ids))


def prune(tx: Tx, now: datetime) -> None:
    tx.run("DELETE FROM tool_results USING messages m WHERE m.id = message_id AND m.at < %(at)s", at=now - _KEPT_FOR)
