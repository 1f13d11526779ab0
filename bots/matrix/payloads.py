"""Room events as the homeserver sends them. Anyone can put any JSON in one, so no field is taken on trust."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Any

Json = dict[str, Any]

ENCRYPTED = "m.room.encrypted"
MEMBER = "m.room.member"
MESSAGE = "m.room.message"
REACTION = "m.reaction"
REDACTION = "m.room.redaction"
STICKER = "m.sticker"

_MAX_AGE_MS = timedelta(days=36_500) // timedelta(milliseconds=1)


def dig(value: object, *path: str) -> object:
    """Return the value at this path of keys, or None."""
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def text(value: object, *path: str) -> str:
    return found if isinstance(found := dig(value, *path), str) else ""


def number(value: object, *path: str) -> int:
    return max(found, 0) if isinstance(found := dig(value, *path), int) else 0


def table(value: object, *path: str) -> Json:
    return found if isinstance(found := dig(value, *path), dict) else {}


def items(value: object, *path: str) -> list[Any]:
    return found if isinstance(found := dig(value, *path), list) else []


@dataclass(frozen=True)
class RoomEvent:
    room: str
    id: str
    type: str
    sender: str
    at: datetime
    content: Json
    source: Json
    """As it came, so still encrypted if it was."""

    @property
    def state_key(self) -> str | None:
        return key if isinstance(key := self.source.get("state_key"), str) else None

    @property
    def previous(self) -> Json:
        """Return the state that it replaced."""
        return table(self.source, "unsigned", "prev_content")

    @property
    def is_redacted(self) -> bool:
        return bool(table(self.source, "unsigned", "redacted_because")) or not self.content

    @property
    def relation(self) -> Json:
        """Return its relation to another event. That travels outside the encryption, so it needs no key."""
        return table(self.source, "content", "m.relates_to") or table(self.content, "m.relates_to")

    def related(self, kind: str) -> str:
        return _event_id(text(self.relation, "event_id")) if text(self.relation, "rel_type") == kind else ""

    @property
    def thread(self) -> str:
        return self.related("m.thread")

    @property
    def replaces(self) -> str:
        return self.related("m.replace")

    @property
    def reacts_to(self) -> str:
        return self.related("m.annotation")

    @property
    def replies_to(self) -> str:
        """Return the id of the event that it really replies to.

        Every message in a thread poses as a reply, for clients that have no threads.
        """
        if self.thread and self.relation.get("is_falling_back"):
            return ""
        return _event_id(text(self.relation, "m.in_reply_to", "event_id"))

    @property
    def redacts(self) -> str:
        """Return the id of the event that it redacts.

        Room version 11 moved it into the content. In older rooms, only the outer one has been authorised.
        """
        return text(self.source, "redacts") or text(self.content, "redacts")


def parse(room: str, source: Json, now: datetime) -> RoomEvent:
    """Parse an event.

    The time comes from the event's age, so it is right by our clock however wrong that is by the server's.
    """
    age = timedelta(milliseconds=min(number(source, "unsigned", "age"), _MAX_AGE_MS))
    kind = text(source, "type")
    sender = text(source, "sender")
    return RoomEvent(room, text(source, "event_id"), kind, sender, now - age, table(source, "content"), source)


def _event_id(value: str) -> str:
    return value if value.startswith("$") and value.isprintable() and len(value) <= 255 else ""
