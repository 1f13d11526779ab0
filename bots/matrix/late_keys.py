"""Messages that came before their keys."""

import logging
from datetime import datetime, timedelta

from bots.common.adapter import Gone, Receive, Rejected
from bots.matrix.payloads import ENCRYPTED, RoomEvent
from bots.matrix.reading import read
from bots.matrix.records import UndecryptedEvent
from bots.matrix.render import render
from bots.matrix.sending import RoomSender
from bots.matrix.session import Session
from bots.matrix.settings import MatrixSettings
from bots.matrix.translate import EventContext
from core.base.i18n import N_, _, speaking
from core.base.replies import Reply
from core.chat.parts import Part

log = logging.getLogger(__name__)

_MAX_WAITING_PER_ROOM = 100
_NO_KEY = N_(
    "I couldn't decrypt your message, because its key never reached me. Please send it again. If that fails too,"
    " type `/discardsession` in Element first."
)
_WITHHELD = N_("I couldn't read your message, because your app kept its key from me.")
_REMEDIES = {
    "m.unverified": N_(
        "It sends keys only to verified sessions. Turn that off for this room, or ask whoever runs me to check"
        " with `bethink doctor` that mine is cross-signed. Then send it again."
    ),
    "m.blacklisted": N_("It has blocked my session. Unblock it, and send the message again."),
}


class LateKeys:
    def __init__(
        self, session: Session, sending: RoomSender, receive: Receive, waiting: list[UndecryptedEvent]
    ) -> None:
        self._session = session
        self._sending = sending
        self._receive = receive
        self._notified_at: dict[tuple[str, str], datetime] = {}
        self._wait = timedelta(seconds=MatrixSettings.of(session.context.settings).matrix.key_wait)
        self.waiting = waiting

    async def hold(self, event: RoomEvent, context: EventContext) -> None:
        held = [undecrypted.id for undecrypted in self.waiting if undecrypted.room == event.room]
        undecrypted = UndecryptedEvent(
            room=event.room, id=event.id, is_room=context.is_room, since=self._session.context.clock.now()
        )
        if self._session.keys.withheld(event) is not None:
            await self._notify_sender(undecrypted, event, context)
        elif event.id not in held and len(held) < _MAX_WAITING_PER_ROOM:
            await self._save([*self.waiting, undecrypted])

    def is_overdue(self, undecrypted: UndecryptedEvent) -> bool:
        return self._session.context.clock.now() >= undecrypted.since + self._wait

    async def retry(self, undecrypted: UndecryptedEvent, *, is_last_try: bool) -> None:
        """Try again to decrypt an event. It is fetched anew, so one that was deleted meanwhile stays deleted."""
        session = self._session
        status = await session.records.room_status(undecrypted.room)
        # What was said in private is dropped if the chat has become a room since.
        is_same_chat = undecrypted.room in session.rooms and status and (status.kind == "room") == undecrypted.is_room
        event = await session.history.event(undecrypted.room, undecrypted.id) if is_same_chat else None
        if event and not event.is_redacted:
            context = EventContext(session.me, session.state(undecrypted.room), undecrypted.is_room)
            if event.type != ENCRYPTED:
                if translate_errors := await read(session, event, context):
                    await self._receive(translate_errors)
            elif is_last_try or session.keys.withheld(event) is not None:
                log.warning("matrix.no_key room=%s event=%s", undecrypted.room, undecrypted.id)
                await self._notify_sender(undecrypted, event, context)
            else:
                return
        await self.drop(undecrypted)

    async def drop(self, undecrypted: UndecryptedEvent) -> None:
        if undecrypted in self.waiting:
            await self._save([other for other in self.waiting if other != undecrypted])

    async def _notify_sender(self, undecrypted: UndecryptedEvent, event: RoomEvent, context: EventContext) -> None:
        """Tell the sender that their message could not be read, once for all that came before.

        A mention is encrypted too, so in a larger room only a reply shows that the message was for the bot.
        """
        session = self._session
        who = (event.room, event.sender)
        if event.replaces or event.reacts_to or (who in self._notified_at and event.at < self._notified_at[who]):
            return
        if context.needs_mention:
            replied = await session.history.message(event.room, event.replies_to)
            if not replied or replied.sender != session.me:
                return
        if await session.context.is_member(context.sender(event)):
            code = session.keys.withheld(event)
            with speaking(await session.context.locale_of(context.sender(event))):
                body = render(Reply(_explain(code)))[0].model_dump_json()
            try:
                await self._sending.send(Part(context.place(event), body, f"{event.id}.no-key", event.at, event.id))
            except (Gone, Rejected):
                return
            self._notified_at[who] = session.context.clock.now()

    async def _save(self, waiting: list[UndecryptedEvent]) -> None:
        await self._session.records.save_undecrypted(waiting)
        self.waiting = waiting


def _explain(withheld_code: str | None) -> str:
    if withheld_code is None:
        return _(_NO_KEY)
    remedy = _REMEDIES.get(withheld_code, N_("Please send it again."))
    return f"{_(_WITHHELD)} {_(remedy)}"
