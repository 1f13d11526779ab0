"""What the gateway needs of a platform, and the ways in which sending can fail."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from typing import Protocol

from core.delivery.parts import Part
from core.events import Event, Place
from core.ids import EventId
from core.replies import Reply

Receive = Callable[[Event], Awaitable[EventId | None]]
"""Returns once the event is safe to acknowledge."""


@dataclass(frozen=True)
class Rate:
    sends: int
    seconds: float


@dataclass(frozen=True)
class Abilities:
    drafts: bool = False
    """It can show a passing preview in a private chat."""
    edits: bool = False
    """It can overwrite and retract a message, so a preview can be one."""
    room_edit_every: float = 0
    overall: tuple[Rate, ...] = ()
    per_private_chat: tuple[Rate, ...] = ()
    per_room: tuple[Rate, ...] = ()


class Adapter(Protocol):
    @property
    def platform(self) -> str: ...

    @property
    def abilities(self) -> Abilities: ...

    async def connect(self) -> str:
        """Signs in, and returns the bot's id. Raises `Fault` if the operator must act, else a `SendError`."""

    async def listen(self, receive: Receive) -> None:
        """Hands over each event, and acknowledges it only afterwards."""

    def render(self, reply: Reply) -> list[str]:
        """The bodies of the messages that make up a reply: at least one. Pure."""

    async def send(self, part: Part) -> str | None:
        """Returns the platform's id for the message, if it made one."""

    async def show_typing(self, place: Place) -> None: ...

    async def show_draft(self, place: Place, event_id: EventId, body: str) -> None: ...

    async def retract(self, place: Place, platform_id: str) -> None: ...

    async def close(self) -> None: ...


class SendError(Exception):
    pass


class Unreachable(SendError):
    """It was not sent, and may work later."""


class InDoubt(SendError):
    """No answer came, although the platform is up. It may have been sent."""


class Rejected(SendError):
    """The platform will never take this message."""


class Gone(SendError):
    """The bot was blocked or removed, or the chat no longer exists."""


class Flooded(SendError):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"asked to wait {seconds:g} s")
        self.seconds = seconds


class Moved(SendError):
    def __init__(self, address: str) -> None:
        super().__init__("the chat has a new address")
        self.address = address
