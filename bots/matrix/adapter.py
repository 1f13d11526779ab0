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
from bots.matrix.sending import Sending
from bots.matrix.session import Session
from bots.matrix.settings import MatrixSettings
from bots.matrix.sync import Sync
from bots.matrix.translate import PLATFORM, FileRef, overheard
from core.base.events import Overheard, Place
from core.base.replies import Reply
from core.chat.parts import Part, Upload

log = logging.getLogger(__name__)


class MatrixAdapter(Adapter):
    platform = PLATFORM
    capabilities = Capabilities(
        knows_repeats=True
    )  # No rates: operators raise the limits, and a 429 says what they are.

    def __init__(self, context: AdapterContext) -> None:
        self._context = context
        self._client = Client(context.settings)
        self._device: Device | None = None
        self._open: tuple[Session, Sending] | None = None
        self._rooms_known = asyncio.Event()

    async def connect(self) -> str:
        await self._end_shift()
        self._device = await sign_in(self._client, self._context.settings)
        log.info("matrix.signed_in user=%s device=%s", self._device.user, self._device.id)
        return self._device.user

    async def listen(self, receive: Receive) -> None:
        """The key store stays open when this ends, for the courier's last sends."""
        assert self._device
        await self._end_shift()
        session = Session(self._context, self._client, self._device)
        sending = Sending(session)
        self._open = (session, sending)
        await session.keys.publish()
        late_keys = LateKeys(session, sending, receive, await session.records.sealed())
        await Sync(session, late_keys, receive).run(self._rooms_known.set)

    def render(self, reply: Reply) -> list[str]:
        return [body.model_dump_json() for body in render(reply)]

    async def send(self, part: Part) -> str | None:
        _, sending = await self._ready()
        return await sending.send(part)

    async def send_file(self, part: Part, file: Upload) -> str | None:
        _, sending = await self._ready()
        return await sending.send_file(part, file)

    async def show_typing(self, part: Part) -> None:
        _, sending = await self._ready()
        await sending.show_typing(part.place)

    async def download(self, ref: str, limit: int) -> bytes:
        file = FileRef.model_validate_json(ref)
        data = await self._client.download(file.url, limit)
        if not file.key:
            return data
        try:
            return bytes(await asyncio.to_thread(decrypt_attachment, data, file.key, file.sha256, file.iv))
        except (EncryptionError, ValueError):
            raise Unavailable("the file doesn't match the key that came with it") from None

    async def read_message(self, place: Place, platform_id: str) -> Overheard:
        session, _ = await self._ready()
        event = await session.history.message(place.address, platform_id)
        if event is None or event.is_redacted:
            raise Unavailable("it was deleted, or this room hides it from me")
        if event.type == ENCRYPTED:
            raise Unavailable("it is encrypted, and I was never given its key")
        if not (said := overheard(event, session.state(place.address))):
            raise Unavailable("it has no text")
        return said

    async def read_thread(self, place: Place, before: str) -> list[Overheard]:
        session, _ = await self._ready()
        try:
            events = await session.history.thread(place.address, place.thread, before, without=session.me)
        except (Gone, Rejected):
            raise Unavailable("this room hides the start of the thread from me") from None
        return [said for event in events if (said := overheard(event, session.state(place.address)))]

    async def room_presence(self, place: Place, people: Collection[str]) -> RoomPresence:
        try:
            answer = await self._client.get(path("rooms", place.address, "joined_members"))
        except (Gone, Rejected):
            return RoomPresence()
        return RoomPresence(set(people) & table(answer, "joined").keys())

    async def close(self) -> None:
        await self._end_shift()
        await self._client.close()

    async def _ready(self) -> tuple[Session, Sending]:
        """Until the first sync it is not known which rooms are encrypted."""
        try:
            async with asyncio.timeout(MatrixSettings.of(self._context.settings).matrix.send_timeout):
                await self._rooms_known.wait()
        except TimeoutError:
            raise Unreachable("the first sync has not finished") from None
        assert self._open
        return self._open

    async def _end_shift(self) -> None:
        self._rooms_known.clear()
        if self._open:
            (session, sending), self._open = self._open, None
            await sending.close()
            session.keys.close()
