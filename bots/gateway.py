"""Runs an adapter: signs in, leases its bot, then carries events in and replies out."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any, TypeVar

from bots.adapter import Adapter, Flooded, SendError
from bots.bridge import transact
from bots.courier import Courier
from bots.door import Door
from bots.fetcher import Fetcher
from bots.pace import Pace
from bots.previews import Previews
from bots.roster import keep_rolls
from core import pause
from core.clock import backoff
from core.database import Outage
from core.errors import Fault
from core.ids import ChatId
from core.install import Install
from core.leases import Lease, LeaseLost
from core.settings import PLATFORM_NEEDS

log = logging.getLogger(__name__)

Result = TypeVar("Result")

_WATCH = 0.5


async def _insistently(work: Coroutine[Any, Any, Result]) -> Result:
    """Cancelled, it cancels `work` until that ends. Client libraries swallow a cancellation that comes mid-request."""
    task = asyncio.create_task(work)
    try:
        return await asyncio.shield(task)
    finally:
        while task.cancel():
            await asyncio.wait([task], timeout=_WATCH)


class _Done(Exception):
    """The adapter has nothing more to listen to."""


async def serve(install: Install, adapter: Adapter) -> None:
    """Keeps a platform served until cancelled. Nothing that goes wrong with it reaches another."""
    # A task group that is failing drops a cancellation, so the wish to stop is also kept here.
    stopping = asyncio.Event()
    try:
        with install.leases.pulses.running(adapter.platform):
            serving = asyncio.create_task(_keep_serving(install, adapter, stopping))
            try:
                await asyncio.shield(serving)
            finally:
                stopping.set()
                serving.cancel()
                await asyncio.wait([serving])
    finally:
        await adapter.close()


async def _keep_serving(install: Install, adapter: Adapter, stopping: asyncio.Event) -> None:
    tuning = install.settings.delivery
    explain = partial(install.leases.pulses.explain, adapter.platform, secrets=install.settings.secrets())
    tries = 0
    while True:
        tries += 1
        wait = backoff(tuning.retry, tuning.retry_longest, tries)
        try:
            lease = await wait_for_lease(install, adapter)
            log.info("gateway.serving platform=%s", adapter.platform)
            tries = 0
            await serve_leased(install, adapter, lease)
        except* (Fault, SendError, Outage, LeaseLost) as known:
            error = known.exceptions[0]
            wait = max(wait, error.seconds) if isinstance(error, Flooded) else wait
            log.error("gateway.interrupted platform=%s %s", adapter.platform, error)
            if isinstance(error, Fault | SendError):
                explain(str(error))
        except* Exception:
            log.exception("gateway.failed platform=%s", adapter.platform)
            explain("Its adapter broke down. Search the log for gateway.failed.")
        if stopping.is_set():
            return
        install.leases.pulses.doubt(adapter.platform)
        await asyncio.sleep(wait)


async def wait_for_lease(install: Install, adapter: Adapter) -> Lease:
    name = f"bot:{adapter.platform}:{await _insistently(adapter.connect())}"
    # The holder may have a send that it could not record yet, and a successor would repeat it.
    acquire = partial(install.leases.acquire, name, spares_holder=True)
    lease = await asyncio.to_thread(acquire)
    if lease is None:
        log.info("gateway.standing_by platform=%s another gateway holds this bot", adapter.platform)
        install.leases.pulses.retract(adapter.platform)
    while lease is None:
        await asyncio.sleep(_WATCH)
        lease = await asyncio.to_thread(acquire)
    return lease


async def serve_leased(install: Install, adapter: Adapter, lease: Lease, only: ChatId | None = None) -> None:
    """Serves until the adapter stops listening, and then gives up the lease."""
    try:
        async with asyncio.TaskGroup() as tasks:

            def spawn(work: Coroutine[Any, Any, None]) -> None:
                tasks.create_task(_insistently(work))

            pace = Pace(adapter.abilities)
            previews = Previews(install, adapter, pace, spawn)
            courier = Courier(install, adapter, pace, previews, lease, only)
            fetcher = Fetcher(install, adapter, spawn, only)
            # The courier is cancelled once, and then finishes its last sends.
            tasks.create_task(_after_any_pause(install, adapter, courier.run))
            spawn(fetcher.run())
            relay = partial(_relay, install, adapter, [courier.stir, fetcher.stir], previews, only)
            spawn(_after_any_pause(install, adapter, relay))
            spawn(keep_rolls(install, adapter))
            spawn(_watch(lease))
            await _insistently(adapter.listen(Door(install, adapter, pace, spawn).receive))
            raise _Done
    except* _Done:
        pass
    finally:
        await asyncio.to_thread(install.leases.release, lease)


async def _after_any_pause(install: Install, adapter: Adapter, work: Callable[[], Coroutine[Any, Any, None]]) -> None:
    """The terminal and the web chat are Bethink's own, and are answered even while sending is paused."""
    while adapter.platform in PLATFORM_NEEDS and await transact(install, pause.is_on):
        await asyncio.sleep(_WATCH)
    await work()


async def _relay(
    install: Install, adapter: Adapter, stirs: list[Callable[[], None]], previews: Previews, only: ChatId | None
) -> None:
    async for progress in install.signals.listen(adapter.platform):
        if progress is None:
            for stir in stirs:
                stir()
        elif only in (None, progress.chat_id):
            previews.update(progress)


async def _watch(lease: Lease) -> None:
    while not lease.over.is_set():
        await asyncio.sleep(_WATCH)
    raise LeaseLost("another gateway has taken over")
