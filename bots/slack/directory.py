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
from bots.slack.client import Client, Refused, translate_errors
from bots.slack.payloads import User
from bots.slack.translate import as_sender
from core.base.events import Sender

log = logging.getLogger(__name__)

_CACHE_SIZE = 20_000
_MAX_NAMES = 30  # Slack allows a hundred look-ups a minute, and senders need them more.
_TIMEOUT = 2  # An event must be acknowledged within three seconds.
_PROFILE_LIFETIME = timedelta(minutes=10)


class Directory:
    def __init__(self, client: Client, context: AdapterContext) -> None:
        self._client = client
        self._context = context
        self._lifetime = _PROFILE_LIFETIME
        self._cache: LRUCache[str, tuple[Sender, datetime]] = LRUCache(_CACHE_SIZE)

    async def sender(self, user: str) -> Sender:
        """Return a user as a sender.

        If it takes their profile to tell whether they get in, and there is none, raise `Unreachable` rather than guess.
        """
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
        """Return the names of those users who can be looked up, by id."""
        names = {}

        async def add(user: str) -> None:
            with suppress(SendError):
                names[user] = (await self._profile(user)).name

        await asyncio.gather(*map(add, islice(dict.fromkeys(users), _MAX_NAMES)))
        return names

    async def _profile(self, user: str) -> Sender:
        """Return a user's profile from the cache or from Slack. While Slack cannot be asked, an old one serves."""
        now = self._context.clock.now()
        cached, expires_at = self._cache.get(user, (None, now))
        if cached and now < expires_at:
            return cached
        try:
            async with asyncio.timeout(_TIMEOUT):
                with translate_errors():
                    answer = await self._client.web.users_info(user=user, include_locale=True)
        except (SendError, TimeoutError) as cause:
            log.warning("slack.no_profile user=%s %r", user, cause)
            if cached:
                if isinstance(cause, RateLimited):
                    self._cache[user] = (cached, now + timedelta(seconds=cause.seconds))
                return cached
            if isinstance(cause, Refused):
                raise
            raise Unreachable(f"users.info failed: {cause!r}") from None
        sender = as_sender(User.model_validate(answer["user"]), await self._client.me())
        self._cache[user] = (sender, now + self._lifetime)
        return sender
