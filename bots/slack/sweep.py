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
    def __init__(self, client: Client, backfill: Backfill, every: float) -> None:
        self._client = client
        self._backfill = backfill
        self._every = every
        self._reads: deque[Read] = deque()

    async def run(self) -> None:
        """A gap that opens meanwhile is swept once this round has tried everything."""
        opened = self._backfill.opened
        while await opened.wait():
            opened.clear()
            self._reads, rounds = deque([self._list_channels]), 0
            while self._reads and not (rounds and opened.is_set()):
                await asyncio.sleep(backoff(self._every, _LONGEST_WAIT, rounds) if rounds else 0)
                self._reads, rounds = await self._round(), rounds + 1
            if not opened.is_set():
                self._backfill.close_gaps()

    async def _round(self) -> deque[Read]:
        """Returns the reads that may work later."""
        again: deque[Read] = deque()
        while self._reads:
            read, wait = self._reads.popleft(), self._every
            try:
                await read()
            except (Gone, Rejected, ValidationError) as refusal:
                log.warning("slack.backfill_refused %r", refusal)
            except (SendError, Outage) as cause:
                log.warning("slack.backfill_failed %r", cause)
                again.append(read)
                wait = max(wait, cause.seconds) if isinstance(cause, RateLimited) else wait
            await asyncio.sleep(wait)
        return again

    async def _list_channels(self) -> None:
        self._reads += [partial(self._read, channel, "") for channel in await history.channels(self._client)]

    async def _read(self, channel: str, thread: str) -> None:
        self._reads += [partial(self._read, channel, root) for root in await self._backfill.read(channel, thread)]
