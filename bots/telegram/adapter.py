"""The Telegram adapter."""

import asyncio
import json
import logging
import re
from collections.abc import Awaitable, Collection, Coroutine
from contextlib import suppress
from dataclasses import replace
from typing import Any

from cachetools import TTLCache
from telegram import InputFile, LinkPreviewOptions, ReplyParameters, error

from bots.common.adapter import (
    Adapter,
    Capabilities,
    InDoubt,
    Rate,
    Receive,
    Rejected,
    RoomPresence,
    SendError,
    TooLarge,
    Unavailable,
    Unreachable,
    outside_thread,
    upload_timeout,
)
from bots.common.context import AdapterContext
from bots.telegram import members, webhook
from bots.telegram.client import PRIVACY_MODE, Client, translate_errors
from bots.telegram.content import parse_update
from bots.telegram.polling import poll
from bots.telegram.render import Body, render
from bots.telegram.settings import TelegramSettings
from bots.telegram.translate import PLATFORM, Me, translate
from core.base.errors import Fault
from core.base.events import Message, Overheard, Place
from core.base.i18n import ENGLISH, LANGUAGES, _, speaking
from core.base.replies import Reply
from core.base.webhooks import HookRequest, HookResponse
from core.chat.attachments import FETCH_TIMEOUT
from core.chat.parts import Part, Upload

log = logging.getLogger(__name__)

_NO_PREVIEW = LinkPreviewOptions(is_disabled=True)
_MAX_FILE_SIZE = 50 * 2**20


class TelegramAdapter(Adapter):
    platform = PLATFORM
    capabilities = Capabilities(
        streams=True,  # Not drafts: while one shows, the Android app lets nobody send, not even /stop.
        room_preview_every=3,
        overall=(Rate(30, 1),),
        per_private_chat=(Rate(3, 3),),
        per_room=(Rate(3, 3), Rate(20, 60)),
    )

    def __init__(self, context: AdapterContext) -> None:
        self._context = context
        self._settings = TelegramSettings.of(context.settings)
        self._clock = context.clock
        self._client = Client(context.settings)
        self._background_tasks: set[asyncio.Task[None]] = set()
        self._albums: TTLCache[str, bool] = TTLCache(1000, 60)
        self._bot = self._client.bot
        self._me = Me(0, "")

    async def connect(self) -> str:
        user = await self._client.sign_in()
        self._me = Me(user.id, user.username or "", self._settings.telegram_pin_reactions)
        log.info("telegram.signed_in bot=@%s", user.username)
        if not user.can_read_all_group_messages:
            log.warning("telegram.privacy_mode %s", PRIVACY_MODE)
        return str(user.id)

    async def listen(self, receive: Receive) -> None:
        self._run_in_background(self._publish_menu())
        if self._settings.telegram_webhook:
            await webhook.keep_registered(self._client, self._context)
        else:
            await poll(self._bot, self._context, lambda raw: self.receive_update(raw, receive))

    async def handle(self, request: HookRequest, receive: Receive) -> HookResponse:
        if not webhook.is_genuine(self._bot, request):
            return HookResponse(401)
        try:
            raw = json.loads(request.body)
        except (ValueError, RecursionError):
            return HookResponse(400, "The body is not JSON.")
        await self.receive_update(raw, receive)
        return HookResponse(200)

    async def receive_update(self, raw: dict[str, Any], receive: Receive) -> None:
        """Hand over the events of one update, however it came."""
        try:
            update = parse_update(raw, self._bot)
            events = translate(update, self._me, self._clock.now())
        except Exception:  # One update of a kind that the library cannot read must not hold up the rest.
            log.exception("telegram.unreadable_update")
            return
        album = update.message.media_group_id if update.message else None
        for event in events:
            # Only an album's first item has the caption, and so the mention.
            if album and isinstance(event, Message) and (event.addressed or album in self._albums):
                self._albums[album] = True
                event = replace(event, addressed=True)
            await receive(event)
        if update.callback_query:
            self._run_in_background(self._stop_spinner(update.callback_query.id))

    def _run_in_background(self, job: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(job)
        self._background_tasks.add(task)
        task.add_done_callback(self._background_tasks.discard)

    async def _publish_menu(self) -> None:
        """Publish the commands in each language. Telegram picks one by the app's, or else the one that names none."""
        for language in (None, *LANGUAGES):
            with speaking(language or self._context.settings.language or ENGLISH), suppress(error.TelegramError):
                menu = [(command.name, _(command.summary)) for command in self._context.commands]
                await self._bot.set_my_commands(menu, language_code=language)

    async def _stop_spinner(self, query_id: str) -> None:
        with suppress(error.TelegramError):
            await self._bot.answer_callback_query(query_id)

    def render(self, reply: Reply) -> list[str]:
        return [body.model_dump_json() for body in render(reply)]

    async def send(self, part: Part) -> str | None:
        return await self._checking_for_outage(self._send(part, Body.model_validate_json(part.body)))

    async def send_file(self, part: Part, file: Upload) -> str | None:
        if len(file.data) > _MAX_FILE_SIZE:
            raise TooLarge
        return await self._checking_for_outage(self._send_file(part, file))

    async def _checking_for_outage(self, sending: Awaitable[str | None]) -> str | None:
        """Await a send. If it gets no answer because Telegram is down, raise `Unreachable`, not `InDoubt`."""
        try:
            return await sending
        except InDoubt:
            try:
                await self._client.sign_in()
            except (SendError, Fault):  # It is the network and not this message, so this try does not count.
                raise Unreachable("Telegram is not answering") from None
            raise

    async def _send_file(self, part: Part, file: Upload) -> str:
        timeout = upload_timeout(self._settings.telegram.send_timeout, file)
        send = self._bot.send_photo if file.is_picture else self._bot.send_document
        try:
            with translate_errors():
                message = await send(
                    int(part.place.address),
                    InputFile(file.data, file.name),
                    message_thread_id=_thread_id(part.place),
                    reply_parameters=_reply_parameters(part),
                    read_timeout=timeout,
                    write_timeout=timeout,
                )
        except (Rejected, Unreachable) as failure:  # The library takes a 413 for a fault of the network.
            reason = str(failure).lower()
            if re.search(r"too (large|big)|\(413\)", reason):
                raise TooLarge from None
            if isinstance(failure, Rejected) and part.place.thread and re.search("thread|topic", reason):
                return await self._send_file(outside_thread(part), file)
            raise
        return str(message.message_id)

    async def _send(self, part: Part, body: Body) -> str | None:
        """Send a part. What Telegram refuses is sent again in a plainer way, for as long as there is one."""
        try:
            with translate_errors():
                return await self._call_api(part, body)
        except Rejected as refusal:
            reason = str(refusal).lower()
            if "not modified" in reason:
                return part.replaces
            if body.reaction:
                return await self._send(part, Body(styled=body.styled))
            if part.place.thread and ("thread" in reason or "topic" in reason):
                return await self._send(outside_thread(part), body)
            if part.replaces and ("edit" in reason or not body.styled.spans):
                if part.is_passing:
                    raise
                return await self._send(replace(part, replaces=None), body)
            if body.styled.spans:
                return await self._send(part, body.unstyled())
            raise

    async def _call_api(self, part: Part, body: Body) -> str | None:
        chat = int(part.place.address)
        if body.reaction and part.reply_to:
            await self._bot.set_message_reaction(chat, int(part.reply_to), body.reaction)
            return None
        if part.replaces:
            await self._bot.edit_message_text(
                body.styled.text,
                chat,
                int(part.replaces),
                entities=body.entities(),
                reply_markup=body.keyboard(),
                link_preview_options=_NO_PREVIEW,
            )
            return part.replaces
        message = await self._bot.send_message(
            chat,
            body.styled.text,
            entities=body.entities(),
            reply_markup=body.keyboard(),
            link_preview_options=_NO_PREVIEW,
            message_thread_id=_thread_id(part.place),
            reply_parameters=_reply_parameters(part),
        )
        return str(message.message_id)

    async def download(self, ref: str, limit: int) -> bytes:
        try:
            with translate_errors():
                file = await self._bot.get_file(ref)
                if (file.file_size or 0) > limit:
                    raise TooLarge
                return bytes(await file.download_as_bytearray(read_timeout=FETCH_TIMEOUT.total_seconds()))
        except Rejected as refusal:
            raise (TooLarge() if "too big" in str(refusal).lower() else refusal) from None

    async def read_message(self, place: Place, platform_id: str) -> Overheard:
        raise Unavailable(
            _("Telegram doesn't show me a message that wasn't sent to me, unless you reply to it with /pin")
        )

    async def room_presence(self, place: Place, people: Collection[str]) -> RoomPresence:
        return await members.room_presence(self._bot, self._context, int(place.address), self._me.id, people)

    async def show_typing(self, part: Part) -> None:
        with translate_errors():
            await self._bot.send_chat_action(int(part.place.address), "typing", _thread_id(part.place))

    async def retract(self, place: Place, platform_id: str) -> None:
        with translate_errors():
            await self._bot.delete_message(int(place.address), int(platform_id))

    async def close(self) -> None:
        for task in self._background_tasks:
            task.cancel()
        await self._client.close()


def _thread_id(place: Place) -> int | None:
    return int(place.thread) if place.thread else None


def _reply_parameters(part: Part) -> ReplyParameters | None:
    quoted = part.reply_to if part.place.is_room else None
    return ReplyParameters(int(quoted), allow_sending_without_reply=True) if quoted else None
