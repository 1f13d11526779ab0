"""Goes through what happened in a room, in order, judging each event by who was there at the time."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from typing import Self

from bots.common.adapter import Receive
from bots.matrix.late_keys import LateKeys
from bots.matrix.membership import Membership
from bots.matrix.payloads import ENCRYPTED, MEMBER, Json, RoomEvent, dig, items, parse, text
from bots.matrix.reading import read
from bots.matrix.retries import with_retries
from bots.matrix.rooms import RoomState, becomes
from bots.matrix.session import Session
from bots.matrix.translate import PLATFORM, EventContext
from core.base.events import Presence


@dataclass(frozen=True)
class RoomUpdate:
    """One room's share of a sync."""

    room: str
    state: list[RoomEvent]
    events: list[RoomEvent]
    gap: str
    """The token at which the events begin, if some before them were left out."""

    @classmethod
    def of(cls, room: str, joined: Json, now: datetime) -> Self:
        state, events = (
            [parse(room, source, now) for source in items(joined, section, "events")]
            for section in ("state", "timeline")
        )
        gap = text(joined, "timeline", "prev_batch") if dig(joined, "timeline", "limited") else ""
        return cls(room, state, events, gap)


class Timeline:
    def __init__(self, session: Session, membership: Membership, late_keys: LateKeys, receive: Receive) -> None:
        self._session = session
        self._membership = membership
        self._late_keys = late_keys
        self._receive = receive

    async def follow(self, update: RoomUpdate, since: str | None) -> None:
        """Process a room's new events. With no token this is the first start, and all before it is history."""
        session, room = self._session, update.room
        events = await self._with_gap(update, since) if since else []
        state = session.state(room).before(events)
        arrival = _index_after_last(events, session.me, "join")
        for event in events[:arrival]:
            state.apply(event)
        own = [
            event for event in update.state + update.events if event.type == MEMBER and event.state_key == session.me
        ]
        was_direct = any(event.content.get("is_direct") or event.previous.get("is_direct") for event in own)
        status = await with_retries(session, partial(self._membership.classify, room, state, was_direct=was_direct))
        opening: list[RoomEvent] = []
        if arrival and status and status.kind == "private" and status.is_direct and status.invited_after:
            opening = _messages_before_join(
                await self._with_gap(update, status.invited_after), session.me, status.person
            )
        for event in opening + events[arrival:]:
            was_in = state.has_joined(event.state_key or "")
            state.apply(event)
            await with_retries(session, partial(self._process, event, state, was_in=was_in))
        if not state.others(session.me) and any(event.type == MEMBER for event in events[arrival:]):
            await with_retries(session, partial(self._membership.leave, room))

    async def _with_gap(self, update: RoomUpdate, since: str) -> list[RoomEvent]:
        missed = await with_retries(
            self._session, partial(self._session.history.between, update.room, since, update.gap)
        )
        return (missed or []) + update.events

    async def _process(self, event: RoomEvent, state: RoomState, *, was_in: bool) -> None:
        session = self._session
        is_room = (await self._membership.classify(event.room, state)).kind == "room"
        if event.state_key is not None:
            person = event.state_key
            is_in = state.has_joined(event.state_key)
            if is_room and event.type == MEMBER and person != session.me and is_in != was_in:
                await self._receive(Presence(PLATFORM, event.room, person, is_in))
            return
        event = session.keys.decrypt(event)
        context = EventContext(session.me, state, is_room)
        if event.type != ENCRYPTED:
            if translate_errors := await read(session, event, context):
                await self._receive(translate_errors)
        elif not event.is_redacted and event.sender != session.me:
            await self._late_keys.hold(event, context)


def _index_after_last(events: Sequence[RoomEvent], user: str, membership: str) -> int:
    return max((index + 1 for index, event in enumerate(events) if becomes(event, user, membership)), default=0)


def _messages_before_join(events: Sequence[RoomEvent], me: str, person: str) -> list[RoomEvent]:
    """Return what the person wrote between the bot's invite and its join.

    Clients make a direct chat when its first message is sent, so that is where the message falls.
    """
    invited = _index_after_last(events, me, "invite")
    joined = _index_after_last(events, me, "join")
    return [event for event in events[invited:joined] if invited and event.sender == person and event.state_key is None]
