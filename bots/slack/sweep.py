"""After a gap, goes through all of the bot's chats, slowly enough to leave it most of Slack's rate."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable
from functools import partial

from pydantic import ValidationError

from bots.common.adapter import Gone, RateLimited, Rejected, SendError
from bots.slack import history
from bots.slack.backfill import Backfill
from bots.slack.client import Client
from core.base.clock import backoff
from core.db.database import Outage

log = logging.getLogger(__name__)

Read = Callable[[], Awaitable[None]]

_LONGEST_WAIT = 60


class Sweep:
    def __init__(self, client: Client, backfill: Backfill, interval: float) -> None:
        self._client = client
        self._backfill = backfill
        self._interval = interval
        self._reads: deque[Read] = deque()

    async def run(self) -> None:
        """Sweep after each gap. One that opens meanwhile is swept once this round has tried everything."""
        gap_opened = self._backfill.gap_opened
        while await gap_opened.wait():
            gap_opened.clear()
            self._reads = deque([self._list_channels])
            rounds = 0
            while self._reads and not (rounds and gap_opened.is_set()):
                await asyncio.sleep(backoff(self._interval, _LONGEST_WAIT, rounds) if rounds else 0)
                self._reads = await self._round()
                rounds += 1
            if not gap_opened.is_set():
                self._backfill.close_gaps()

    async def _round(self) -> deque[Read]:
        """Try each read once, and return those that may work later."""
        to_retry: deque[Read] = deque()
        while self._reads:
            read = self._reads.popleft()
            wait = self._interval
            try:
                await read()
            except (Gone, Rejected, ValidationError) as refusal:
                log.warning("slack.backfill_refused %r", refusal)
            except (SendError, Outage) as cause:
                log.warning("slack.backfill_failed %r", cause)
                to_retry.append(read)
                if isinstance(cause, RateLimited):
                    wait = max(wait, cause.seconds)
            await asyncio.sleep(wait)
        return to_retry

    async def _list_channels(self) -> None:
        self._reads += [partial(self._read, channel, "") for channel in await history.channels(self._client)]

    async def _read(self, channel: str, thread: str) -> None:
        self._reads += [partial(self._read, channel, root) for root in await self._backfill.read(channel, thread)]
