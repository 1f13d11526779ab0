"""Takes in a platform's events over HTTP. It holds no lease, since the inbox absorbs whatever comes twice."""

import asyncio
import logging
from collections.abc import Coroutine
from typing import Any

from bots.common.adapter import Adapter, SendError
from bots.gateway.rate_limits import SendRateLimiter
from bots.gateway.receiver import EventReceiver
from core.base.errors import Fault
from core.base.webhooks import HookRequest, HookResponse
from core.db.database import Outage
from core.db.runtime import Runtime

log = logging.getLogger(__name__)

_TIMEOUT = 10


class WebhookReceiver:
    def __init__(self, runtime: Runtime, adapter: Adapter) -> None:
        self._adapter = adapter
        self._receiver = EventReceiver(runtime, adapter, SendRateLimiter(adapter.capabilities), self._spawn)
        self._tasks: set[asyncio.Task[None]] = set()
        self._signing_in = asyncio.Lock()
        self._is_signed_in = False

    def _spawn(self, work: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(work)
        self._tasks.add(task)
        task.add_done_callback(self._tasks.discard)

    async def __call__(self, request: HookRequest) -> HookResponse:
        """Answer one request, signing in first if need be.

        Anything but a 2xx makes the platform deliver the event again.
        """
        try:
            async with asyncio.timeout(_TIMEOUT):
                async with self._signing_in:
                    if not self._is_signed_in:
                        await self._adapter.connect()
                        self._is_signed_in = True
                return await self._adapter.handle(request, self._receiver.receive)
        except (Fault, SendError, Outage, TimeoutError) as error:
            log.error("webhook.not_taken platform=%s %r", self._adapter.platform, error)
            return HookResponse(503)
