"""The latest messages of a topic, as many as a budget allows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from core.audience import Audience, Origin
from core.database import Tx
from core.ids import ChatId, MessageId, TopicId
from core.text import clip
from core.tuning import MemoryTuning

_OVERHEAD = 35  # Characters that each message costs in a prompt's JSON.
_MOST = 200


@dataclass(frozen=True)
class Said:
    id: MessageId
    seq: int
    origin: Origin
    author: str | None
    is_bystander: bool
    text: str
    quote: str
    attachments: list[str]


def latest(tx: Tx, audience: Audience, topic_id: TopicId, tuning: MemoryTuning) -> list[Said]:
    """Oldest first."""
    return tx.all(
        Said,
        f"""
        SELECT m.id, m.seq, m.origin, coalesce(a.name, m.speaker) AS author, m.speaker IS NOT NULL AS is_bystander,
               left(m.text, %(longest)s) AS text, m.quote, m.attachments
        FROM messages m LEFT JOIN accounts a ON a.id = m.author_id
        WHERE m.topic_id = %(topic_id)s AND m.scope_id = ANY(%(scopes)s)
        ORDER BY m.seq DESC LIMIT {_MOST}
        """,
        topic_id=topic_id,
        scopes=list(audience.readable),
        longest=tuning.last_exchange,
    )[::-1]


def latest_in_room(tx: Tx, audience: Audience, chat_id: ChatId, tuning: MemoryTuning) -> list[Said]:
    """What was said outside a room's threads, for a thread that has only just begun."""
    topic_id = tx.value(
        """
        SELECT max(t.id) FROM topics t JOIN conversations v ON v.id = t.conversation_id
        WHERE v.chat_id = %(chat_id)s AND v.thread = ''
        """,
        chat_id=chat_id,
    )
    return latest(tx, audience, topic_id, tuning)


def window(messages: Sequence[Said], budget: int, tuning: MemoryTuning) -> list[Said]:
    """The last exchange, whatever the budget, and before it whatever fits."""
    last = list(messages[-2:])
    if sum(len(said.text) for said in last) > tuning.last_exchange:
        last = [replace(said, text=clip(said.text, tuning.last_exchange // 2)) for said in last]
    left = budget - sum(_cost(said) for said in last)
    earlier: list[Said] = []
    for said in reversed(messages[:-2]):
        said = replace(said, text=clip(said.text, budget // 3))
        left -= _cost(said)
        if left < 0:
            return _on_a_step(earlier, tuning.history_step) + last
        earlier.insert(0, said)
    return earlier + last


def _cost(said: Said) -> int:
    return len(said.text) + len(said.quote) + _OVERHEAD


def _on_a_step(messages: list[Said], step: int) -> list[Said]:
    """Starts where the last few turns' windows started too, unless that would cost most of it."""
    skip = -(messages[0].seq - 1) % step if messages else 0
    return messages[skip:] if skip * 2 <= len(messages) else messages
