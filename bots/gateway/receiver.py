"""Lets events in, and turns strangers away without storing anything about them."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from contextlib import AbstractContextManager, suppress
from datetime import datetime, timedelta
from typing import Any

from cachetools import TTLCache

from bots.common.adapter import Adapter, SendError
from bots.common.bridge import transact
from bots.gateway.rate_limits import SendRateLimiter
from core.base.events import MOST_FAILURES, Act, Event, Message
from core.base.i18n import _, speaking
from core.base.ids import EventId
from core.base.replies import Reply
from core.chat import languages
from core.chat.parts import Part
from core.db import pause
from core.db.database import Outage
from core.db.runtime import Runtime
from core.intake import receiving as intake_receiving

log = logging.getLogger(__name__)

Spawn = Callable[[Coroutine[Any, Any, None]], object]

_CACHE_SIZE = 10_000
_REFUSAL_MEMORY = timedelta(days=1)
_CODE_ATTEMPTS = 5
_CODE_ATTEMPT_WINDOW = timedelta(hours=1)


class EventReceiver:
    def __init__(self, runtime: Runtime, adapter: Adapter, limiter: SendRateLimiter, spawn: Spawn) -> None:
        self._runtime = runtime
        self._adapter = adapter
        self._limiter = limiter
        self._spawn = spawn
        self._refused: TTLCache[str, bool, datetime] = TTLCache(_CACHE_SIZE, _REFUSAL_MEMORY, runtime.clock.now)
        self._wrong_codes: TTLCache[str, int, datetime] = TTLCache(_CACHE_SIZE, _CODE_ATTEMPT_WINDOW, runtime.clock.now)

    async def receive(self, event: Event) -> EventId | None:
        """Store an event and return its id. While the database is down, keep trying."""
        tuning = self._runtime.settings.turns
        failures = 0
        while failures < MOST_FAILURES:
            try:
                return await self._admit(event)
            except Outage as error:
                log.warning("gateway.waiting_for_database %s", error)
            except Exception:
                failures += 1
                log.exception("gateway.event_failed platform=%s try=%d", self._adapter.platform, failures)
            await asyncio.sleep(tuning.retry)
        if isinstance(event, Act):
            with self._speaking_to(event):
                self._spawn(self._notify(event, _("Sorry, I couldn't take that message in. The fault is in my log.")))
        return None

    def _speaking_to(self, event: Act) -> AbstractContextManager[None]:
        text = event.text if isinstance(event, Message) else ""
        return speaking(languages.of_sender(self._runtime.settings, event.sender, text).locale)

    async def _admit(self, event: Event) -> EventId | None:
        sender = event.sender.address if isinstance(event, Act) else ""
        wrong_codes = self._wrong_codes.get(sender, 0)
        may_try = wrong_codes < _CODE_ATTEMPTS
        receipt = await asyncio.to_thread(intake_receiving.receive, self._runtime, event, may_try_code=may_try)
        if receipt.wrong_code:
            self._wrong_codes[sender] = wrong_codes + 1
        if receipt.is_stranger and isinstance(event, Act):
            who = f"{event.place.platform}:{sender}"
            with self._speaking_to(event):
                refusal = _(
                    "Sorry, I'm a private assistant. To join, ask my owner for an invite code. Your id is `{who}`.",
                    who=who,
                )
            too_many_attempts = wrong_codes > _CODE_ATTEMPTS
            if receipt.notice and not too_many_attempts:
                self._spawn(self._notify(event, receipt.notice))
            elif sender not in self._refused:
                self._spawn(self._notify(event, refusal))
            self._refused.setdefault(sender, True)
        return receipt.event_id

    async def _notify(self, event: Act, text: str) -> None:
        """Reply to an event directly. This bypasses the outbox, and so is tried only once."""
        with suppress(Outage):
            if await transact(self._runtime, pause.is_on):
                return
        [body] = self._adapter.render(Reply(text))
        part = Part(event.place, body, event.key, event.sent_at, reply_to=event.platform_id or None)
        slot = await self._limiter.take(event.place.address, is_room=event.place.is_room, urgent=False)
        with slot, suppress(SendError):
            await self._adapter.send(part)
