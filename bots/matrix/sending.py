"""Puts a part in its room: once, encrypted if the room is, and never before the wrong people."""

import asyncio
import time
from collections.abc import Collection, Coroutine
from contextlib import suppress
from typing import Any

from cachetools import LRUCache

from bots.common.adapter import Gone, RateLimited, Rejected, SendError
from bots.matrix.client import Refused, path
from bots.matrix.payloads import ENCRYPTED, MESSAGE, REACTION, Json, text
from bots.matrix.render import Body, keycap
from bots.matrix.session import Session
from bots.matrix.uploads import upload
from core.base.events import Place
from core.chat.parts import Part, Upload

# Each reaction counts as a message, and a stock Synapse allows ten and then one every five seconds.
_MAX_CHOICE_REACTIONS = 3
_NO_REACTIONS_FOR = 60  # Seconds without choice reactions after a 429.
_TYPING_LASTS = 2.5  # Times the interval at which it is renewed.
_UPLOADS_KEPT = 100


class RoomSender:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._typing: set[str] = set()
        self._background_tasks: set[asyncio.Task[None]] = set()
        self._no_reactions_until = 0.0
        self._uploaded: LRUCache[tuple[str, bool], Json] = LRUCache(_UPLOADS_KEPT)

    async def send(self, part: Part) -> str | None:
        room = part.place.address
        body = Body.model_validate_json(part.body)
        members = await self._checked_members(part.place)
        has_reacted = (
            body.is_reaction and part.reply_to and await self._react(room, part.reply_to, body.plain, part.key)
        )
        sent = None if has_reacted else await self._write(part, body, members)
        self._stop_typing(room)
        if sent and body.actions:
            self._run_in_background(self._add_choice_reactions(room, sent, len(body.actions)))
        return sent

    async def send_file(self, part: Part, file: Upload) -> str:
        """Upload and send a file. The upload is remembered until it is sent, so that a 429 does not cost another."""
        room = part.place.address
        await self._checked_members(part.place)
        encrypted = room not in self._session.rooms or self._session.rooms[room].is_encrypted
        key = (part.key, encrypted)
        content = self._uploaded.get(key) or await upload(self._session, file, encrypted=encrypted)
        self._uploaded[key] = content
        members = await self._checked_members(part.place)  # Someone may have been invited while it went up.
        sent = await self._post_related(part, content, members)
        self._uploaded.pop(key, None)
        self._stop_typing(room)
        return sent

    async def show_typing(self, place: Place) -> None:
        self._typing.add(place.address)
        seconds = self._session.context.settings.delivery.typing_every * _TYPING_LASTS
        await self._set_typing(place.address, {"typing": True, "timeout": round(seconds * 1000)})

    async def close(self) -> None:
        for task in self._background_tasks:
            task.cancel()
        await asyncio.gather(*self._background_tasks, return_exceptions=True)

    async def _checked_members(self, place: Place) -> Collection[str]:
        """Return who is in the chat. Raise `Gone` if the bot is not, or if a private chat is no longer private."""
        session = self._session
        if place.address not in session.rooms:
            raise Gone("the bot is not in this room")
        if place.is_room:
            return list(session.rooms[place.address].members)
        state = await session.history.members(place.address)
        status = await session.records.room_status(place.address)
        if not status or status.kind != "private" or state.others(session.me) != {status.person}:
            raise Gone("the chat is no longer private")
        return list(state.members)

    async def _write(self, part: Part, body: Body, members: Collection[str]) -> str:
        room = part.place.address
        if part.replaces:
            # The server takes an edit of a deleted message, but nobody would see it.
            original = await self._session.history.event(room, part.replaces)
            if original and not original.is_redacted:
                await self._post(part, body.replacing(part.replaces), members)
                return part.replaces
            if part.is_passing:
                raise Rejected("the message to be replaced is gone")
        return await self._post_related(part, body.content(), members)

    async def _post_related(self, part: Part, content: Json, members: Collection[str]) -> str:
        if relation := _relation(part):
            with suppress(Refused):  # What it relates to may have been purged.
                return await self._post(part, content | {"m.relates_to": relation}, members)
        return await self._post(part, content, members)

    async def _post(self, part: Part, content: Json, members: Collection[str]) -> str:
        room, kind = part.place.address, MESSAGE
        if room not in self._session.rooms:
            raise Gone("the bot is not in this room")
        if self._session.rooms[room].is_encrypted:
            kind = ENCRYPTED
            content = await self._session.keys.encrypt(room, members, content)
        return await self._put(room, kind, part.key, content)

    async def _react(self, room: str, target: str, emoji: str, key: str) -> bool:
        """Add a reaction, and return whether it is there. A room may allow messages and not reactions."""
        relation = {"rel_type": "m.annotation", "event_id": target, "key": emoji}
        try:
            await self._put(room, REACTION, key, {"m.relates_to": relation})
        except (Refused, Gone) as refusal:
            return isinstance(refusal, Refused) and refusal.code == "M_DUPLICATE_ANNOTATION"
        return True

    async def _put(self, room: str, kind: str, key: str, content: Json) -> str:
        try:
            return text(await self._session.client.put(path("rooms", room, "send", kind, key), content), "event_id")
        except RateLimited:
            self._no_reactions_until = time.monotonic() + _NO_REACTIONS_FOR
            raise

    async def _add_choice_reactions(self, room: str, message: str, actions: int) -> None:
        """React with the first few numbers, as a convenience: a number works whether or not it is there."""
        for number in range(1, min(actions, _MAX_CHOICE_REACTIONS) + 1):
            if time.monotonic() >= self._no_reactions_until:
                await self._react(room, message, keycap(number), f"{message}.{number}")

    async def _set_typing(self, room: str, body: Json) -> None:
        await self._session.client.put(path("rooms", room, "typing", self._session.me), body)

    def _stop_typing(self, room: str) -> None:
        if room in self._typing:
            self._typing.discard(room)
            self._run_in_background(self._set_typing(room, {"typing": False}))

    def _run_in_background(self, work: Coroutine[Any, Any, None]) -> None:
        """Start work that may be lost, and must neither delay nor fail the send that it follows."""
        job = asyncio.create_task(work)
        self._background_tasks.add(job)
        job.add_done_callback(self._finish)

    def _finish(self, job: asyncio.Task[None]) -> None:
        self._background_tasks.discard(job)
        with suppress(SendError, asyncio.CancelledError):
            job.result()


def _relation(part: Part) -> Json:
    if thread := part.place.thread:
        reply = {"m.in_reply_to": {"event_id": part.reply_to or thread}, "is_falling_back": True}
        return {"rel_type": "m.thread", "event_id": thread} | reply
    return {"m.in_reply_to": {"event_id": part.reply_to}} if part.reply_to and part.place.is_room else {}
