"""Sends what is in the outbox: in order within a chat, with no chat waiting for another."""

import asyncio
import logging
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta

from bots.common.adapter import Adapter, Gone, InDoubt, Moved, RateLimited, Rejected, SendError, TooLarge
from bots.common.bridge import query, transact, transact_unless_stalled
from bots.gateway.previews import Previews
from bots.gateway.rate_limits import SendRateLimiter
from core.base.clock import backoff
from core.base.events import ChatMoved
from core.base.i18n import _
from core.base.ids import ChatId
from core.base.replies import Reply
from core.chat import chats, parts
from core.chat.parts import Attempt, DueReply
from core.db.database import Outage, Tx
from core.db.leases import Lease, LeaseLost
from core.db.runtime import Runtime
from core.features.nudges import sending as nudge_sending
from core.features.reminders import ringing

log = logging.getLogger(__name__)

_SHUTDOWN_GRACE = 3  # Seconds that sends get on shutdown. Cut off, one may be repeated.
_SENDS_IN_DOUBT = 3
_SAFE_SENDS_IN_DOUBT = 25  # where a resend cannot show twice; they span about ten minutes
_BACKGROUND_CHATS = 16  # chats being sent reminders at once; replies are not counted


class OutboxSender:
    def __init__(
        self,
        runtime: Runtime,
        adapter: Adapter,
        limiter: SendRateLimiter,
        previews: Previews,
        *,
        lease: Lease,
        only: ChatId | None,
    ) -> None:
        self._runtime = runtime
        self._tuning = runtime.settings.delivery
        self._adapter = adapter
        self._limiter = limiter
        self._previews = previews
        self._lease = lease
        self._only = only
        self._in_progress: dict[ChatId, tuple[DueReply, asyncio.Task[None]]] = {}
        self._notified = asyncio.Event()

    def notify(self) -> None:
        self._notified.set()

    async def run(self) -> None:
        try:
            while True:
                self._notified.clear()
                await self._dispatch()
                with suppress(TimeoutError):
                    async with asyncio.timeout(self._tuning.poll):
                        await self._notified.wait()
        finally:
            with suppress(TimeoutError):
                async with asyncio.timeout(_SHUTDOWN_GRACE):
                    await self.send_due()

    async def send_due(self) -> bool:
        """Send each chat's next part, and wait for all that is being sent. Returns whether there was any."""
        await self._dispatch()
        return bool(await asyncio.gather(*(task for _, task in self._in_progress.values())))

    async def _dispatch(self) -> None:
        platform = self._adapter.platform
        now = self._runtime.clock.now()
        busy = list(self._in_progress)
        with suppress(Outage):
            for due in await query(self._runtime, lambda tx: parts.due(tx, platform, now, busy=busy, only=self._only)):
                if due.is_awaited or self._has_room_in_background(due):
                    self._in_progress[due.chat_id] = (due, asyncio.create_task(self._send_next_part(due)))

    def _has_room_in_background(self, due: DueReply) -> bool:
        background_sends = sum(not other.is_awaited for other, _ in self._in_progress.values())
        if background_sends >= _BACKGROUND_CHATS:
            return False
        return not self._limiter.is_reserved_for_replies(due.chat_id, is_room=due.is_room)

    async def _send_next_part(self, due: DueReply) -> None:
        """Send one part of a reply, and record the outcome."""

        def begin(tx: Tx) -> Attempt | None:
            self._lease.check(tx, lock=False)  # Locked by every send, it could not be renewed.
            if due.event_id is None and ringing.withdraw_if_outdated(tx, due.outbox_id):
                return None
            may_send = nudge_sending.may_send(tx, self._runtime, due)
            return parts.begin(tx, self._runtime, due, self._render) if may_send else None

        try:
            answers_one = due.event_id is not None and not (due.is_room or due.is_begun)
            slot = await self._limiter.take(
                due.chat_id, is_room=due.is_room, urgent=due.is_awaited, exempt_from_chat_rate=answers_one
            )
            async with self._previews.suspended(due.chat_id):
                with slot:
                    attempt = await transact_unless_stalled(self._runtime, begin)
                    outcome = attempt and await self._send(due, attempt)
                if outcome:
                    await self._record(outcome)
        except Exception as error:
            is_expected = isinstance(error, Outage | LeaseLost)
            log.error("outbox.failed outbox=%d %s", due.outbox_id, error, exc_info=not is_expected)
            await asyncio.sleep(self._tuning.retry)
        finally:
            del self._in_progress[due.chat_id]
            self.notify()

    def _render(self, reply: Reply) -> list[str]:
        try:
            return self._adapter.render(reply)
        except Exception:
            log.exception("outbox.not_rendered")
            return self._adapter.render(Reply(_("Sorry, I wrote an answer that I can't show here. Please ask again.")))

    async def _send(self, due: DueReply, attempt: Attempt) -> Callable[[Tx], None]:
        """Send the part, and return a function that records the outcome in a transaction."""
        try:
            part, file = attempt.part, attempt.file
            platform_id = await (self._adapter.send_file(part, file) if file else self._adapter.send(part))
        except Exception as error:
            is_unexpected = not isinstance(error, SendError)
            log.warning(
                "outbox.not_sent outbox=%d part=%d %r", due.outbox_id, attempt.number, error, exc_info=is_unexpected
            )
            failure = InDoubt() if is_unexpected else error
            return lambda tx: self._recover(tx, due, attempt, failure)
        return lambda tx: parts.finish(tx, attempt, "sent", self._runtime.clock.now(), platform_id)

    def _recover(self, tx: Tx, due: DueReply, attempt: Attempt, failure: Exception) -> None:
        """Record a failed send: try again later, tell the person about a file, or give up."""
        tuning = self._tuning
        now = self._runtime.clock.now()
        place = attempt.part.place
        max_doubts = _SAFE_SENDS_IN_DOUBT if self._adapter.capabilities.deduplicates else _SENDS_IN_DOUBT
        match failure:
            case RateLimited(seconds=seconds):
                if not attempt.file:  # Nothing left, so there will be nothing to look for. A file may be half sent.
                    parts.refund_try(tx, attempt)
                chats.pause(tx, due.chat_id, now + timedelta(seconds=seconds))
            case Moved(address=address):
                chats.move(tx, ChatMoved(place.platform, place.address, address))
                wait = tuning.retry if attempt.tries > 1 else 0
                chats.pause(tx, due.chat_id, now + timedelta(seconds=wait))
            case TooLarge() if attempt.file:
                parts.replace_with_notice(tx, attempt, "too_large", self._render)
            case Gone() | Rejected() if attempt.file:  # A chat may bar only files. If it is gone, the excuse finds out.
                parts.replace_with_notice(tx, attempt, "refused", self._render)
            case InDoubt() if attempt.file and attempt.doubts + 1 >= _SENDS_IN_DOUBT:
                parts.replace_with_notice(tx, attempt, "unconfirmed", self._render)
            case Gone():
                chats.close(tx, due.chat_id, now)
                parts.close(tx, attempt.outbox_id, "undeliverable")
            case Rejected():
                parts.finish(tx, attempt, "failed", now)
            case InDoubt() if attempt.doubts + 1 >= max_doubts:
                parts.finish(tx, attempt, "unconfirmed", now)
            case _:
                if isinstance(failure, InDoubt):  # It waits too, or one bad second would use up every try.
                    parts.mark_uncertain(tx, attempt)
                wait = backoff(tuning.retry, tuning.retry_longest, attempt.tries)
                chats.pause(tx, due.chat_id, now + timedelta(seconds=wait))

    async def _record(self, outcome: Callable[[Tx], None]) -> None:
        """Record an outcome, however long the database is down, since an unrecorded send is repeated."""
        while True:
            with suppress(Outage):
                return await transact(self._runtime, outcome)
            await asyncio.sleep(self._tuning.retry)
