"""The latest messages of a conversation, as many as a budget allows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from core.base.audience import Audience, Origin
from core.base.ids import ConversationId, EventId, MessageId
from core.base.text import clip
from core.config.tuning import MemoryTuning
from core.db.database import Tx

_OVERHEAD = 35  # Characters that each message costs in a prompt's JSON.
_MOST = 100
_OFF_TOPIC_HISTORY = 1500  # characters of what came before the current topic
_LAST_EXCHANGE = 12_000  # characters
_HISTORY_STEP = 6  # The window moves this many messages at once, so prompt caches keep matching.


@dataclass(frozen=True)
class RecentMessage:
    id: MessageId
    seq: int
    origin: Origin
    author: str | None
    is_bystander: bool
    text: str
    quote: str
    attachments: list[str]
    at: datetime
    is_on_topic: bool


def latest(tx: Tx, audience: Audience, conversation_id: ConversationId, event_id: EventId) -> list[RecentMessage]:
    """Return the messages back to the last /new before the event, oldest first."""
    return tx.all(
        RecentMessage,
        f"""
        WITH bounds AS (
            SELECT max(first_event_id) FILTER (WHERE NOT is_detected) AS fresh, max(first_event_id) AS current
            FROM topics WHERE conversation_id = %(conversation_id)s AND first_event_id <= %(event_id)s
        )
        SELECT m.id, m.seq, m.origin, coalesce(a.name, m.speaker) AS author, m.speaker IS NOT NULL AS is_bystander,
               left(m.text, %(longest)s) AS text, m.quote, m.attachments, m.at,
               t.first_event_id = current AS is_on_topic
        FROM bounds, (
            SELECT * FROM messages WHERE conversation_id = %(conversation_id)s AND seq IS NOT NULL
            ORDER BY seq DESC LIMIT {_MOST}
        ) m JOIN topics t ON t.id = m.topic_id LEFT JOIN accounts a ON a.id = m.author_id
        WHERE t.first_event_id BETWEEN fresh AND current AND m.scope_id = ANY(%(scopes)s)
        ORDER BY m.seq
        """,
        conversation_id=conversation_id,
        event_id=event_id,
        scopes=list(audience.readable),
        longest=_LAST_EXCHANGE,
    )


def window(messages: Sequence[RecentMessage], tuning: MemoryTuning, *, follows_up: bool) -> list[RecentMessage]:
    """Return the last exchange, whatever the budget, and before it whatever fits. Earlier topics get less room."""
    budget = tuning.history_follow_up if follows_up else tuning.history
    last = list(messages[-2:])
    if sum(len(said.text) for said in last) > _LAST_EXCHANGE:
        last = [replace(said, text=clip(said.text, _LAST_EXCHANGE // 2)) for said in last]
    spent = sum(_cost(said) for said in last)
    earlier: list[RecentMessage] = []
    for said in reversed(messages[:-2]):
        said = replace(said, text=clip(said.text, budget // 3))
        spent += _cost(said)
        if spent > (budget if said.is_on_topic or follows_up else _OFF_TOPIC_HISTORY):
            return _aligned_to_step(earlier, _HISTORY_STEP) + last
        earlier.insert(0, said)
    return earlier + last


def _cost(said: RecentMessage) -> int:
    return len(said.text) + len(said.quote) + _OVERHEAD


def _aligned_to_step(messages: list[RecentMessage], step: int) -> list[RecentMessage]:
    """Start the window where the last few turns' started too, unless that would cost most of it."""
    skip = -(messages[0].seq - 1) % step if messages else 0
    return messages[skip:] if skip * 2 <= len(messages) else messages
