"""What was said. A person's message is stored on arrival, and takes its place in line when its turn ends."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from core.base.audience import Audience, Origin
from core.base.events import Attachment, Message
from core.base.ids import AccountId, ChatId, ConversationId, EventId, Item, MessageId, TopicId
from core.base.text import storable
from core.chat import sources
from core.chat.chats import Conversation
from core.db.database import Tx

VOICE_NOTE = "voice note"
_MOST_IN_A_TURN = 50


def topic_sql(conversation_id: str, event_id: str) -> str:
    """Return SQL for the topic that an event belongs to; the latest, if the event is null."""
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
class StoredMessage:
    id: MessageId
    conversation_id: ConversationId
    author_id: AccountId | None
    origin: Origin
    text: str
    at: datetime
    overheard: bool
    platform_id: str


_STORED = "m.id, m.conversation_id, m.author_id, m.origin, m.text, m.at, m.overheard"


def add_incoming(
    tx: Tx,
    conversation: Conversation,
    author_id: AccountId | None,
    message: Message,
    *,
    searchable: bool = True,
    overheard: bool = False,
    is_aside: bool = False,
) -> MessageId:
    """Store a message as it arrives.

    Without an account, its author is kept by name alone, and their words count as outside text. An aside is
    one that nobody has just written, such as a scheduled prompt.
    """
    return MessageId(
        tx.value(
            """
            INSERT INTO messages (conversation_id, scope_id, author_id, speaker, origin, text, quote, attachments,
                                  platform_id, at, searchable, overheard, is_aside)
            VALUES (%(conversation_id)s, %(scope_id)s, %(author_id)s, %(speaker)s, %(origin)s, %(text)s, %(quote)s,
                    %(attachments)s, %(platform_id)s, %(at)s, %(searchable)s, %(overheard)s, %(is_aside)s)
            RETURNING id
            """,
            conversation_id=conversation.id,
            scope_id=conversation.scope_id,
            author_id=author_id,
            speaker=None if author_id else storable(message.sender.name),
            origin="member" if author_id and not message.forwarded else "outside",
            text=storable(message.text),
            quote=storable(message.quoted.text) if message.quoted else "",
            attachments=[storable(_label(attachment)) for attachment in message.attachments],
            platform_id=message.platform_id or None,
            at=message.sent_at,
            searchable=searchable,
            overheard=overheard,
            is_aside=is_aside,
        )
    )


def _label(attachment: Attachment) -> str:
    match attachment.kind:
        case "voice":
            return VOICE_NOTE
        case "image":
            return "image"
        case "file":
            return f"file {attachment.name}"
        case _:
            return attachment.name


def is_unreadable(label: str) -> bool:
    """Return whether an attachment's label names a kind that is never read, such as a video."""
    return label not in (VOICE_NOTE, "image") and not label.startswith("file ")


def locate(tx: Tx, chat_id: ChatId, platform_id: str) -> StoredMessage | None:
    """Return the message with this id, or the reply that it is a part of.

    Of several it is the latest, as a new bot numbers them afresh.
    """
    return tx.first(
        StoredMessage,
        f"""
        SELECT {_STORED}, %(platform_id)s AS platform_id
        FROM messages m JOIN conversations v ON v.id = m.conversation_id
        WHERE v.chat_id = %(chat_id)s AND m.id IN (
            SELECT id FROM messages WHERE platform_id = %(platform_id)s
            UNION ALL
            SELECT message_id FROM outbox_parts JOIN outbox o ON o.id = outbox_id WHERE platform_id = %(platform_id)s
        )
        ORDER BY m.id DESC LIMIT 1
        """,
        chat_id=chat_id,
        platform_id=platform_id,
    )


def get(tx: Tx, audience: Audience, message_id: int) -> StoredMessage | None:
    return tx.first(
        StoredMessage,
        f"""
        SELECT {_STORED}, coalesce(m.platform_id, '') AS platform_id FROM messages m
        WHERE m.id = %(id)s AND m.scope_id = ANY(%(scopes)s)
        """,
        id=message_id,
        scopes=list(audience.readable),
    )


def last_answer(tx: Tx, conversation: Conversation) -> StoredMessage | None:
    """Return what Bethink last said here, whether a model or code wrote it.

    Of a model's answer and the confirmations that followed it, that is the longest. Outside a thread, a room's last
    answer may be in any of its threads.
    """
    return tx.first(
        StoredMessage,
        f"""
        WITH last AS (
            SELECT m.* FROM conversations v, LATERAL (
                SELECT id, conversation_id, seq FROM messages WHERE conversation_id = v.id AND seq IS NOT NULL
                AND scope_id = %(scope_id)s AND origin = 'bethink' AND NOT is_aside ORDER BY seq DESC LIMIT 1
            ) m
            WHERE v.chat_id = %(chat_id)s AND %(thread)s IN ('', v.thread) ORDER BY m.id DESC LIMIT 1
        ), same_turn AS (
            SELECT m.id, m.searchable FROM last JOIN outbox posted ON posted.message_id = last.id
            JOIN messages m ON m.conversation_id = last.conversation_id AND m.seq > last.seq - {_MOST_IN_A_TURN}
            JOIN outbox o ON o.message_id = m.id AND o.event_id = posted.event_id WHERE NOT m.is_aside
        )
        SELECT {_STORED}, coalesce((
            SELECT platform_id FROM outbox o JOIN outbox_parts ON outbox_id = o.id AND number = 1
            WHERE o.message_id = m.id ORDER BY o.id LIMIT 1
        ), '') AS platform_id
        FROM messages m WHERE m.id IN (
            SELECT id FROM last
            UNION SELECT id FROM same_turn WHERE id >= (SELECT max(id) FROM same_turn WHERE searchable)
        )
        ORDER BY length(m.text) DESC, m.id LIMIT 1
        """,
        scope_id=conversation.scope_id,
        chat_id=conversation.chat_id,
        thread=conversation.thread,
    )


def last_substantial(tx: Tx, conversation_id: ConversationId) -> StoredMessage | None:
    return tx.first(
        StoredMessage,
        f"""
        SELECT {_STORED}, '' AS platform_id FROM messages m
        WHERE conversation_id = %(id)s AND seq IS NOT NULL AND searchable ORDER BY seq DESC LIMIT 1
        """,
        id=conversation_id,
    )


def last_said(tx: Tx, conversation_id: ConversationId, most: int) -> list[MessageId]:
    """Return Bethink's own last messages, the latest first."""
    return tx.column(
        "SELECT id FROM messages WHERE conversation_id = %(id)s AND origin = 'bethink' ORDER BY seq DESC LIMIT %(n)s",
        id=conversation_id,
        n=most,
    )


def erase(tx: Tx, message_id: MessageId) -> None:
    """Delete a message, with its attachments, and the moments and passages that were made of it."""
    sources.drop(tx, Item("message", message_id))
    tx.run("DELETE FROM messages WHERE id = %(id)s", id=message_id)


def rewrite(tx: Tx, message_id: MessageId, text: str) -> None:
    tx.run(
        "UPDATE messages SET text = %(text)s, consolidation = 'waiting' WHERE id = %(id)s",
        text=storable(text),
        id=message_id,
    )


def append(tx: Tx, message_id: MessageId, text: str) -> None:
    tx.run(
        "UPDATE messages SET text = concat_ws(E'\\n', nullif(text, ''), %(text)s::text) WHERE id = %(id)s",
        text=storable(text),
        id=message_id,
    )


def assign_sequence(tx: Tx, conversation_id: ConversationId, event_id: EventId | None, message_id: MessageId) -> None:
    """Give a message the next sequence number of its conversation, and its topic."""
    tx.run(
        _NEXT_IN_LINE + "UPDATE messages SET seq = next.seq, topic_id = next.topic_id FROM next WHERE id = %(id)s",
        conversation_id=conversation_id,
        event_id=event_id,
        id=message_id,
    )


def add_outgoing(
    tx: Tx,
    conversation: Conversation,
    text: str,
    at: datetime,
    event_id: EventId | None,
    *,
    searchable: bool,
    is_tainted: bool = False,
    drawn_from: Sequence[Item] = (),
    is_aside: bool = False,
) -> MessageId:
    """Store a message of Bethink's as the next in its conversation, with what it was drawn from."""
    return MessageId(
        tx.value(
            _NEXT_IN_LINE
            + """
            , said AS (
                INSERT INTO messages (conversation_id, seq, topic_id, scope_id, origin, text, at, searchable,
                                      is_tainted, is_aside)
                SELECT %(conversation_id)s, seq, topic_id, %(scope_id)s, 'bethink', %(text)s, %(at)s, %(searchable)s,
                       %(is_tainted)s, %(is_aside)s
                FROM next RETURNING id
            ), drawn AS (
                INSERT INTO sources
                SELECT DISTINCT 'message'::item_kind, * FROM said, unnest(%(kinds)s::item_kind[], %(ids)s::bigint[])
            )
            SELECT id FROM said
            """,
            conversation_id=conversation.id,
            event_id=event_id,
            scope_id=conversation.scope_id,
            text=storable(text),
            at=at,
            searchable=searchable,
            is_tainted=is_tainted,
            is_aside=is_aside,
            kinds=[item.kind for item in drawn_from],
            ids=[item.id for item in drawn_from],
        )
    )


def has_sequence(tx: Tx, message_id: MessageId) -> bool:
    return bool(tx.run("SELECT FROM messages WHERE id = %(id)s AND seq IS NOT NULL", id=message_id))


def archive(tx: Tx, before: datetime) -> None:
    """Take old messages out of the recent history, and drop the record of their routing. Recall still finds them."""
    tx.lift_timeouts()
    tx.run(
        "UPDATE messages SET topic_id = NULL WHERE at < %(before)s AND topic_id IS NOT NULL AND import_key IS NULL",
        before=before,
    )
    tx.run("DELETE FROM decisions WHERE at < %(before)s", before=before)


def exclude_from_prompts(tx: Tx, message_ids: Sequence[MessageId]) -> None:
    """Keep messages out of every prompt. They stay stored."""
    tx.run("UPDATE messages SET searchable = false, topic_id = NULL WHERE id = ANY(%(ids)s)", ids=list(message_ids))


def conversation_if_latest(tx: Tx, topic_id: TopicId) -> ConversationId | None:
    """Return a topic's conversation, unless a /new has followed the topic."""
    sql = (
        f"SELECT conversation_id FROM topics own WHERE id = %(id)s AND id = {topic_sql('own.conversation_id', 'NULL')}"
    )
    found: ConversationId | None = tx.value(sql, id=topic_id)
    return found


def last_author(tx: Tx, conversation_id: ConversationId) -> AccountId | None:
    found: AccountId | None = tx.value(
        """
        SELECT author_id FROM messages WHERE conversation_id = %(id)s AND author_id IS NOT NULL AND seq IS NOT NULL
        ORDER BY seq DESC LIMIT 1
        """,
        id=conversation_id,
    )
    return found


def lock_texts(tx: Tx, message_ids: Sequence[MessageId]) -> dict[int, str]:
    """Return the texts of those that are still in their conversation, and keep them so until the transaction ends."""
    rows = tx.column(
        "SELECT ARRAY[id::text, text] FROM messages WHERE id = ANY(%(ids)s) AND topic_id IS NOT NULL FOR SHARE",
        ids=list(message_ids),
    )
    return {int(message_id): text for message_id, text in rows}


def quote_of(tx: Tx, audience: Audience, message_id: int) -> str:
    """Return the text that a message replied to."""
    sql = "SELECT quote FROM messages WHERE id = %(id)s AND scope_id = ANY(%(scopes)s)"
    return str(tx.value(sql, id=message_id, scopes=list(audience.readable)) or "")


def topic_began_at(tx: Tx, topic_id: TopicId) -> datetime | None:
    """Return the time of the /new that began a topic, if one did."""
    began_at: datetime | None = tx.value(
        "SELECT min(at) FROM messages JOIN topics t ON t.id = topic_id WHERE t.id = %(id)s AND first_event_id > 0",
        id=topic_id,
    )
    return began_at


def last_in(tx: Tx, conversation_id: ConversationId) -> MessageId | None:
    sql = "SELECT id FROM messages WHERE conversation_id = %(id)s AND seq IS NOT NULL ORDER BY seq DESC LIMIT 1"
    found: MessageId | None = tx.value(sql, id=conversation_id)
    return found


def latest_topic(tx: Tx, conversation_id: ConversationId) -> TopicId:
    return TopicId(tx.value(f"SELECT {topic_sql('%(id)s', 'NULL')}", id=conversation_id))
