"""Messages that came before their keys."""

import logging
from datetime import datetime, timedelta

from bots.adapter import Gone, Receive, Rejected
from bots.matrix.payloads import ENCRYPTED, RoomEvent
from bots.matrix.reading import read
from bots.matrix.records import Sealed
from bots.matrix.render import render
from bots.matrix.sending import Sending
from bots.matrix.shift import Shift
from bots.matrix.translate import Scene
from core.delivery.parts import Part
from core.replies import Reply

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
    def __init__(self, shift: Shift, sending: Sending, receive: Receive, waiting: list[Sealed]) -> None:
        self._shift = shift
        self._sending = sending
        self._receive = receive
        self._told_at: dict[tuple[str, str], datetime] = {}
        self._wait = timedelta(seconds=shift.desk.settings.matrix.key_wait)
        self.waiting = waiting

    async def hold(self, event: RoomEvent, scene: Scene) -> None:
        held = [sealed.id for sealed in self.waiting if sealed.room == event.room]
        sealed = Sealed(room=event.room, id=event.id, is_room=scene.is_room, since=self._shift.desk.clock.now())
        if self._shift.keys.withheld(event) is not None:
            await self._tell(sealed, event, scene)
        elif event.id not in held and len(held) < _MOST_IN_A_ROOM:
            await self._keep([*self.waiting, sealed])

    def is_overdue(self, sealed: Sealed) -> bool:
        return self._shift.desk.clock.now() >= sealed.since + self._wait

    async def retry(self, sealed: Sealed, *, is_last_try: bool) -> None:
        """It is fetched again, so one that was deleted meanwhile stays deleted."""
        shift = self._shift
        standing = await shift.records.standing(sealed.room)
        # What was said in private is dropped if the chat has become a room since.
        is_same_chat = sealed.room in shift.rooms and standing and (standing.kind == "room") == sealed.is_room
        event = await shift.history.event(sealed.room, sealed.id) if is_same_chat else None
        if event and not event.is_redacted:
            scene = Scene(shift.me, shift.state(sealed.room), sealed.is_room)
            if event.type != ENCRYPTED:
                if translated := await read(shift, event, scene):
                    await self._receive(translated)
            elif is_last_try or shift.keys.withheld(event) is not None:
                log.warning("matrix.no_key room=%s event=%s", sealed.room, sealed.id)
                await self._tell(sealed, event, scene)
            else:
                return
        await self.drop(sealed)

    async def drop(self, sealed: Sealed) -> None:
        if sealed in self.waiting:
            await self._keep([other for other in self.waiting if other != sealed])

    async def _tell(self, sealed: Sealed, event: RoomEvent, scene: Scene) -> None:
        """Once for all that came before. A mention is encrypted too, so in a larger room only a reply shows intent."""
        shift, who = self._shift, (event.room, event.sender)
        if event.replaces or event.reacts_to or (who in self._told_at and event.at < self._told_at[who]):
            return
        if scene.needs_mention:
            replied = await shift.history.message(event.room, event.replies_to)
            if not replied or replied.sender != shift.me:
                return
        if await shift.desk.is_member(scene.sender(event)):
            code = shift.keys.withheld(event)
            reply = _NO_KEY if code is None else Reply(f"{_WITHHELD} {_REMEDIES.get(code, 'Please send it again.')}")
            body = render(reply)[0].model_dump_json()
            try:
                await self._sending.send(Part(scene.place(event), body, f"{event.id}.no-key", event.at, event.id))
            except (Gone, Rejected):
                return
            self._told_at[who] = shift.desk.clock.now()

    async def _keep(self, waiting: list[Sealed]) -> None:
        await self._shift.records.keep_sealed(waiting)
        self.waiting = waiting
