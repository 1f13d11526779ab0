"""The files that were sent in chats. Each is kept only as its passages, so that forgetting reaches all of it."""

from dataclasses import dataclass, replace

from core.base.audience import Audience
from core.base.ids import ChatId, ConversationId, MessageId
from core.chat.files import documents
from core.db.database import Tx
from core.memory import index
from core.memory.index import Memory

OUTLINE = -1
"""The place of the passage that describes a file's tables."""


@dataclass(frozen=True)
class SentFile:
    message_id: MessageId
    name: str
    is_here: bool
    """It was sent in the conversation that is asking."""
    has_outline: bool
    """It was read as a table."""


def add(tx: Tx, whole: Memory, outline: str, chat_id: ChatId) -> None:
    """Keep a file's text. A table's comes after its outline, and its passages are numbered, as few get a vector."""
    parts = documents.passages(whole.text, documents.passage_length(whole.text))
    if outline:
        passages = [replace(whole, text=part, place=place) for place, part in enumerate([outline, *parts], OUTLINE)]
    else:
        passages = [replace(whole, text=part) for part in parts]
    index.add(tx, passages, chat_id, whole.at)


def latest(tx: Tx, audience: Audience, here: ConversationId) -> list[SentFile]:
    """Return the files that a chat may read, the newest first."""
    return tx.all(
        SentFile,
        f"""
        SELECT p.message_id, p.title AS name, m.conversation_id = %(here)s AS is_here,
            bool_or(p.place IS NOT DISTINCT FROM {OUTLINE}) AS has_outline
        FROM memories p JOIN messages m ON m.id = p.message_id
        WHERE p.kind = 'passage' AND p.scope_id = ANY(%(scopes)s)
        GROUP BY 1, 2, 3 ORDER BY max(p.id) DESC
        """,
        scopes=list(audience.readable),
        here=here,
    )


def text_of(tx: Tx, audience: Audience, file: SentFile) -> str:
    passages = tx.column(
        f"""
        SELECT text FROM memories
        WHERE message_id = %(id)s AND title = %(name)s AND kind = 'passage' AND scope_id = ANY(%(scopes)s)
        AND place IS DISTINCT FROM {OUTLINE} ORDER BY id
        """,
        id=file.message_id,
        name=file.name,
        scopes=list(audience.readable),
    )
    return "".join(passages)
