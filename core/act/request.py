"""What a command, a button or a tool is given to work with."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from core.audience import Audience
from core.database import Tx
from core.delivery import outbox
from core.delivery.chats import Conversation
from core.delivery.inbox import Entry
from core.delivery.sources import Item
from core.ids import OutboxId
from core.models.embedder import Embedder
from core.people.accounts import Account
from core.replies import Reply
from core.settings import Settings
from core.signals import Signals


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
    batch: tuple[Entry, ...]
    """The events being answered, in order. Only a model's turn has several."""

    @property
    def event(self) -> Entry:
        return self.batch[-1]

    @property
    def zone(self) -> ZoneInfo:
        return self.asker.zone(self.settings)

    @property
    def sources(self) -> list[Item]:
        return [Item("message", entry.message_id) for entry in self.batch if entry.message_id]

    def say(self, reply: Reply, drawn_from: Iterable[Item] = (), searchable: bool = False) -> OutboxId:
        """Answers here. Most handlers return their reply instead."""
        return outbox.post(
            self.tx,
            self.signals,
            self.conversation,
            reply,
            self.now,
            scopes=self.audience.readable,
            answering=self.event,
            drawn_from=[*self.sources, *drawn_from],
            searchable=searchable,
        )

    def tell(self, conversation: Conversation, reply: Reply) -> None:
        """Speaks in another conversation, with nothing that was drawn from memory."""
        outbox.post(self.tx, self.signals, conversation, reply, self.now, scopes=())
