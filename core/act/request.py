"""What a command, a button or a tool is given to work with."""

from dataclasses import dataclass
from datetime import datetime
from zoneinfo import ZoneInfo

from core.audience import Audience
from core.database import Tx
from core.delivery.chats import Conversation
from core.delivery.inbox import Entry
from core.delivery.sources import Item
from core.people.accounts import Account
from core.settings import Settings


@dataclass(frozen=True)
class Request:
    tx: Tx
    """Holds the conversation's lease. What is done in it commits with the record of having done it."""
    settings: Settings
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
