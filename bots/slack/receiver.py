"""What happens to a payload before it is acknowledged, whichever way it came."""

import asyncio
import logging
from typing import Any
from weakref import WeakValueDictionary

from pydantic import ValidationError

from bots.common.adapter import Gone, Receive, SendError
from bots.common.context import AdapterContext
from bots.slack import payloads, translate
from bots.slack.client import Client, translate_errors
from bots.slack.directory import Directory
from bots.slack.payloads import Command, HomeOpened, Notice
from bots.slack.render import home
from core.base.errors import Fault
from core.base.events import Event
from core.base.i18n import ENGLISH, N_, _, speaking
from core.base.markup.slack import mentioned_users
from core.base.replies import Reply
from core.db.database import Outage

log = logging.getLogger(__name__)

Ack = dict[str, str]
"""The body of an acknowledgement. That of a command is shown, only to whoever gave it."""


class PayloadReceiver:
    def __init__(self, client: Client, directory: Directory, context: AdapterContext) -> None:
        self._client = client
        self._directory = directory
        self._context = context
        self._channel_locks: WeakValueDictionary[str, asyncio.Lock] = WeakValueDictionary()

    def channel_lock(self, channel: str) -> asyncio.Lock:
        """Return the lock that keeps a channel's events in order, however long a look-up takes."""
        return self._channel_locks.setdefault(channel, asyncio.Lock())

    async def take(self, body: dict[str, Any], receive: Receive) -> Ack | None:
        """Store a payload's event, and return the acknowledgement.

        None means that it was not stored, and must go unacknowledged so that Slack sends it again.
        """
        try:
            notice = payloads.read(body)
        except ValidationError as error:
            log.warning("slack.unreadable_payload %s", error)
            return {}
        if notice is None:
            return {}
        try:
            async with self.channel_lock(translate.channel_of(notice)):
                return await self._take(notice, receive)
        except Exception as error:
            log.warning("slack.not_taken %r", error, exc_info=not isinstance(error, SendError | Fault | Outage))
            if not isinstance(notice, Command):
                return None
            with speaking(self._context.settings.language or ENGLISH):  # Neither Slack nor the database may answer.
                return _ephemeral(_("I couldn't take that in. Please try again."))

    async def _take(self, notice: Notice, receive: Receive) -> Ack:
        me = await self._client.me()
        if isinstance(notice, HomeOpened):
            await self._show_home(notice.user)
        elif isinstance(notice, Command) and not await self._is_bot_in(notice.channel_id):
            with speaking(await self._context.locale_of(await self._directory.sender(notice.user_id))):
                absent = N_("I'm not in this conversation. Message me directly, or add me: /invite @{name}")
                return _ephemeral(_(absent, name=me.user))
        elif event := translate.as_chat_change(notice, me) or await self.as_user_action(notice):
            await receive(event)
        return {}

    async def as_user_action(self, notice: Notice) -> Event | None:
        me = await self._client.me()
        if not (actor := translate.actor(notice, me)):
            return None
        user, markup = actor
        sender = await self._directory.sender(user)
        names = await self._directory.names(other for other in mentioned_users(markup) if other != me.user_id)
        return translate.as_user_action(notice, translate.Participants(me, sender, names), self._context.clock.now())

    async def _is_bot_in(self, channel: str) -> bool:
        """Return whether the bot is in a conversation. A command can be given even in two other people's DM."""
        try:
            with translate_errors():
                answer = await self._client.web.conversations_info(channel=channel)
        except SendError as error:
            return not isinstance(error, Gone)
        return bool(answer["channel"].get("is_member", True))

    async def _show_home(self, user: str) -> None:
        if await self._context.is_paused():
            return
        sender = await self._directory.sender(user)
        sections = await self._context.overview(sender)
        if sections is None:
            with speaking(await self._context.locale_of(sender)):
                refusal = N_("Sorry, I'm a private assistant. To join, give my owner your id: `{who}`")
                sections = [Reply(_(refusal, who=f"slack:{user}"))]
        with translate_errors():
            await self._client.web.views_publish(user_id=user, view={"type": "home", "blocks": home(sections)})


def _ephemeral(words: str) -> Ack:
    return {"response_type": "ephemeral", "text": words}
