"""What the gateway needs of a platform, and the ways in which a platform can fail."""

from collections.abc import Awaitable, Callable, Collection
from dataclasses import dataclass, replace
from typing import Protocol

from core.base.events import Event, Overheard, Place
from core.base.i18n import _
from core.base.ids import EventId
from core.base.replies import Reply
from core.base.webhooks import HookRequest, HookResponse
from core.chat.parts import Part, Upload

Receive = Callable[[Event], Awaitable[EventId | None]]
"""Returns once the event is safe to acknowledge."""


@dataclass(frozen=True)
class Rate:
    sends: int
    seconds: float


@dataclass(frozen=True)
class Capabilities:
    """What a platform can do, and how fast. The gateway calls only the methods that these allow."""

    drafts: bool = False
    """It can show a passing preview in a private chat."""
    streams: bool = False
    """It can overwrite a message often, and retract it, so a preview can be one."""
    deduplicates: bool = False
    """A part that is sent again does not show twice."""
    room_preview_every: float = 0
    previews: tuple[Rate, ...] = ()
    """For all chats together."""
    overall: tuple[Rate, ...] = ()
    per_private_chat: tuple[Rate, ...] = ()
    per_room: tuple[Rate, ...] = ()


@dataclass(frozen=True)
class RoomPresence:
    """Who is in a room. Anyone who was asked about and is in neither collection is absent."""

    present: Collection[str] = ()
    unknown: Collection[str] = ()


class Adapter(Protocol):
    """One platform, as the gateway uses it.

    Any method may raise a `SendError`. Those with a body here are optional.
    """

    platform: str
    capabilities: Capabilities

    async def connect(self) -> str:
        """Sign in and return the bot's id. Raise `Fault` if the operator must act.

        A gateway that only stands by calls this too, so it must not receive or send.
        """

    async def listen(self, receive: Receive) -> None:
        """Pass each event to `receive`, and acknowledge it only afterwards.

        This runs while the gateway holds the bot. It calls `AdapterContext.beat` whenever the platform has shown that
        events can arrive.
        """

    def render(self, reply: Reply) -> list[str]:
        """Return the bodies of the messages that make up a reply: at least one. It does no I/O."""

    async def send(self, part: Part) -> str | None:
        """Send one part, and return the platform's id for the message, if it made one."""

    async def send_file(self, part: Part, file: Upload) -> str | None:
        """Send a file, as `send` does a body. Raise `TooLarge` if the platform has no room for it."""
        raise Rejected("this platform has no files")

    async def handle(self, request: HookRequest, receive: Receive) -> HookResponse:
        """Verify a webhook's request and receive its events.

        The web role calls this, on an adapter that does not listen.
        """
        return HookResponse(404)

    async def download(self, ref: str, limit: int) -> bytes:
        """Return an attachment's content. Stop and raise `TooLarge` once it exceeds `limit` bytes."""
        raise Unavailable(_("this platform has no files"))

    async def read_message(self, place: Place, platform_id: str) -> Overheard:
        raise Unavailable(_("this platform doesn't let me look up a message that wasn't sent to me"))

    async def read_thread(self, place: Place, before: str) -> list[Overheard]:
        """Return what others said in the thread before that message, its root first.

        Of a long thread, only the latest `MOST_THREAD_REPLIES` replies are returned.
        """
        return []

    async def room_presence(self, place: Place, people: Collection[str]) -> RoomPresence:
        """Return which of these people are in the room now."""
        return RoomPresence()

    async def show_typing(self, part: Part) -> None:
        """Show that the bot is typing. `part` has no body: it says where, and in answer to what."""
        return

    async def show_draft(self, part: Part, event_id: EventId) -> None:
        return

    async def retract(self, place: Place, platform_id: str) -> None:
        """Delete a message that the bot sent."""
        return

    async def close(self) -> None:
        return


def outside_thread(part: Part) -> Part:
    """Return the part addressed to the chat itself, for when its thread is gone or closed."""
    return replace(part, place=replace(part.place, thread=""), reply_to=None)


def upload_timeout(send_timeout: float, file: Upload) -> float:
    """Return the seconds that an upload may take: those of a send, and as many again for each megabyte."""
    return send_timeout * (1 + len(file.data) / 1_000_000)


class SendError(Exception):
    """The base of every way in which a call to a platform can fail."""


class Unreachable(SendError):
    """It was not sent, and may work later."""


class InDoubt(SendError):
    """No answer came, although the platform is up. It may have been sent."""


class Rejected(SendError):
    """The platform will never take this message."""


class Gone(SendError):
    """The bot was blocked or removed, or the chat no longer exists."""


class RateLimited(SendError):
    def __init__(self, seconds: float) -> None:
        super().__init__(f"asked to wait {seconds:g} s")
        self.seconds = seconds


class Moved(SendError):
    def __init__(self, address: str) -> None:
        super().__init__("the chat has a new address")
        self.address = address


class Unavailable(SendError):
    """It cannot be fetched. The text is for the person, and follows "I couldn't read that: "."""


class TooLarge(SendError):
    """The file exceeds the platform's limit, or the caller's."""
