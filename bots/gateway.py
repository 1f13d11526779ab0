"""Runs an adapter: signs in, leases its bot, then carries events in and replies out."""

import asyncio
import logging

from bots.adapter import Adapter, Flooded, SendError
from bots.courier import Courier
from bots.door import Door
from bots.pace import Pace
from bots.previews import Previews
from core.clock import backoff
from core.database import Outage
from core.errors import Fault
from core.ids import ChatId
from core.leases import Lease, LeaseLost
from core.turn.install import Install

log = logging.getLogger(__name__)

_WATCH = 0.5


class _Done(Exception):
    """The adapter has nothing more to listen to."""


async def serve(install: Install, adapter: Adapter) -> None:
    """Keeps a platform served until cancelled. Nothing that goes wrong with it reaches another."""
    tuning = install.settings.delivery
    tries = 0
    try:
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
            except* Exception:
                log.exception("gateway.failed platform=%s", adapter.platform)
            await asyncio.sleep(wait)
    finally:
        await adapter.close()


async def wait_for_lease(install: Install, adapter: Adapter) -> Lease:
    name = f"bot:{adapter.platform}:{await adapter.connect()}"
    lease = await asyncio.to_thread(install.leases.acquire, name)
    if lease is None:
        log.info("gateway.standing_by platform=%s another gateway holds this bot", adapter.platform)
    while lease is None:
        await asyncio.sleep(_WATCH)
        lease = await asyncio.to_thread(install.leases.acquire, name)
    return lease


async def serve_leased(install: Install, adapter: Adapter, lease: Lease, only: ChatId | None = None) -> None:
    """Serves until the adapter stops listening, and then gives up the lease."""
    try:
        async with asyncio.TaskGroup() as tasks:
            pace = Pace(adapter.abilities)
            previews = Previews(install, adapter, pace, tasks.create_task)
            courier = Courier(install, adapter, pace, previews, lease, only)
            tasks.create_task(courier.run())
            tasks.create_task(_relay(install, adapter, courier, previews, only))
            tasks.create_task(_watch(lease))
            await adapter.listen(Door(install, adapter, pace, tasks.create_task).receive)
            raise _Done
    except* _Done:
        pass
    finally:
        await asyncio.to_thread(install.leases.release, lease)


async def _relay(install: Install, adapter: Adapter, courier: Courier, previews: Previews, only: ChatId | None) -> None:
    async for progress in install.signals.listen(adapter.platform):
        if progress is None:
            courier.stir()
        elif only in (None, progress.chat_id):
            previews.update(progress)


async def _watch(lease: Lease) -> None:
    while not lease.over.is_set():
        await asyncio.sleep(_WATCH)
    raise LeaseLost("another gateway has taken over")
