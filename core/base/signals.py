"""Hints between roles. Any of them may be lost: PostgreSQL holds the work, and the clock finds it."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Literal, Protocol

from core.base.ids import ChatId, ConversationId, EventId

Lane = Literal["turn", "quick", "task"]


@dataclass(frozen=True)
class Progress:
    """A turn is waiting for its model, which has written `text` so far."""

    chat_id: ChatId
    conversation_id: ConversationId
    event_id: EventId
    reply_to: str
    text: str


class Signals(Protocol):
    def wake(self, conversation_id: ConversationId, lane: Lane) -> None:
        """Have a worker look at this lane."""

    def is_backed_up(self, lane: Lane) -> bool:
        """Return whether earlier wakes are still waiting for a worker."""

    def is_reachable(self) -> bool:
        """Return whether a hint would get through just now."""

    def start_job(self, kind: str, subject: int, *, is_timed: bool) -> None:
        """Have a worker run this job. One that has a time does not queue behind bulk work."""

    def tell_gateway(self, platform: str, progress: Progress | None = None) -> None:
        """Pass on a turn's progress or, without one, that there is something new to send or fetch."""

    def listen(self, platform: str) -> AsyncIterator[Progress | None]:
        """Yield whatever is told to this platform's gateway, for ever."""
