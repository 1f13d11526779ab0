"""The Telegram adapter."""

import asyncio
import logging
from contextlib import suppress
from dataclasses import replace

from telegram import LinkPreviewOptions, ReplyParameters, Update, error

from bots.adapter import Abilities, InDoubt, Rate, Receive, Rejected, SendError, Unreachable
from bots.telegram.client import PRIVACY_MODE, Client, translated
from bots.telegram.polling import poll
from bots.telegram.render import Body, render
from bots.telegram.translate import PLATFORM, Me, translate
from core.clock import Clock
from core.delivery.parts import Part
from core.errors import Fault
from core.events import Place
from core.ids import EventId
from core.replies import Reply
from core.settings import Settings
from core.skills.catalogue import COMMANDS

log = logging.getLogger(__name__)

_NO_PREVIEW = LinkPreviewOptions(is_disabled=True)


class TelegramAdapter:
    platform = PLATFORM
    abilities = Abilities(
        drafts=True,
        edits=True,
        room_edit_every=3,
        overall=(Rate(30, 1),),
        per_private_chat=(Rate(3, 3),),
        per_room=(Rate(3, 3), Rate(20, 60)),
    )

    def __init__(self, settings: Settings, clock: Clock) -> None:
        self._settings = settings
        self._clock = clock
        self._client = Client(settings)
        self._bot = self._client.bot
        self._me = Me(0, "")

    async def connect(self) -> str:
        user = await self._client.sign_in()
        self._me = Me(user.id, user.username or "")
        log.info("telegram.signed_in bot=@%s", user.username)
        if not user.can_read_all_group_messages:
            log.warning("telegram.privacy_mode %s", PRIVACY_MODE)
        return str(user.id)

    async def listen(self, receive: Receive) -> None:
        async with asyncio.TaskGroup() as errands:

            async def take(update: Update) -> None:
                if event := translate(update, self._me, self._clock.now()):
                    await receive(event)
                if update.callback_query:
                    errands.create_task(self._stop_spinner(update.callback_query.id))

            errands.create_task(self._publish_menu())
            await poll(self._bot, self._settings, take)

    async def _publish_menu(self) -> None:
        with suppress(error.TelegramError):
            await self._bot.set_my_commands([(command.name, command.summary) for command in COMMANDS])

    async def _stop_spinner(self, query_id: str) -> None:
        with suppress(error.TelegramError):
            await self._bot.answer_callback_query(query_id)

    def render(self, reply: Reply) -> list[str]:
        return [body.model_dump_json() for body in render(reply)]

    async def send(self, part: Part) -> str | None:
        try:
            return await self._send(part, Body.model_validate_json(part.body))
        except InDoubt:
            try:
                await self._client.sign_in()
            except (SendError, Fault):  # It is the network and not this message, so this try does not count.
                raise Unreachable("Telegram is not answering") from None
            raise

    async def _send(self, part: Part, body: Body) -> str | None:
        """What Telegram refuses is sent again in a plainer way, for as long as there is one."""
        try:
            with translated():
                return await self._call(part, body)
        except Rejected as refusal:
            complaint = str(refusal).lower()
            if "not modified" in complaint:
                return part.replaces
            if body.reaction:
                return await self._send(part, Body(styled=body.styled))
            if part.place.thread and ("thread" in complaint or "topic" in complaint):
                return await self._send(replace(part, place=replace(part.place, thread=""), reply_to=None), body)
            if part.replaces and ("edit" in complaint or not body.styled.spans):
                return await self._send(replace(part, replaces=None), body)
            if body.styled.spans:
                return await self._send(part, body.unstyled())
            raise

    async def _call(self, part: Part, body: Body) -> str | None:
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
        quoted = part.reply_to if part.place.is_room else None
        message = await self._bot.send_message(
            chat,
            body.styled.text,
            entities=body.entities(),
            reply_markup=body.keyboard(),
            link_preview_options=_NO_PREVIEW,
            message_thread_id=_thread(part.place),
            reply_parameters=ReplyParameters(int(quoted), allow_sending_without_reply=True) if quoted else None,
        )
        return str(message.message_id)

    async def show_typing(self, place: Place) -> None:
        with translated():
            await self._bot.send_chat_action(int(place.address), "typing", _thread(place))

    async def show_draft(self, place: Place, event_id: EventId, body: str) -> None:
        draft = Body.model_validate_json(body)
        with translated():
            try:
                await self._bot.send_message_draft(
                    int(place.address), event_id, draft.styled.text, _thread(place), entities=draft.entities()
                )
            except error.InvalidToken:  # The library's name for a 404: this server is older than drafts.
                self.abilities = replace(self.abilities, drafts=False)
                raise

    async def retract(self, place: Place, platform_id: str) -> None:
        with translated():
            await self._bot.delete_message(int(place.address), int(platform_id))

    async def close(self) -> None:
        await self._client.close()


def _thread(place: Place) -> int | None:
    return int(place.thread) if place.thread else None
