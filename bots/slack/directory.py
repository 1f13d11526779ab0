"""Who people are, from a cache over users.info."""

import asyncio
import logging
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime, timedelta
from itertools import islice

from cachetools import LRUCache

from bots.common.adapter import RateLimited, SendError, Unreachable
from bots.common.context import AdapterContext
from bots.slack.client import Client, Refused, translated
from bots.slack.payloads import User
from bots.slack.translate import as_sender
from core.base.events import Sender

log = logging.getLogger(__name__)

_REMEMBERED = 20_000
_MOST_NAMES = 30  # Slack allows a hundred look-ups a minute, and senders need them more.
_PATIENCE = 2  # An event must be acknowledged within three seconds.
_PROFILE_LIFETIME = timedelta(minutes=10)


class Directory:
    def __init__(self, client: Client, context: AdapterContext) -> None:
        self._client = client
        self._context = context
        self._lifetime = _PROFILE_LIFETIME
        self._known: LRUCache[str, tuple[Sender, datetime]] = LRUCache(_REMEMBERED)

    async def sender(self, user: str) -> Sender:
        """Raises `Unreachable` rather than guess, when it takes their profile to tell whether they get in."""
        with suppress(Refused, Unreachable):
            return await self._profile(user)
        if stored := await self._context.profile(user):
            return stored
        guest = Sender(user, user, is_guest=True)
        try:  # Slack delivers a command or a press only once, so it is worth a second try.
            return await self._profile(user)
        except Refused:
            return guest
        except Unreachable:
            if await self._context.is_member(guest):
                return guest
            raise

    async def names(self, users: Iterable[str]) -> dict[str, str]:
        """Those that can be had."""
        names = {}

        async def add(user: str) -> None:
            with suppress(SendError):
                names[user] = (await self._profile(user)).name

        await asyncio.gather(*map(add, islice(dict.fromkeys(users), _MOST_NAMES)))
        return names

    async def _profile(self, user: str) -> Sender:
        """While Slack cannot be asked, an old profile is better than none."""
        now, known = self._context.clock.now(), self._known.get(user)
        if known and now < known[1]:
            return known[0]
        try:
            async with asyncio.timeout(_PATIENCE):
                with translated():
                    answer = await self._client.web.users_info(user=user, include_locale=True)
        except (SendError, TimeoutError) as cause:
            log.warning("slack.no_profile user=%s %r", user, cause)
            if known:
                if isinstance(cause, RateLimited):
                    self._known[user] = (known[0], now + timedelta(seconds=cause.seconds))
                return known[0]
            if isinstance(cause, Refused):
                raise
            raise Unreachable(f"users.info failed: {cause!r}") from None
        sender = as_sender(User.model_validate(answer["user"]), await self._client.me())
        self._known[user] = (sender, now + self._lifetime)
        return sender
