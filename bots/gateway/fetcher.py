"""Fetches what events are waiting for, so that no download holds up receiving."""

import asyncio
import logging
from contextlib import suppress

from bots.common.adapter import Adapter, Gone, RateLimited, Rejected, SendError, TooLarge, Unavailable
from bots.common.bridge import query, transact
from bots.gateway.receiver import Spawn
from core.base.i18n import _, speaking
from core.base.ids import ChatId
from core.chat import attachments, chats, languages
from core.chat.attachments import FETCH_TIMEOUT, PendingAttachment
from core.db.database import Outage, Tx
from core.db.runtime import Runtime

log = logging.getLogger(__name__)


_YIELD_TO_REPLIES = 0.02  # Seconds. The same signal announces a reply, which someone is waiting for.
_MAX_TRIES = 3
_MAX_CONCURRENT = 4


class Fetcher:
    def __init__(self, runtime: Runtime, adapter: Adapter, spawn: Spawn, only: ChatId | None) -> None:
        self._runtime = runtime
        self._tuning = runtime.settings.attachments
        self._adapter = adapter
        self._spawn = spawn
        self._only = only
        self._in_progress: set[int] = set()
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
                    await asyncio.sleep(_YIELD_TO_REPLIES)

    async def start_waiting(self) -> None:
        """Begin to fetch what is waiting, as far as there is room."""
        for pending in await self._claim():
            self._in_progress.add(pending.id)
            self._spawn(self._fetch(pending))

    async def _claim(self) -> list[PendingAttachment]:
        platform = self._adapter.platform
        busy = list(self._in_progress)
        most = _MAX_CONCURRENT - len(busy)
        return await query(
            self._runtime, lambda tx: attachments.claim(tx, platform, busy=busy, most=most, only=self._only)
        )

    async def _fetch(self, pending: PendingAttachment) -> None:
        try:
            with suppress(Outage):
                with speaking(await transact(self._runtime, lambda tx: self._locale_for(tx, pending))):
                    outcome = await self._try_download(pending)
                if isinstance(outcome, bytes):
                    await transact(self._runtime, lambda tx: attachments.save(tx, pending.id, outcome))
                elif outcome:
                    await transact(self._runtime, lambda tx: attachments.fail(tx, pending.id, outcome))
                await asyncio.to_thread(self._runtime.signals.wake, pending.conversation_id, pending.lane)
        finally:
            self._in_progress.discard(pending.id)
            self.notify()

    def _locale_for(self, tx: Tx, pending: PendingAttachment) -> str:
        return languages.of(tx, self._runtime.settings, chats.get(tx, pending.conversation_id)).locale

    async def _try_download(self, pending: PendingAttachment) -> bytes | str | None:
        """Return the content, or the reason why there will be none, or None to try again."""
        try:
            async with asyncio.timeout(FETCH_TIMEOUT.total_seconds()):
                return await self._download(pending)
        except TooLarge:
            return attachments.too_large(self._tuning.largest)
        except Unavailable as refusal:
            return str(refusal)
        except (Rejected, Gone):
            return _("the platform would not give it to me")
        except Outage:
            raise
        except Exception as error:
            is_expected = isinstance(error, SendError | TimeoutError)
            log.warning("fetch.failed attachment=%d %r", pending.id, error, exc_info=not is_expected)
            if pending.tries >= _MAX_TRIES:
                return _("the download kept failing; please send it again")
            if isinstance(error, RateLimited):
                wait = error.seconds
            else:
                wait = self._runtime.settings.delivery.retry * pending.tries
            await asyncio.sleep(min(wait, FETCH_TIMEOUT.total_seconds()))
            return None

    async def _download(self, pending: PendingAttachment) -> bytes:
        if pending.kind not in ("thread", "message"):
            return await self._adapter.download(pending.ref, self._tuning.largest)
        place = (await transact(self._runtime, lambda tx: chats.get(tx, pending.conversation_id))).place
        if pending.kind == "thread":
            return attachments.pack(await self._adapter.read_thread(place, pending.ref))
        return attachments.pack([await self._adapter.read_message(place, pending.ref)])
