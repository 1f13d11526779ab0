"""What adapters make of their platforms' payloads."""

from dataclasses import dataclass
from datetime import datetime


@dataclass(frozen=True)
class Sender:
    address: str
    name: str


@dataclass(frozen=True)
class Place:
    """A chat, and a thread within it, as its platform addresses them."""

    platform: str
    address: str
    is_room: bool
    thread: str = ""


@dataclass(frozen=True, kw_only=True)
class Act:
    """Something that a person did."""

    key: str
    """The same on every delivery of this event, and on no other event of its platform."""
    place: Place
    sender: Sender
    platform_id: str
    """The message that was sent, edited or pressed on."""
    sent_at: datetime


@dataclass(frozen=True, kw_only=True)
class Message(Act):
    text: str
    addressed: bool = True
    """Meant for Bethink. In a room, that takes a mention, a reply or a command."""
    quote: str = ""
    forwarded: bool = False
    attachments: tuple[str, ...] = ()
    """Their kinds, such as "photo"."""
    in_album: bool = False


@dataclass(frozen=True, kw_only=True)
class Edit(Message):
    """A message as it reads now."""


@dataclass(frozen=True, kw_only=True)
class Button(Act):
    action: str


@dataclass(frozen=True)
class ChatMoved:
    platform: str
    old_address: str
    new_address: str


Event = Message | Button | ChatMoved
