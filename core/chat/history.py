"""Reading conversations back, for whoever may."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from core.base.audience import Audience, Origin
from core.base.ids import ConversationId, MessageId
from core.db.database import Tx


@dataclass(frozen=True)
class ConversationSummary:
    id: ConversationId
    platform: str
    thread: str
    last_at: datetime


@dataclass(frozen=True)
class HistoryMessage:
    id: MessageId
    conversation_id: ConversationId
    origin: Origin
    speaker: str
    text: str
    at: datetime


_SELECT = """
    SELECT m.id, m.conversation_id, m.origin, coalesce(m.speaker, a.name, 'Bethink') AS speaker, m.text, m.at
    FROM messages m LEFT JOIN accounts a ON a.id = m.author_id WHERE m.scope_id = ANY(%(scopes)s)
"""


def conversations(tx: Tx, audience: Audience, before: int | None, most: int) -> list[ConversationSummary]:
    return tx.all(
        ConversationSummary,
        """
        SELECT v.id, c.platform, v.thread, last.at AS last_at
        FROM conversations v JOIN chats c ON c.id = v.chat_id, LATERAL (
            SELECT at FROM messages WHERE conversation_id = v.id ORDER BY seq DESC LIMIT 1
        ) last
        WHERE c.scope_id = ANY(%(scopes)s) AND coalesce(v.id < %(before)s, true) ORDER BY v.id DESC LIMIT %(most)s
        """,
        scopes=list(audience.readable),
        before=before,
        most=most,
    )


def page(
    tx: Tx, audience: Audience, conversation_id: int, before: int | None, most: int
) -> list[HistoryMessage] | None:
    """Return a page of messages, the latest first, or None if the conversation is not theirs to read."""
    params = {"scopes": list(audience.readable), "id": conversation_id}
    theirs = """
        SELECT FROM conversations v JOIN chats c ON c.id = v.chat_id WHERE v.id = %(id)s AND scope_id = ANY(%(scopes)s)
    """
    if not tx.run(theirs, **params):
        return None
    rest = "AND m.conversation_id = %(id)s AND coalesce(m.id < %(before)s, true) ORDER BY m.id DESC LIMIT %(most)s"
    return tx.all(HistoryMessage, f"{_SELECT} {rest}", **params, before=before, most=most)


def get_many(tx: Tx, audience: Audience, ids: Collection[int]) -> list[HistoryMessage]:
    sql = f"{_SELECT} AND m.id = ANY(%(ids)s) ORDER BY m.id"
    return tx.all(HistoryMessage, sql, scopes=list(audience.readable), ids=list(ids))
