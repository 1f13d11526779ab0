"""What was said. A person's message is stored on arrival, and takes its place in line when its turn ends."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from core.database import Tx
from core.delivery.chats import Conversation
from core.events import Message
from core.ids import AccountId, ConversationId, EventId, MessageId
from core.text import storable


def topic_sql(conversation_id: str, event_id: str) -> str:
    """SQL for the topic that an event belongs to; the latest, if the event is null."""
    return f"""(
        SELECT t.id FROM topics t
        WHERE t.conversation_id = {conversation_id} AND t.first_event_id <= coalesce({event_id}, t.first_event_id)
        ORDER BY t.first_event_id DESC LIMIT 1
    )"""


_NEXT_IN_LINE = f"""
    WITH next AS (
        UPDATE conversations SET last_seq = last_seq + 1 WHERE id = %(conversation_id)s
        RETURNING last_seq AS seq, {topic_sql("%(conversation_id)s", "%(event_id)s")} AS topic_id
    )
"""


@dataclass(frozen=True)
class Original:
    id: MessageId
    text: str
    at: datetime


def hear(tx: Tx, conversation: Conversation, author_id: AccountId, message: Message, searchable: bool) -> MessageId:
    return MessageId(
        tx.value(
            """
            INSERT INTO messages
                (conversation_id, scope_id, author_id, origin, text, quote, attachments, platform_id, at, searchable)
            VALUES (%(conversation_id)s, %(scope_id)s, %(author_id)s, %(origin)s, %(text)s, %(quote)s,
                    %(attachments)s, %(platform_id)s, %(at)s, %(searchable)s)
            RETURNING id
            """,
            conversation_id=conversation.id,
            scope_id=conversation.scope_id,
            author_id=author_id,
            origin="outside" if message.forwarded else "member",
            text=storable(message.text),
            quote=storable(message.quote),
            attachments=list(message.attachments),
            platform_id=message.platform_id,
            at=message.sent_at,
            searchable=searchable,
        )
    )


def original(tx: Tx, conversation_id: ConversationId, author_id: AccountId, platform_id: str) -> Original | None:
    """The author's stored message with this id. The latest, because a new bot numbers them afresh."""
    return tx.first(
        Original,
        """
        SELECT id, text, at FROM messages
        WHERE conversation_id = %(conversation_id)s AND platform_id = %(platform_id)s AND author_id = %(author_id)s
        ORDER BY id DESC LIMIT 1
        """,
        conversation_id=conversation_id,
        platform_id=platform_id,
        author_id=author_id,
    )


def rewrite(tx: Tx, message_id: MessageId, text: str) -> None:
    tx.run("UPDATE messages SET text = %(text)s WHERE id = %(id)s", text=storable(text), id=message_id)


def place(tx: Tx, conversation_id: ConversationId, event_id: EventId, message_id: MessageId) -> None:
    tx.run(
        _NEXT_IN_LINE + "UPDATE messages SET seq = next.seq, topic_id = next.topic_id FROM next WHERE id = %(id)s",
        conversation_id=conversation_id,
        event_id=event_id,
        id=message_id,
    )


def say(
    tx: Tx, conversation: Conversation, text: str, at: datetime, event_id: EventId | None, searchable: bool
) -> MessageId:
    return MessageId(
        tx.value(
            _NEXT_IN_LINE
            + """
            INSERT INTO messages (conversation_id, seq, topic_id, scope_id, origin, text, at, searchable)
            SELECT %(conversation_id)s, seq, topic_id, %(scope_id)s, 'bethink', %(text)s, %(at)s, %(searchable)s
            FROM next RETURNING id
            """,
            conversation_id=conversation.id,
            event_id=event_id,
            scope_id=conversation.scope_id,
            text=storable(text),
            at=at,
            searchable=searchable,
        )
    )


def is_placed(tx: Tx, message_id: MessageId) -> bool:
    return bool(tx.run("SELECT FROM messages WHERE id = %(id)s AND seq IS NOT NULL", id=message_id))


def strike(tx: Tx, message_ids: Sequence[MessageId]) -> None:
    """Keeps messages out of every prompt. They stay stored."""
    tx.run("UPDATE messages SET searchable = false, topic_id = NULL WHERE id = ANY(%(ids)s)", ids=list(message_ids))
