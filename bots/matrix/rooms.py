"""Who is in a room, and whether it is a private chat. Pure."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, Self

from pydantic import BaseModel, ConfigDict

from bots.matrix.payloads import MEMBER, Json, RoomEvent, text

_FACTS = {"m.room.name": "name", "m.room.canonical_alias": "alias", "m.room.join_rules": "join_rule"}


@dataclass(frozen=True)
class Member:
    name: str
    has_joined: bool


@dataclass
class RoomState:
    members: dict[str, Member] = field(default_factory=dict)
    """The joined and the invited."""
    facts: dict[str, str] = field(default_factory=dict)
    is_encrypted: bool = False

    def apply(self, event: RoomEvent) -> None:
        self._set(event, event.content)

    def before(self, events: Sequence[RoomEvent]) -> Self:
        """Return a copy of the state as it was before these events, which are the latest."""
        past = replace(self, members=dict(self.members), facts=dict(self.facts))
        for event in reversed(events):
            past._set(event, event.previous)
        return past

    def _set(self, event: RoomEvent, content: Json) -> None:
        if event.type == MEMBER and event.state_key:
            membership = text(content, "membership")
            if membership in ("join", "invite"):
                self.members[event.state_key] = Member(text(content, "displayname"), membership == "join")
            else:
                self.members.pop(event.state_key, None)
        elif event.state_key == "" and event.type in _FACTS:
            self.facts[_FACTS[event.type]] = text(content, _FACTS[event.type])
        elif event.state_key == "" and event.type == "m.room.encryption":
            self.is_encrypted = True  # For good, whatever a later event says.

    def others(self, me: str) -> set[str]:
        return self.members.keys() - {me}

    def has_joined(self, user: str) -> bool:
        return user in self.members and self.members[user].has_joined

    def name_of(self, user: str) -> str:
        return (user in self.members and self.members[user].name) or user[1:].partition(":")[0]

    @property
    def looks_direct(self) -> bool:
        is_named = self.facts.get("name") or self.facts.get("alias")
        return not is_named and self.facts.get("join_rule", "") in ("invite", "")


class RoomStatus(BaseModel):
    """What a room is to Bethink. Matrix itself has only hints."""

    model_config = ConfigDict(frozen=True)

    kind: Literal["undecided", "private", "room"] = "undecided"
    is_direct: bool = False
    person: str = ""
    """Whose private chat it is."""
    invited_after: str = ""
    """The sync token from just before its invite, unless that came before the first start."""

    def updated_for(self, state: RoomState, me: str) -> Self:
        """Return the status that follows from this state. A private chat can become a room, never the reverse."""
        others = state.others(me)
        person = self.person or min(others, default="")
        if self.kind != "room" and person and others <= {person} and (self.is_direct or state.looks_direct):
            return self.model_copy(update={"kind": "private", "person": person})
        return self.model_copy(update={"kind": "room", "person": ""})


def becomes(event: RoomEvent, user: str, membership: str) -> bool:
    """Return whether the event gives the user this membership. A change of name or picture does not count."""
    is_theirs = event.type == MEMBER and event.state_key == user
    return is_theirs and text(event.content, "membership") == membership != text(event.previous, "membership")
