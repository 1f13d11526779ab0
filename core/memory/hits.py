"""One thing that a search found: a message or a memory."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Literal, NamedTuple

from core.base.audience import Origin
from core.base.ids import AccountId, ConversationId, Item, MessageId
from core.memory.index import Kind


class Passage(NamedTuple):
    """A range of a long text, and how well it matched."""

    start: int
    stop: int
    score: float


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
    passages: Sequence[Passage] = ()
    """The best of a long message's, once it has been split."""
    passage_count: int = 1

    newer: "Hit | None" = field(default=None, compare=False, repr=False)
    """What replaced it, or may have. It is not shown without that."""
    replaces: datetime | None = None
    """The time of the older hit that it replaced. For a message this is a guess from its wording."""
    neighbours: Sequence["Hit"] = field(default=(), compare=False, repr=False)
    """The messages beside it that it depends on, or that complete it."""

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
    def with_companions(self) -> list["Hit"]:
        """Itself, after what replaced it and before its neighbours."""
        return [*([self.newer] if self.newer else []), self, *self.neighbours]

    @property
    def sources(self) -> list[Item]:
        """The items that it stands for.

        A moment's or a passage's row is replaced when it is indexed again, so its message is named too.
        """
        if self.kind in ("moment", "passage") and self.message_id:
            return [self.item, Item("message", self.message_id)]
        return [self.item]
