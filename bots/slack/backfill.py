"""Reads back what was said to Bethink while it was not listening. Slack's own retries come late, and soon end."""

import asyncio
import logging
from datetime import timedelta
from decimal import Decimal
from typing import Any

from pydantic import ValidationError

from bots.common.adapter import Receive, SendError
from bots.common.context import AdapterContext
from bots.slack import history, translate
from bots.slack.client import Client
from bots.slack.gaps import Gaps
from bots.slack.payloads import Post, Posted
from bots.slack.receiver import Ack, PayloadReceiver
from bots.slack.settings import SlackSettings
from core.base.events import Act, Deleted, Edit, Event, Message
from core.base.ids import EventId
from core.db.database import Outage

log = logging.getLogger(__name__)

_STATE_KEY = "gaps"
_TIMEOUT = 1.5  # An event must be acknowledged within three seconds.
# Shares of Slack's rate for reads. The rest is kept for replies, which may have to look for themselves first.
_SWEEP_SHARE = 0.4
_ON_DEMAND_SHARE = 0.8
_SECOND = timedelta(seconds=1)
_MAX_LOOK_BACK = timedelta(days=1)  # how far back messages are read after a gap


async def forget(context: AdapterContext) -> None:
    """Drop the record of gaps. When events come by HTTP, no gateway sees what was received."""
    await context.write(_STATE_KEY, None)


class Backfill:
    """Stands between the socket and the gateway, and reads a conversation back before its next event."""

    def __init__(self, client: Client, context: AdapterContext, receiver: PayloadReceiver, receive: Receive) -> None:
        self.gap_opened = asyncio.Event()
        """There is a new gap."""
        self._client = client
        self._context = context
        self._receiver = receiver
        self._forward = receive
        self._tuning = SlackSettings.of(context.settings).slack
        self._gaps = Gaps(heard=self._now())
        self._is_first_connection = False
        self._changed = asyncio.Event()
        self._latest = Decimal(0)
        self._in_progress = 0
        self._caught_up: set[tuple[str, str]] = set()

    def _now(self) -> Decimal:
        return Decimal(f"{self._context.clock.now().timestamp():.6f}")

    async def load(self) -> None:
        if kept := await self._context.read(_STATE_KEY):
            self._gaps = Gaps.model_validate_json(kept)
        self._is_first_connection = not kept

    async def keep_saving(self) -> None:
        """Save the gaps whenever they change, without holding up acknowledgements."""
        while True:
            await self._changed.wait()
            self._changed.clear()
            try:
                await self._context.write(_STATE_KEY, self._gaps.model_dump_json())
            except Outage:
                self._changed.set()
                await asyncio.sleep(self._tuning.backfill_every)

    def note_gap(self) -> None:
        """Open a gap that ends now. What was said before the very first connection is not Bethink's to answer."""
        if not self._is_first_connection:
            self._gaps.open(self._now(), earliest=self._now() - _MAX_LOOK_BACK // _SECOND)
            self._caught_up = set()
            self.gap_opened.set()
        self._is_first_connection = False
        self._changed.set()

    def close_gaps(self) -> None:
        self._gaps.close(self._now())
        self._advance()

    async def take(self, body: dict[str, Any]) -> Ack | None:
        self._in_progress += 1
        try:
            ack = await self._receiver.take(body, self._receive)
        finally:
            self._in_progress -= 1
        if ack is None:
            self.note_gap()
        elif self._latest > self._gaps.heard:
            self._advance()
        return ack

    def _advance(self) -> None:
        if not self._in_progress:  # Otherwise an earlier message may still be on its way to the inbox.
            self._gaps.heard = max(self._gaps.heard, self._latest)
        self._changed.set()

    async def read(self, channel: str, thread: str) -> list[str]:
        """Deliver the missed messages of a channel or a thread.

        For a channel, return the threads still to be read: its history has no replies, only their times.
        """
        caught_up = self._caught_up
        if not self._gaps.unread or (thread and (channel, thread) in caught_up):
            return []
        start = min(self._gaps.unread)
        found = await self._fetch(channel, thread, _SWEEP_SHARE, earlier=0 if thread else _MAX_LOOK_BACK // _SECOND)
        async with self._receiver.channel_lock(channel):
            await self._deliver(channel, thread, found)
        caught_up.add((channel, thread))
        return [post.ts for post in found if not thread and Decimal(post.latest_reply) > start]

    async def _receive(self, event: Event) -> EventId | None:
        if isinstance(event, Deleted):  # A page that still shows it may be in hand.
            self._mark_handled(event.address, event.platform_id)
        if isinstance(event, Act) and (not isinstance(event, Message) or event.addressed or event.may_follow_up):
            opens_thread = event.place.thread == event.platform_id
            await self._catch_up(event.place.address, "" if opens_thread else event.place.thread)
        if not (isinstance(event, Message) and event.addressed and event.platform_id):
            return await self._forward(event)
        if not isinstance(event, Edit) and self._gaps.is_handled(event.place.address, event.platform_id):
            return None
        return await self._store(event)

    async def _catch_up(self, channel: str, thread: str) -> None:
        """Deliver a conversation's missed messages before its next event, if that can be done in time."""
        caught_up = self._caught_up
        if not self._gaps.unread or (channel, thread) in caught_up:
            return
        try:
            async with asyncio.timeout(_TIMEOUT):
                found = await self._fetch(channel, thread, _ON_DEMAND_SHARE)
            await self._deliver(channel, thread, found)
            caught_up.add((channel, thread))
        except (SendError, TimeoutError, ValidationError) as cause:  # The sweep will bring them, out of order.
            log.warning("slack.backfill_put_off channel=%s %r", channel, cause)

    async def _fetch(self, channel: str, thread: str, share: float, *, earlier: int = 0) -> list[Post]:
        oldest = min(self._gaps.unread) - earlier
        latest = max(self._gaps.unread.values())
        found = history.posts(
            self._client, channel, thread, share, oldest=str(oldest), latest=str(latest), inclusive=True
        )
        return sorted([post async for post in found], key=lambda post: Decimal(post.ts))

    async def _deliver(self, channel: str, thread: str, found: list[Post]) -> None:
        """Store the missed messages that are addressed to Bethink.

        The others are left out, as it cannot be told whether the room was listened to at the time.
        """
        me = await self._client.me()
        for post in found:
            is_missed = thread in (post.root, post.ts) and self._gaps.is_missing(channel, post.ts)
            if is_missed and translate.is_for_me(channel, post, me):
                event = await self._receiver.as_user_action(Posted(channel=channel, **dict(post)))
                if isinstance(event, Message):
                    await self._store(event)

    async def _store(self, message: Message) -> EventId | None:
        event_id = await self._forward(message)
        if message.place.is_room or not isinstance(message, Edit):  # Only there can an edit stand for its message.
            self._latest = max(self._latest, Decimal(message.platform_id))
            self._mark_handled(message.place.address, message.platform_id)
        return event_id

    def _mark_handled(self, channel: str, ts: str) -> None:
        if self._gaps.is_missing(channel, ts):
            self._gaps.mark_handled(channel, ts)
            self._changed.set()
