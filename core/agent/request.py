"""What a command, a button or a tool is given to work with."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import TYPE_CHECKING
from zoneinfo import ZoneInfo

from core.base.audience import Audience
from core.base.ids import Item, ItemKind, OutboxId
from core.base.replies import Reply
from core.base.signals import Signals
from core.chat import languages, outbox, sources, transcript
from core.chat.chats import Conversation
from core.chat.inbox import InboxEvent
from core.config.settings import Settings
from core.db.database import Tx
from core.llm.embedder import Embedder
from core.memory.search import MemorySearch
from core.people.accounts import Account

if TYPE_CHECKING:
    from core.agent.tools import Tool
    from core.feature import Features

_RECENT_MESSAGES = 20  # Bethink's messages


class Refused(Exception):
    """A request that cannot be met. It says why, in Markdown, and whatever it had begun is undone."""


@dataclass(frozen=True)
class Request:
    tx: Tx
    """Holds the conversation's lease. What is done in it commits with the record of having done it."""
    settings: Settings
    signals: Signals
    embedder: Embedder
    now: datetime
    conversation: Conversation
    audience: Audience
    asker: Account
    batch: tuple[InboxEvent, ...]
    """The events being answered, in order. Only a model's turn has several."""
    features: "Features"
    tools: Callable[[], Sequence["Tool"]]
    """Every tool, whoever may use it."""

    @property
    def event(self) -> InboxEvent:
        return self.batch[-1]

    @property
    def text(self) -> str:
        return "\n".join(event.text for event in self.batch)

    @property
    def memory(self) -> MemorySearch:
        """A search of what this chat may read."""
        asker_id = self.asker.id if self.conversation.is_room else None
        now = self.now.astimezone(self.zone)
        return MemorySearch(self.tx, self.audience, self.settings, self.embedder, now, asker_id)

    @property
    def zone(self) -> ZoneInfo:
        return self.asker.zone(self.settings)

    @property
    def sources(self) -> list[Item]:
        if self.event.kind == "step":
            return [Item("task", self.event.task_id)]
        return [Item("message", event.message_id) for event in self.batch if event.message_id]

    def attempt(self, work: Callable[[], Reply | None]) -> Reply | None:
        """Run a handler and return its reply. If it refuses, undo its work and return the refusal."""
        try:
            with self.tx.savepoint():
                return work()
        except Refused as refusal:
            return Reply(str(refusal))

    def referenced_ids(self, kind: ItemKind, *, lately: bool = False) -> list[int]:
        """Return the ids of the items of this kind that the message refers to.

        Those are what the message that it replies to was about; or else Bethink's last message, or with `lately` its
        last about such a thing.
        """
        replied_to = None
        if self.event.reply_to:
            replied_to = transcript.locate(self.tx, self.conversation.chat_id, self.event.reply_to)
        if replied_to:
            return sources.of(self.tx, Item("message", replied_to.id), kind)
        for message_id in transcript.last_said(self.tx, self.conversation.id, _RECENT_MESSAGES if lately else 1):
            if ids := sources.of(self.tx, Item("message", message_id), kind):
                return ids
        return []

    def say(
        self,
        reply: Reply,
        drawn_from: Iterable[Item] = (),
        *,
        searchable: bool = False,
        is_tainted: bool = False,
        is_traced: bool = False,
    ) -> OutboxId:
        """Post a reply in this conversation. Most handlers return their reply instead."""
        return outbox.post(
            self.tx,
            self.signals,
            self.conversation,
            reply,
            self.now,
            scopes=self.audience.with_rooms,
            answering=self.event,
            drawn_from=[*self.sources, *drawn_from],
            searchable=searchable,
            is_tainted=is_tainted,
            is_traced=is_traced,
        )

    def tell(self, conversation: Conversation, write: Callable[[], Reply]) -> None:
        """Post in another conversation, in its language, with nothing that was drawn from memory."""
        with languages.speaking_in(self.tx, self.settings, conversation):
            outbox.post(self.tx, self.signals, conversation, write(), self.now, scopes=())
