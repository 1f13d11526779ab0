"""Runs an adapter: signs in, leases its bot, then carries events in and replies out."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any, TypeVar

from bots.common.adapter import Adapter, RateLimited, SendError
from bots.common.bridge import transact
from bots.gateway.fetcher import Fetcher
from bots.gateway.previews import Previews
from bots.gateway.rate_limits import SendRateLimiter
from bots.gateway.receiver import EventReceiver
from bots.gateway.room_members import keep_members_current
from bots.gateway.sender import OutboxSender
from core.base.clock import backoff
from core.base.errors import Fault
from core.base.ids import ChatId
from core.db import pause
from core.db.database import Outage
from core.db.leases import Lease, LeaseLost
from core.db.runtime import Runtime

log = logging.getLogger(__name__)

Result = TypeVar("Result")

_POLL_INTERVAL = 0.5


async def _with_forced_cancellation(work: Coroutine[Any, Any, Result]) -> Result:
    """Await `work`, and when cancelled, keep cancelling it until it ends.

    Client libraries swallow a cancellation that comes in the middle of a request.
    """
    task = asyncio.create_task(work)
    try:
        return await asyncio.shield(task)
    finally:
        while task.cancel():
            await asyncio.wait([task], timeout=_POLL_INTERVAL)


class _ListeningEnded(Exception):
    """The adapter has nothing more to listen to."""


async def serve(runtime: Runtime, adapter: Adapter) -> None:
    """Serve a platform until cancelled. Nothing that goes wrong with it reaches another."""
    # A task group that is failing drops a cancellation, so the wish to stop is also kept here.
    stopping = asyncio.Event()
    try:
        with runtime.leases.heartbeats.running(adapter.platform):
            serving = asyncio.create_task(_keep_serving(runtime, adapter, stopping))
            try:
                await asyncio.shield(serving)
            finally:
                stopping.set()
                serving.cancel()
                await asyncio.wait([serving])
    finally:
        await adapter.close()


async def _keep_serving(runtime: Runtime, adapter: Adapter, stopping: asyncio.Event) -> None:
    tuning = runtime.settings.delivery
    explain = partial(runtime.leases.heartbeats.report_problem, adapter.platform, secrets=runtime.settings.secrets())
    tries = 0
    while True:
        tries += 1
        wait = backoff(tuning.retry, tuning.retry_longest, tries)
        try:
            lease = await wait_for_lease(runtime, adapter)
            log.info("gateway.serving platform=%s", adapter.platform)
            tries = 0
            await serve_leased(runtime, adapter, lease)
        except* (Fault, SendError, Outage, LeaseLost) as known:
            error = known.exceptions[0]
            if isinstance(error, RateLimited):
                wait = max(wait, error.seconds)
            log.error("gateway.interrupted platform=%s %s", adapter.platform, error)
            if isinstance(error, Fault | SendError):
                explain(str(error))
        except* Exception:
            log.exception("gateway.failed platform=%s", adapter.platform)
            explain("Its adapter broke down. Search the log for gateway.failed.")
        if stopping.is_set():
            return
        runtime.leases.heartbeats.mark_unhealthy(adapter.platform)
        await asyncio.sleep(wait)


async def wait_for_lease(runtime: Runtime, adapter: Adapter) -> Lease:
    """Sign in, and stand by until no other gateway holds this bot."""
    name = f"bot:{adapter.platform}:{await _with_forced_cancellation(adapter.connect())}"
    # The holder may have a send that it could not record yet, and a successor would repeat it.
    acquire = partial(runtime.leases.acquire, name, spares_holder=True)
    lease = await asyncio.to_thread(acquire)
    if lease is None:
        log.info("gateway.standing_by platform=%s another gateway holds this bot", adapter.platform)
        runtime.leases.heartbeats.clear_problem(adapter.platform)
    while lease is None:
        await asyncio.sleep(_POLL_INTERVAL)
        lease = await asyncio.to_thread(acquire)
    return lease


async def serve_leased(runtime: Runtime, adapter: Adapter, lease: Lease, only: ChatId | None = None) -> None:
    """Serve until the adapter stops listening, and then give up the lease."""
    try:
        async with asyncio.TaskGroup() as tasks:

            def spawn(work: Coroutine[Any, Any, None]) -> None:
                tasks.create_task(_with_forced_cancellation(work))

            limiter = SendRateLimiter(adapter.capabilities)
            previews = Previews(runtime, adapter, limiter, spawn)
            outbox_sender = OutboxSender(runtime, adapter, limiter, previews, lease=lease, only=only)
            fetcher = Fetcher(runtime, adapter, spawn, only)
            # The sender is cancelled once, and then finishes its last sends.
            tasks.create_task(_after_any_pause(runtime, adapter, outbox_sender.run))
            spawn(fetcher.run())
            relay = partial(_relay_signals, runtime, adapter, [outbox_sender.notify, fetcher.notify], previews, only)
            spawn(_after_any_pause(runtime, adapter, relay))
            spawn(keep_members_current(runtime, adapter))
            spawn(_watch_lease(lease))
            receiver = EventReceiver(runtime, adapter, limiter, spawn)
            await _with_forced_cancellation(adapter.listen(receiver.receive))
            raise _ListeningEnded
    except* _ListeningEnded:
        pass
    finally:
        await asyncio.to_thread(runtime.leases.release, lease)


async def _after_any_pause(runtime: Runtime, adapter: Adapter, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
    """Run `work` once sending is not paused.

    The terminal and the web chat are Bethink's own, and are answered even during a pause.
    """
    is_pausable = runtime.settings.platform(adapter.platform) is not None
    while is_pausable and await transact(runtime, pause.is_on):
        await asyncio.sleep(_POLL_INTERVAL)
    await work()


async def _relay_signals(
    runtime: Runtime, adapter: Adapter, notifiers: list[Callable[[], None]], previews: Previews, only: ChatId | None
) -> None:
    async for progress in runtime.signals.listen(adapter.platform):
        if progress is None:
            for notify in notifiers:
                notify()
        elif only in (None, progress.chat_id):
            previews.update(progress)


async def _watch_lease(lease: Lease) -> None:
    while not lease.over.is_set():
        await asyncio.sleep(_POLL_INTERVAL)
    raise LeaseLost("another gateway has taken over")
