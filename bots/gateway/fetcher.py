"""Fetches what events are waiting for, so that no download holds up receiving."""

import asyncio
import logging
from contextlib import suppress

from bots.common.adapter import Adapter, Gone, RateLimited, Rejected, SendError, TooLarge, Unavailable
from bots.common.bridge import query, transact
from bots.gateway.receiver import Spawn
from core.base.ids import ChatId
from core.chat import attachments, chats
from core.chat.attachments import FETCH_TIMEOUT, PendingAttachment
from core.db.database import Outage
from core.db.runtime import Runtime

log = logging.getLogger(__name__)


_AFTER_REPLIES = 0.02  # Seconds. The same signal announces a reply, which someone is waiting for.
_FETCH_TRIES = 3
_FETCHES_AT_ONCE = 4


class Fetcher:
    def __init__(self, runtime: Runtime, adapter: Adapter, spawn: Spawn, only: ChatId | None) -> None:
        self._runtime = runtime
        self._tuning = runtime.settings.attachments
        self._adapter = adapter
        self._spawn = spawn
        self._only = only
        self._busy: set[int] = set()
        self._notified = asyncio.Event()

    def notify(self) -> None:
        self._notified.set()

    async def run(self) -> None:
        while True:
            self._notified.clear()
            with suppress(Outage):
                await self.start_waiting()
            with suppress(TimeoutError):
                async with asyncio.timeout(self._runtime.settings.delivery.slow_poll):
                    await self._notified.wait()
                    await asyncio.sleep(_AFTER_REPLIES)

    async def start_waiting(self) -> None:
        """Begin to fetch what is waiting, as far as there is room."""
        for wanted in await self._claim():
            self._busy.add(wanted.id)
            self._spawn(self._fetch(wanted))

    async def _claim(self) -> list[PendingAttachment]:
        platform, busy = self._adapter.platform, list(self._busy)
        most = _FETCHES_AT_ONCE - len(busy)
        return await query(
            self._runtime, lambda tx: attachments.claim(tx, platform, busy=busy, most=most, only=self._only)
        )

    async def _fetch(self, wanted: PendingAttachment) -> None:
        try:
            with suppress(Outage):
                got = await self._try(wanted)
                if isinstance(got, bytes):
                    await transact(self._runtime, lambda tx: attachments.save(tx, wanted.id, got))
                elif got:
                    await transact(self._runtime, lambda tx: attachments.fail(tx, wanted.id, got))
                await asyncio.to_thread(self._runtime.signals.wake, wanted.conversation_id, wanted.lane)
        finally:
            self._busy.discard(wanted.id)
            self.notify()

    async def _try(self, wanted: PendingAttachment) -> bytes | str | None:
        """The content, or why there will be none, or None to try again."""
        try:
            async with asyncio.timeout(FETCH_TIMEOUT.total_seconds()):
                return await self._ask_platform(wanted)
        except TooLarge:
            return attachments.too_large(self._tuning.largest)
        except Unavailable as refusal:
            return str(refusal)
        except (Rejected, Gone):
            return "the platform would not give it to me"
        except Outage:
            raise
        except Exception as error:
            log.warning(
                "fetch.failed attachment=%d %r",
                wanted.id,
                error,
                exc_info=not isinstance(error, SendError | TimeoutError),
            )
            if wanted.tries >= _FETCH_TRIES:
                return "the download kept failing; please send it again"
            wait = (
                error.seconds
                if isinstance(error, RateLimited)
                else self._runtime.settings.delivery.retry * wanted.tries
            )
            await asyncio.sleep(min(wait, FETCH_TIMEOUT.total_seconds()))
            return None

    async def _ask_platform(self, wanted: PendingAttachment) -> bytes:
        if wanted.kind not in ("thread", "message"):
            return await self._adapter.download(wanted.ref, self._tuning.largest)
        place = (await transact(self._runtime, lambda tx: chats.get(tx, wanted.conversation_id))).place
        if wanted.kind == "thread":
            return attachments.pack(await self._adapter.read_thread(place, wanted.ref))
        return attachments.pack([await self._adapter.read_message(place, wanted.ref)])
