"""The moments that an audience may see. They never decay."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from core.base.audience import Audience, Origin
from core.base.ids import AccountId, ChatId, ConversationId, Item, MessageId, MomentId, OutboxId, ScopeId
from core.base.text import clip, strip_markdown
from core.chat import sources
from core.chat.chats import Conversation
from core.chat.transcript import StoredMessage
from core.db.database import Tx
from core.llm.embedder import Embedder
from core.memory import index
from core.memory.index import Memory

_COLUMNS = """
    id, scope_id, author_id, origin, conversation_id, message_id, text, title, summary, link,
    said_at, pinned_at, gathered, sealed, card_id
"""
LONGEST_TITLE = 60
PIN_SALIENCE = 0.25


@dataclass(frozen=True)
class Moment:
    id: MomentId
    scope_id: ScopeId
    author_id: AccountId
    origin: Origin
    conversation_id: ConversationId
    message_id: MessageId
    text: str
    title: str
    summary: str
    link: str
    said_at: datetime
    pinned_at: datetime
    gathered: int
    sealed: bool
    card_id: OutboxId | None


def _title_from(text: str) -> str:
    first = next((line for line in strip_markdown(text).splitlines() if line.strip()), "")
    return clip(re.split(r"(?<=\w{3})[.!] |[。！]", first.strip())[0].rstrip(".:"), LONGEST_TITLE) or "Moment"


def get(tx: Tx, moment_id: int) -> Moment | None:
    """Lock a moment, for work that answers to nobody's audience because it stays in the moment's own chat."""
    return tx.first(Moment, f"SELECT {_COLUMNS} FROM moments WHERE id = %(id)s FOR UPDATE", id=moment_id)


def put_in_index(tx: Tx, moment: Moment, chat_id: ChatId, now: datetime, embedder: Embedder) -> None:
    index.remove(tx, "moment", moment.message_id)
    title = f"{moment.title}. {moment.summary}".strip()
    memory = Memory(
        "moment",
        moment.scope_id,
        moment.author_id,
        moment.origin,
        moment.message_id,
        title,
        moment.text,
        moment.said_at,
    )
    index.add(tx, [memory], chat_id, now, embedder)


def remove(tx: Tx, moment: Moment) -> None:
    index.remove(tx, "moment", moment.message_id)
    sources.drop(tx, Item("moment", moment.id))
    tx.run("DELETE FROM moments WHERE id = %(id)s", id=moment.id)
    # A message that was stored only to be pinned goes with its moment.
    tx.run("DELETE FROM messages WHERE id = %(id)s AND overheard AND NOT searchable", id=moment.message_id)


def unpin(tx: Tx, chat_id: ChatId, mark: str) -> Moment | None:
    """Take one pin back. If it was the last, remove the moment and return it."""
    names = {"chat_id": chat_id, "mark": mark}
    moment_id = tx.value(
        "DELETE FROM pins WHERE chat_id = %(chat_id)s AND mark = %(mark)s RETURNING moment_id", **names
    )
    moment = get(tx, moment_id) if moment_id else None
    if moment is None or tx.run("SELECT FROM pins WHERE moment_id = %(id)s", id=moment.id):
        return None
    remove(tx, moment)
    return moment


def of_message(tx: Tx, message_id: MessageId) -> Moment | None:
    return tx.first(Moment, f"SELECT {_COLUMNS} FROM moments WHERE message_id = %(id)s", id=message_id)


@dataclass(frozen=True)
class Moments:
    tx: Tx
    audience: Audience

    def add(self, conversation: Conversation, message: StoredMessage, author_id: AccountId, now: datetime) -> Moment:
        moment = self.tx.one(
            Moment,
            f"""
            INSERT INTO moments (scope_id, author_id, origin, conversation_id, message_id, text, title, link,
                                 said_at, pinned_at)
            VALUES (%(scope_id)s, %(author_id)s, %(origin)s, %(conversation_id)s, %(message_id)s, %(text)s,
                    %(title)s, %(link)s, %(said_at)s, %(now)s)
            RETURNING {_COLUMNS}
            """,
            scope_id=self.audience.own,
            author_id=author_id,
            origin=message.origin,
            conversation_id=conversation.id,
            message_id=message.id,
            text=message.text,
            title=_title_from(message.text),
            link=conversation.link_to(message.platform_id),
            said_at=message.at,
            now=now,
        )
        sources.record(self.tx, Item("moment", moment.id), [Item("message", message.id)])
        return moment

    def pin(self, moment: Moment, chat_id: ChatId, mark: str, account_id: AccountId) -> None:
        self.tx.run(
            "INSERT INTO pins VALUES (%(chat_id)s, %(mark)s, %(id)s, %(account_id)s) ON CONFLICT DO NOTHING",
            chat_id=chat_id,
            mark=mark,
            id=moment.id,
            account_id=account_id,
        )

    def set_card(self, moment: Moment, card_id: OutboxId) -> None:
        self.tx.run("UPDATE moments SET card_id = %(card_id)s WHERE id = %(id)s", card_id=card_id, id=moment.id)

    def pinners(self, moment: Moment) -> list[AccountId]:
        return self.tx.column("SELECT account_id FROM pins WHERE moment_id = %(id)s", id=moment.id)

    def _select(self, rest: str, **params: object) -> list[Moment]:
        sql = f"SELECT {_COLUMNS} FROM moments WHERE scope_id = ANY(%(scopes)s) {rest}"
        return self.tx.all(Moment, sql, scopes=list(self.audience.readable), **params)

    def get(self, moment_id: int) -> Moment | None:
        return next(iter(self._select("AND id = %(id)s", id=moment_id)), None)

    def latest(self) -> list[Moment]:
        return self._select("ORDER BY pinned_at DESC, id DESC")

    def of_messages(self, message_ids: Sequence[MessageId]) -> list[Moment]:
        """Return these messages' moments, in the order given."""
        order = "ORDER BY array_position(%(ids)s::bigint[], message_id)"
        return self._select(f"AND message_id = ANY(%(ids)s) {order}", ids=list(message_ids))
