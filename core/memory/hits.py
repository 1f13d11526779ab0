"""One thing that a search found: a message or a memory."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from core.base.audience import Origin
from core.base.ids import AccountId, ConversationId, Item, MessageId
from core.memory.index import Kind


@dataclass(slots=True)  # A search makes hundreds, and a frozen one takes four times as long to make.
class Hit:
    kind: Kind | Literal["message"]
    id: int
    origin: Origin
    text: str
    at: datetime
    author: str | None = None
    author_id: AccountId | None = None
    valid_to: datetime | None = None
    """When a fact stopped holding. For a message, when a fact that it stated did."""

    terms: int = 0
    matched: list[str] | None = None
    similarity: float | None = None
    score: float = 0
    """From 0 to 1, beside the best match of the same search."""

    imported_id: str | None = None
    conversation_id: ConversationId | None = None
    seq: int = 0

    message_id: MessageId | None = None
    title: str = ""
    category: str = ""
    confidence: float = 1
    salience: float = 0.5
    is_disputed: bool = False
    is_archived: bool = False
    uses: int = 0
    used_at: datetime | None = None

    @property
    def item(self) -> Item:
        return Item("message" if self.kind == "message" else "memory", self.id)

    @property
    def sources(self) -> list[Item]:
        """The items that it stands for.

        A moment's or a passage's row is replaced when it is indexed again, so its message is named too.
        """
        if self.kind in ("moment", "passage") and self.message_id:
            return [self.item, Item("message", self.message_id)]
        return [self.item]
