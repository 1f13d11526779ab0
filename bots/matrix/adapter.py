"""The Matrix adapter."""

import asyncio
import logging
from collections.abc import Collection

from nio.crypto.attachments import decrypt_attachment
from nio.exceptions import EncryptionError

from bots.common.adapter import Adapter, Capabilities, Gone, Receive, Rejected, RoomPresence, Unavailable, Unreachable
from bots.common.context import AdapterContext
from bots.matrix.client import Client, path
from bots.matrix.device import Device, sign_in
from bots.matrix.late_keys import LateKeys
from bots.matrix.payloads import ENCRYPTED, table
from bots.matrix.render import render
from bots.matrix.sending import RoomSender
from bots.matrix.session import Session
from bots.matrix.settings import MatrixSettings
from bots.matrix.sync import Sync
from bots.matrix.translate import PLATFORM, FileRef, overheard
from core.base.events import Overheard, Place
from core.base.i18n import _
from core.base.replies import Reply
from core.chat.parts import Part, Upload

log = logging.getLogger(__name__)


class MatrixAdapter(Adapter):
    platform = PLATFORM
    # No rates: operators raise the limits, and a 429 says what they are.
    capabilities = Capabilities(deduplicates=True)

    def __init__(self, context: AdapterContext) -> None:
        self._context = context
        self._client = Client(context.settings)
        self._device: Device | None = None
        self._open: tuple[Session, RoomSender] | None = None
        self._rooms_known = asyncio.Event()

    async def connect(self) -> str:
        await self._close_session()
        self._device = await sign_in(self._client, self._context.settings)
        log.info("matrix.signed_in user=%s device=%s", self._device.user, self._device.id)
        return self._device.user

    async def listen(self, receive: Receive) -> None:
        """Open the key store and sync. The store stays open when this ends, for the outbox's last sends."""
        assert self._device
        await self._close_session()
        session = Session(self._context, self._client, self._device)
        sender = RoomSender(session)
        self._open = (session, sender)
        await session.keys.publish()
        late_keys = LateKeys(session, sender, receive, await session.records.undecrypted())
        await Sync(session, late_keys, receive).run(self._rooms_known.set)

    def render(self, reply: Reply) -> list[str]:
        return [body.model_dump_json() for body in render(reply)]

    async def send(self, part: Part) -> str | None:
        _, sender = await self._ready()
        return await sender.send(part)

    async def send_file(self, part: Part, file: Upload) -> str | None:
        _, sender = await self._ready()
        return await sender.send_file(part, file)

    async def show_typing(self, part: Part) -> None:
        _, sender = await self._ready()
        await sender.show_typing(part.place)

    async def download(self, ref: str, limit: int) -> bytes:
        file = FileRef.model_validate_json(ref)
        data = await self._client.download(file.url, limit)
        if not file.key:
            return data
        try:
            return bytes(await asyncio.to_thread(decrypt_attachment, data, file.key, file.sha256, file.iv))
        except (EncryptionError, ValueError):
            raise Unavailable(_("the file doesn't match the key that came with it")) from None

    async def read_message(self, place: Place, platform_id: str) -> Overheard:
        session, _sending = await self._ready()
        event = await session.history.message(place.address, platform_id)
        if event is None or event.is_redacted:
            raise Unavailable(_("it was deleted, or this room hides it from me"))
        if event.type == ENCRYPTED:
            raise Unavailable(_("it is encrypted, and I was never given its key"))
        if not (said := overheard(event, session.state(place.address))):
            raise Unavailable(_("it has no text"))
        return said

    async def read_thread(self, place: Place, before: str) -> list[Overheard]:
        session, _sending = await self._ready()
        try:
            events = await session.history.thread(place.address, place.thread, before, without=session.me)
        except (Gone, Rejected):
            raise Unavailable(_("this room hides the start of the thread from me")) from None
        return [said for event in events if (said := overheard(event, session.state(place.address)))]

    async def room_presence(self, place: Place, people: Collection[str]) -> RoomPresence:
        try:
            answer = await self._client.get(path("rooms", place.address, "joined_members"))
        except (Gone, Rejected):
            return RoomPresence()
        return RoomPresence(set(people) & table(answer, "joined").keys())

    async def close(self) -> None:
        await self._close_session()
        await self._client.close()

    async def _ready(self) -> tuple[Session, RoomSender]:
        """Return the session once the first sync is done. Until then it is not known which rooms are encrypted."""
        try:
            async with asyncio.timeout(MatrixSettings.of(self._context.settings).matrix.send_timeout):
                await self._rooms_known.wait()
        except TimeoutError:
            raise Unreachable("the first sync has not finished") from None
        assert self._open
        return self._open

    async def _close_session(self) -> None:
        self._rooms_known.clear()
        if self._open:
            (session, sender), self._open = self._open, None
            await sender.close()
            session.keys.close()
