"""What adapters make of their platforms' payloads."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from core.base.i18n import N_

FileKind = Literal["image", "voice", "file"]

MOST_THREAD_REPLIES = 1000
"""Of a longer thread, only the root and the latest so many replies are read."""
MOST_FAILURES = 3  # An event that raised this often is set aside.


@dataclass(frozen=True)
class Sender:
    address: str
    name: str
    timezone: str | None = None
    """From their profile. It counts until they choose one."""
    is_guest: bool = False
    """Not a full member of the workspace, so no wildcard lets them in."""
    locale: str | None = None
    """The language of their app, such as "de" or "en-GB"."""


@dataclass(frozen=True)
class Place:
    """A chat, and a thread within it, as its platform addresses them."""

    platform: str
    address: str
    is_room: bool
    thread: str = ""
    link: str = ""
    """The URL of a message here. `{id}` stands for its id, quoted, and `{digits}` for the digits of that."""


@dataclass(frozen=True)
class Attachment:
    kind: FileKind | Literal["other"]
    name: str
    """Its file name or, for "other", what to call it: "sticker"."""
    mime: str = ""
    size: int = 0
    ref: str = ""
    """Whatever its adapter needs to download it."""


UNKNOWN_KIND = Attachment("other", N_("kind of message"))
"""Stands for content that no adapter knows, so that its sender is told."""
UNNAMED: dict[FileKind, str] = {"image": N_("the photo"), "voice": N_("the voice note"), "file": N_("the file")}
"""What to call a file that came with no name."""


@dataclass(frozen=True)
class Overheard:
    """A message that was not sent to Bethink."""

    speaker: str
    text: str
    at: datetime


@dataclass(frozen=True, kw_only=True)
class Act:
    """Something that a person did."""

    key: str
    """The same on every delivery of this event, and on no other event of its platform."""
    place: Place
    sender: Sender
    platform_id: str
    """The message that was sent, edited, pinned or pressed on. Empty for a slash command, which is none."""
    sent_at: datetime


@dataclass(frozen=True, kw_only=True)
class Message(Act):
    text: str
    addressed: bool = True
    """Meant for Bethink. In a room, that takes a mention or a reply to it."""
    may_follow_up: bool = False
    """In a thread, and not to someone else. It counts as addressed while only the asker is talking there."""
    joins_thread: bool = False
    """Its thread began before it, and should be read before it is answered."""
    reply_to: str = ""
    quoted: Overheard | None = None
    """The message replied to, or the part of it that was quoted, if the payload has it."""
    forwarded: bool = False
    attachments: tuple[Attachment, ...] = ()
    in_album: bool = False
    """More files may follow, as messages of their own."""


@dataclass(frozen=True, kw_only=True)
class Edit(Message):
    """A message as it reads now."""


@dataclass(frozen=True, kw_only=True)
class Button(Act):
    action: str


@dataclass(frozen=True, kw_only=True)
class Pin(Act):
    mark: str
    """Names this person's pin of this message, within the chat. `Unpin` or `Deleted` takes it back."""
    pinned: Overheard | None = None
    """The message, if the payload has it."""


@dataclass(frozen=True, kw_only=True)
class Location(Act):
    """Where someone says that they are, in a private chat."""

    geohash: str
    is_live: bool = False
    """An update of one that was shared before."""


@dataclass(frozen=True)
class Change:
    """Something that happened to a chat. It is applied at once, and does no harm if it comes twice."""

    platform: str
    address: str


@dataclass(frozen=True)
class Unpin(Change):
    mark: str


@dataclass(frozen=True)
class Deleted(Change):
    platform_id: str
    """A message's id, or a pin's mark."""


@dataclass(frozen=True)
class ChatMoved(Change):
    new_address: str


@dataclass(frozen=True)
class ChatClosed(Change):
    """The bot was blocked or removed, or a private chat has gained a member."""


@dataclass(frozen=True)
class Presence(Change):
    """Someone joined a room, or left it."""

    person: str
    is_in: bool


Event = Message | Button | Pin | Location | Change
