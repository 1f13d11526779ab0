"""The Slack adapter."""

import logging
from collections.abc import Collection
from contextlib import suppress
from functools import partial

from bots.common.adapter import Adapter, Capabilities, Gone, Rate, Receive, RoomPresence
from bots.common.context import AdapterContext
from bots.slack import backfill, files, history, sending, socket_mode, webhook
from bots.slack.client import NO_EVENT_SOURCE, Client, translate_errors
from bots.slack.directory import Directory
from bots.slack.receiver import PayloadReceiver
from bots.slack.render import render
from bots.slack.settings import SlackSettings
from bots.slack.translate import PLATFORM
from bots.slack.uploads import Uploads
from core.base.errors import Fault
from core.base.events import Overheard, Place
from core.base.replies import Reply
from core.base.webhooks import HookRequest, HookResponse
from core.chat.parts import Part, Upload
from core.db.database import Outage

log = logging.getLogger(__name__)


class SlackAdapter(Adapter):
    platform = PLATFORM
    capabilities = Capabilities(
        streams=True,
        deduplicates=True,
        room_preview_every=2,
        previews=(Rate(30, 60),),  # Of the 50 updates a minute, the rest are for the answers that replace them.
        overall=(Rate(300, 60),),
        per_private_chat=(Rate(3, 3),),
        per_room=(Rate(3, 3),),
    )

    def __init__(self, context: AdapterContext) -> None:
        self._context = context
        self._settings = SlackSettings.of(context.settings)
        self._client = Client(context.settings)
        self._directory = Directory(self._client, context)
        self._receiver = PayloadReceiver(self._client, self._directory, context)
        self._uploads = Uploads(self._client, context)
        self._is_secret_right: bool | None = None

    async def connect(self) -> str:
        if not (self._settings.slack_app_token or self._settings.slack_signing_secret):
            raise Fault(NO_EVENT_SOURCE)
        me = await self._client.sign_in()
        log.info("slack.signed_in bot=@%s workspace=%s", me.user, me.team_id)
        return me.user_id

    async def listen(self, receive: Receive) -> None:
        if self._settings.slack_app_token:
            backfiller = backfill.Backfill(self._client, self._context, self._receiver, receive)
            await backfiller.load()
            await socket_mode.listen(self._client, self._context, backfiller)
        else:
            await backfill.forget(self._context)
            self._context.beat()
            await self._client.watch_token()

    async def handle(self, request: HookRequest, receive: Receive) -> HookResponse:
        secret = self._settings.slack_signing_secret
        if self._settings.slack_app_token or not secret:
            return HookResponse(404)
        take = partial(self._receiver.take, receive=receive)
        response = await webhook.answer(request, secret.get_secret_value(), self._context.clock, take)
        await self._note_signature(is_right=response.status != 401)
        return response

    async def _note_signature(self, *, is_right: bool) -> None:
        """Tell the owner whether the signing secret is right, which only a request can show.

        Anyone can send a wrong signature, so one that is right settles it.
        """
        if self._is_secret_right or self._is_secret_right == is_right:
            return
        with suppress(Outage):
            await self._context.report_webhook(None if is_right else webhook.WRONG_SIGNATURE)
            self._is_secret_right = is_right

    def render(self, reply: Reply) -> list[str]:
        return [body.model_dump_json() for body in render(reply)]

    async def send(self, part: Part) -> str | None:
        return await sending.send(self._client, part)

    async def send_file(self, part: Part, file: Upload) -> str | None:
        return await sending.checking_for_outage(self._client, part, self._uploads.send(part, file))

    async def retract(self, place: Place, platform_id: str) -> None:
        with translate_errors():
            await self._client.web.chat_delete(channel=place.address, ts=platform_id)

    async def download(self, ref: str, limit: int) -> bytes:
        return await files.download(self._client, ref, limit)

    async def read_message(self, place: Place, platform_id: str) -> Overheard:
        return await history.read_message(self._client, self._directory, place, platform_id)

    async def read_thread(self, place: Place, before: str) -> list[Overheard]:
        return await history.read_thread(self._client, self._directory, place, before)

    async def room_presence(self, place: Place, people: Collection[str]) -> RoomPresence:
        members = self._client.paginate("conversations.members", "members", channel=place.address)
        try:
            return RoomPresence({member async for member in members if member in people})
        except Gone:
            return RoomPresence()

    async def close(self) -> None:
        await self._client.aclose()
