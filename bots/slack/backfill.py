"""Reads back what was said to Bethink while no socket was open. Slack's own retries come late, and soon end."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable
from contextlib import suppress
from decimal import Decimal
from functools import partial
from typing import Any

from pydantic import ValidationError

from bots.adapter import Flooded, Gone, Receive, Rejected, SendError
from bots.desk import Desk
from bots.slack import history, translate
from bots.slack.client import Client
from bots.slack.gaps import Gaps
from bots.slack.payloads import Post, Posted
from bots.slack.reception import Ack, Reception
from core.database import Outage
from core.events import Event, Message
from core.ids import EventId

log = logging.getLogger(__name__)

_KEY = "gaps"
_PATIENCE = 2  # An event must be acknowledged within three seconds.


async def forget(desk: Desk) -> None:
    """For when events come by HTTP, where no gateway sees what was heard."""
    await desk.write(_KEY, None)


class Backfill:
    """Stands between the socket and the gateway. It goes through every chat slowly, and any that speaks at once."""

    def __init__(self, client: Client, desk: Desk, reception: Reception, receive: Receive) -> None:
        self._client = client
        self._desk = desk
        self._reception = reception
        self._pass_on = receive
        self._tuning = desk.settings.slack
        self._gaps = Gaps(heard=self._now())
        self._latest = Decimal(0)
        self._in_hand = 0
        self._opened, self._changed = asyncio.Event(), asyncio.Event()
        self._is_first = False
        self._caught_up: set[tuple[str, str]] = set()
        self._taken: set[tuple[str, str]] = set()
        """The inbox would not know them all: it has no stranger's, and an edit has a key of its own."""
        self._reads: deque[Callable[[], Awaitable[None]]] = deque()

    def _now(self) -> Decimal:
        return Decimal(f"{self._desk.clock.now().timestamp():.6f}")

    async def load(self) -> None:
        if kept := await self._desk.read(_KEY):
            self._gaps = Gaps.model_validate_json(kept)
        self._is_first = not kept

    def note_gap(self) -> None:
        """A socket has opened, and none was open just before. What came before the very first is not Bethink's."""
        if not self._is_first:
            self._gaps.open(self._now(), earliest=self._now() - self._tuning.backfill_reach)
            self._caught_up.clear()
            self._opened.set()
        self._is_first = False
        self._changed.set()

    async def take(self, body: dict[str, Any]) -> Ack | None:
        self._in_hand += 1
        try:
            return await self._reception.take(body, self._receive)
        finally:
            self._in_hand -= 1
            self._advance()

    def _advance(self) -> None:
        """Not while an earlier message may still be on its way to the inbox."""
        if not self._in_hand and self._latest > self._gaps.heard:
            self._gaps.heard = self._latest
            self._changed.set()

    async def _receive(self, event: Event) -> EventId | None:
        if not (isinstance(event, Message) and event.addressed and event.platform_id):
            return await self._pass_on(event)
        channel, thread = event.place.address, event.place.thread
        if self._gaps.unread and thread != event.platform_id and (channel, thread) not in self._caught_up:
            try:
                async with asyncio.timeout(_PATIENCE):
                    found = await self._fetch(channel, thread)
                await self._deliver(channel, thread, found)
            except (SendError, TimeoutError, ValidationError) as cause:  # They will come after this one.
                log.warning("slack.backfill_put_off channel=%s %r", channel, cause)
        return await self._store(event)

    async def _store(self, message: Message) -> EventId | None:
        event_id = await self._pass_on(message)
        self._latest = max(self._latest, Decimal(message.platform_id))
        if self._gaps.unread:
            self._taken.add((message.place.address, message.platform_id))
        return event_id

    async def _fetch(self, channel: str, thread: str, *, earlier: int = 0) -> list[Post]:
        oldest, latest = max(min(self._gaps.unread) - earlier, 0), max(self._gaps.unread.values())
        found = history.posts(self._client, channel, thread, oldest=str(oldest), latest=str(latest), inclusive=True)
        return sorted([post async for post in found], key=lambda post: Decimal(post.ts))

    async def _deliver(self, channel: str, thread: str, found: list[Post]) -> None:
        """Only what is addressed to Bethink: whether a room was listened to at the time cannot be told."""
        me = await self._client.me()
        for post in found:
            is_missed = self._gaps.covers(post.ts) and (channel, post.ts) not in self._taken
            if is_missed and thread in (post.root, post.ts) and translate.is_for_me(channel, post, me):
                event = await self._reception.as_act(Posted(channel=channel, **dict(post)))
                if isinstance(event, Message):
                    await self._store(event)
        self._caught_up.add((channel, thread))

    async def record(self) -> None:
        """Keeps the ledger up to date, behind the acknowledgements."""
        while True:
            await self._changed.wait()
            self._changed.clear()
            try:
                await self._desk.write(_KEY, self._gaps.model_dump_json())
            except Outage:
                self._changed.set()
                await asyncio.sleep(self._tuning.backfill_every)

    async def sweep(self) -> None:
        while True:
            await self._opened.wait()
            self._opened.clear()
            begun = dict(self._gaps.unread)
            self._reads.append(self._list_channels)
            while self._reads:
                await asyncio.sleep(await self._try(self._reads.popleft()))
            self._gaps.close(begun)
            if not self._gaps.unread:
                self._taken.clear()
            self._advance()
            self._changed.set()

    async def _try(self, read: Callable[[], Awaitable[None]]) -> float:
        """Returns how long to wait before the next."""
        try:
            with suppress(Gone):
                if self._gaps.unread:
                    await read()
        except (Rejected, ValidationError) as refusal:
            log.warning("slack.backfill_refused %r", refusal)
        except (SendError, Outage) as cause:
            log.warning("slack.backfill_failed %r", cause)
            self._reads.append(read)
            if isinstance(cause, Flooded):
                return max(cause.seconds, self._tuning.backfill_every)
        return self._tuning.backfill_every

    async def _list_channels(self) -> None:
        self._reads += [partial(self._read, channel, "") for channel in await history.channels(self._client)]

    async def _read(self, channel: str, thread: str) -> None:
        """A channel's history has no replies, but each root says when its latest was."""
        if thread and (channel, thread) in self._caught_up:
            return
        found = await self._fetch(channel, thread, earlier=0 if thread else self._tuning.backfill_reach)
        async with self._reception.line(channel):
            await self._deliver(channel, thread, found)
        if not thread:
            roots = [post.ts for post in found if Decimal(post.latest_reply) > min(self._gaps.unread)]
            self._reads += [partial(self._read, channel, root) for root in roots]
