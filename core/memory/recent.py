"""Reads the present conversation: the messages since the last /new, and their summaries."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta

from core.base.audience import Audience, Origin
from core.base.ids import ConversationId, MessageId, TopicId
from core.chat import chats
from core.chat.chats import Conversation
from core.db.database import Tx
from core.llm.tokens import estimate_text
from core.memory import summaries
from core.memory.summaries import Summary

SILENCE = timedelta(hours=4)
"""After so long without a word from any person, a conversation has ended."""

_LAST_SEQ = 2**62
_BYTES_PER_TOKEN = 6  # More than any text has, so that enough is read.
_BYTES_AROUND = 40  # what a message costs besides its text
_COLUMNS = """
    m.id, m.topic_id, m.seq, m.origin::text,
    coalesce((SELECT name FROM accounts WHERE id = author_id), speaker) AS author,
    m.speaker IS NOT NULL AS is_bystander, m.text, m.quote, m.attachments, m.at,
    m.origin = 'outside' OR m.is_tainted OR (m.origin = 'bethink' AND m.import_key IS NOT NULL) AS is_outside,
    m.origin <> 'bethink' AND NOT m.is_aside AS is_by_person
"""
_IN_RANGE = """
    m.topic_id = %(topic_id)s AND m.seq BETWEEN %(first)s AND %(last)s AND m.scope_id = ANY(%(scopes)s)
"""


@dataclass(slots=True)  # A turn makes hundreds, and a frozen one takes four times as long to make.
class RecentMessage:
    id: MessageId
    topic_id: TopicId
    seq: int
    origin: Origin
    author: str | None
    is_bystander: bool
    text: str
    quote: str
    attachments: list[str]
    at: datetime
    is_outside: bool
    """It is outside text, or was written with some in view."""
    is_by_person: bool
    """Somebody wrote it just then, which a scheduled prompt was not."""
    tokens: int = field(init=False)

    def __post_init__(self) -> None:
        self.tokens = estimate_text(self.text + self.quote)


@dataclass(frozen=True)
class History:
    topic_id: TopicId
    summaries: list[Summary]
    messages: list[RecentMessage]
    """Those after the summary that is in use, oldest first. If they are very many, only the latest."""
    is_partial: bool = False
    """There were more messages than were read."""
    parent: "History | None" = None
    """For a thread, what had been said outside it when it began."""


@dataclass(frozen=True)
class Position:
    topic_id: TopicId | None
    seq: int | None


def read(tx: Tx, audience: Audience, topic_id: TopicId, tokens: int, *, last_seq: int | None = None) -> History:
    """Return a topic's history up to `last_seq`. If it has more than `tokens` of messages, so has the result."""
    last_seq = _LAST_SEQ if last_seq is None else last_seq
    written = [each for each in summaries.of_topic(tx, audience, topic_id) if each.last_seq < last_seq]
    in_use = max((each.last_seq for each in written if not each.is_early), default=0)
    messages = latest(tx, audience, topic_id, range(in_use + 1, last_seq + 1), tokens)
    may_be_partial = messages and (len(messages) + sum(message.tokens for message in messages)) * 10 > tokens
    skipped = range(in_use + 1, messages[0].seq) if may_be_partial else None
    return History(topic_id, written, messages, bool(skipped and latest(tx, audience, topic_id, skipped, tokens=1)))


def read_with_parent(
    tx: Tx,
    audience: Audience,
    conversation: Conversation,
    topic_id: TopicId,
    tokens: int,
    *,
    last_seq: int | None = None,
) -> History:
    """Return a topic's history. That of a thread goes on from what was kept from outside it."""
    history = read(tx, audience, topic_id, tokens, last_seq=last_seq)
    is_heard = conversation.listening or not conversation.is_room
    if not (conversation.thread and is_heard):
        return history
    root = chats.root_at(tx, conversation.platform, conversation.address)
    start = _start_of_thread(tx, root.id, topic_id) if root and root.chat_id == conversation.chat_id else None
    if not (start and start.topic_id):
        return history
    return replace(history, parent=read(tx, audience, start.topic_id, tokens, last_seq=start.seq))


def _start_of_thread(tx: Tx, root_id: ConversationId, topic_id: TopicId) -> Position | None:
    """Return the last message outside a thread from before its first. After a /new in the thread there is none."""
    return tx.first(
        Position,
        f"""
        SELECT topic_id, seq FROM messages WHERE conversation_id = %(root_id)s AND seq IS NOT NULL
        AND id < (SELECT coalesce(min(id), {_LAST_SEQ}) FROM messages WHERE topic_id = %(topic_id)s)
        AND (SELECT first_event_id FROM topics WHERE id = %(topic_id)s) = 0
        ORDER BY seq DESC LIMIT 1
        """,
        root_id=root_id,
        topic_id=topic_id,
    )


def position_of(tx: Tx, message_id: MessageId) -> Position:
    """Return a message's place in its conversation, which is empty if it has none."""
    found = tx.first(Position, "SELECT topic_id, seq FROM messages WHERE id = %(id)s", id=message_id)
    return found or Position(None, None)


def latest(tx: Tx, audience: Audience, topic_id: TopicId, seqs: range, tokens: int) -> list[RecentMessage]:
    """Return the newest messages in a range, oldest first: all of them, or more than `tokens` hold."""
    room = tokens * _BYTES_PER_TOKEN
    return tx.all_by_position(
        RecentMessage,
        f"""
        SELECT {_COLUMNS} FROM (
            SELECT id, topic_id, seq, origin, author_id, speaker, text, quote, attachments, at, is_tainted, import_key,
                   is_aside,
                   sum(octet_length(text) + {_BYTES_AROUND}) OVER (ORDER BY seq DESC ROWS UNBOUNDED PRECEDING)
                   - octet_length(text) AS newer
            FROM messages m WHERE {_IN_RANGE} ORDER BY seq DESC LIMIT %(most)s
        ) m WHERE newer <= %(room)s ORDER BY seq
        """,
        topic_id=topic_id,
        first=seqs.start,
        last=seqs.stop - 1,
        scopes=list(audience.readable),
        room=room,
        most=room // _BYTES_AROUND + 2,
    )


def last_message(tx: Tx, audience: Audience, conversation: Conversation, topic_id: TopicId) -> RecentMessage | None:
    """Return what was last said in the present conversation."""
    messages = latest(tx, audience, topic_id, range(_LAST_SEQ), tokens=10)
    if not messages and conversation.thread:
        parent = read_with_parent(tx, audience, conversation, topic_id, tokens=10).parent
        messages = parent.messages if parent else []
    return messages[-1] if messages else None


@dataclass(frozen=True)
class Silence:
    before: int
    """The `seq` of the last that a person said before it."""
    ended_at: datetime


def last_silence(messages: Sequence[RecentMessage], now: datetime) -> Silence | None:
    """Return the latest silence among the messages, or between them and `now`."""
    later = now
    for message in reversed(messages):
        if message.is_by_person:
            if later - message.at >= SILENCE:
                return Silence(message.seq, later)
            later = message.at
    return None
