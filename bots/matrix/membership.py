"""Invites, departures, and what a change of members makes of a chat."""

import logging
from contextlib import suppress

from bots.common.adapter import Gone, Receive, Rejected
from bots.matrix.client import path
from bots.matrix.payloads import MEMBER, Json, items, parse, text
from bots.matrix.rooms import RoomState, RoomStatus
from bots.matrix.session import Session
from bots.matrix.translate import PLATFORM
from core.base.events import ChatClosed, Sender

log = logging.getLogger(__name__)


class Membership:
    def __init__(self, session: Session, receive: Receive) -> None:
        self._session = session
        self._records = session.records
        self._receive = receive

    async def answer_invite(self, room: str, invite: Json, since: str | None) -> None:
        session = self._session
        events = [
            parse(room, source, session.context.clock.now()) for source in items(invite, "invite_state", "events")
        ]
        own = [event for event in events if event.type == MEMBER and event.state_key == session.me]
        if not own or text(own[-1].content, "membership") != "invite":
            return
        await self.close(room)  # If the bot was removed and invited again while it was away, only this shows.
        inviter = own[-1].sender
        is_direct = own[-1].content.get("is_direct") is True
        is_member = await session.context.is_member(Sender(inviter, inviter))
        if is_member or (is_direct and await session.context.awaits_code()):
            if not await self._records.room_status(room):
                await self._records.save_room_status(room, RoomStatus(is_direct=is_direct, invited_after=since or ""))
            await session.client.post(path("rooms", room, "join"), {})
        else:
            log.info("matrix.invite_rejected from=%s", inviter)
            await self.leave(room)

    async def leave(self, room: str) -> None:
        await self.close(room)
        with suppress(Gone, Rejected):
            await self._session.client.post(path("rooms", room, "leave"), {})

    async def close(self, room: str) -> None:
        """Close a room's chat. A group's status is kept, so that it cannot come back as a private chat."""
        self._session.rooms.pop(room, None)
        if status := await self._records.room_status(room):
            await self._receive(ChatClosed(PLATFORM, room))
            if status.kind != "room":
                await self._records.save_room_status(room, None)

    async def classify(self, room: str, state: RoomState, *, was_direct: bool = False) -> RoomStatus:
        """Decide whether a room is a private chat, and store and return its status.

        `was_direct` counts for a room that the bot was in before Bethink first saw it.
        """
        old = await self._records.room_status(room) or RoomStatus(is_direct=was_direct)
        new = old.updated_for(state, self._session.me)
        if new != old:
            if old.kind == "private":
                await self._receive(ChatClosed(PLATFORM, room))
            await self._records.save_room_status(room, new)
        return new
