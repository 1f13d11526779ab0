"""Messages that came before their keys."""

import logging
from datetime import datetime, timedelta

from bots.common.adapter import Gone, Receive, Rejected
from bots.matrix.payloads import ENCRYPTED, RoomEvent
from bots.matrix.reading import read
from bots.matrix.records import UndecryptedEvent
from bots.matrix.render import render
from bots.matrix.sending import Sending
from bots.matrix.session import Session
from bots.matrix.settings import MatrixSettings
from bots.matrix.translate import EventContext
from core.base.replies import Reply
from core.chat.parts import Part

log = logging.getLogger(__name__)

_MOST_IN_A_ROOM = 100
_NO_KEY = Reply(
    "I couldn't decrypt your message, because its key never reached me. Please send it again. If that fails too,"
    " type `/discardsession` in Element first."
)
_WITHHELD = "I couldn't read your message, because your app kept its key from me."
_REMEDIES = {
    "m.unverified": "It sends keys only to verified sessions. Turn that off for this room, or ask whoever runs me to"
    " check with `bethink doctor` that mine is cross-signed. Then send it again.",
    "m.blacklisted": "It has blocked my session. Unblock it, and send the message again.",
}


class LateKeys:
    def __init__(self, session: Session, sending: Sending, receive: Receive, waiting: list[UndecryptedEvent]) -> None:
        self._session = session
        self._sending = sending
        self._receive = receive
        self._told_at: dict[tuple[str, str], datetime] = {}
        self._wait = timedelta(seconds=MatrixSettings.of(session.context.settings).matrix.key_wait)
        self.waiting = waiting

    async def hold(self, event: RoomEvent, scene: EventContext) -> None:
        held = [sealed.id for sealed in self.waiting if sealed.room == event.room]
        sealed = UndecryptedEvent(
            room=event.room, id=event.id, is_room=scene.is_room, since=self._session.context.clock.now()
        )
        if self._session.keys.withheld(event) is not None:
            await self._tell(sealed, event, scene)
        elif event.id not in held and len(held) < _MOST_IN_A_ROOM:
            await self._keep([*self.waiting, sealed])

    def is_overdue(self, sealed: UndecryptedEvent) -> bool:
        return self._session.context.clock.now() >= sealed.since + self._wait

    async def retry(self, sealed: UndecryptedEvent, *, is_last_try: bool) -> None:
        """It is fetched again, so one that was deleted meanwhile stays deleted."""
        session = self._session
        standing = await session.records.standing(sealed.room)
        # What was said in private is dropped if the chat has become a room since.
        is_same_chat = sealed.room in session.rooms and standing and (standing.kind == "room") == sealed.is_room
        event = await session.history.event(sealed.room, sealed.id) if is_same_chat else None
        if event and not event.is_redacted:
            scene = EventContext(session.me, session.state(sealed.room), sealed.is_room)
            if event.type != ENCRYPTED:
                if translated := await read(session, event, scene):
                    await self._receive(translated)
            elif is_last_try or session.keys.withheld(event) is not None:
                log.warning("matrix.no_key room=%s event=%s", sealed.room, sealed.id)
                await self._tell(sealed, event, scene)
            else:
                return
        await self.drop(sealed)

    async def drop(self, sealed: UndecryptedEvent) -> None:
        if sealed in self.waiting:
            await self._keep([other for other in self.waiting if other != sealed])

    async def _tell(self, sealed: UndecryptedEvent, event: RoomEvent, scene: EventContext) -> None:
        """Once for all that came before. A mention is encrypted too, so in a larger room only a reply shows intent."""
        session, who = self._session, (event.room, event.sender)
        if event.replaces or event.reacts_to or (who in self._told_at and event.at < self._told_at[who]):
            return
        if scene.needs_mention:
            replied = await session.history.message(event.room, event.replies_to)
            if not replied or replied.sender != session.me:
                return
        if await session.context.is_member(scene.sender(event)):
            code = session.keys.withheld(event)
            reply = _NO_KEY if code is None else Reply(f"{_WITHHELD} {_REMEDIES.get(code, 'Please send it again.')}")
            body = render(reply)[0].model_dump_json()
            try:
                await self._sending.send(Part(scene.place(event), body, f"{event.id}.no-key", event.at, event.id))
            except (Gone, Rejected):
                return
            self._told_at[who] = session.context.clock.now()

    async def _keep(self, waiting: list[UndecryptedEvent]) -> None:
        await self._session.records.keep_sealed(waiting)
        self.waiting = waiting
