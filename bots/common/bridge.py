"""Calls synchronous `core` from the event loop."""

import asyncio
import time
from collections.abc import Callable
from typing import TypeVar

from core.db.database import Tx
from core.db.runtime import Runtime

Result = TypeVar("Result")


async def transact(runtime: Runtime, work: Callable[[Tx], Result]) -> Result:
    """Run `work` in a transaction, in a thread."""

    def run() -> Result:
        with runtime.database.transaction() as tx:
            return work(tx)

    return await asyncio.to_thread(run)


async def query(runtime: Runtime, work: Callable[[Tx], Result]) -> Result:
    """Run `work` in a thread with no transaction. It must be a single statement."""

    def run() -> Result:
        with runtime.database.statement() as tx:
            return work(tx)

    return await asyncio.to_thread(run)


async def transact_unless_stalled(runtime: Runtime, work: Callable[[Tx], Result]) -> Result | None:
    """Run `work` like `transact`, as the last check before a send.

    Return None after a stall so long that another gateway may have done the sending.
    """
    began = time.monotonic()
    result = await transact(runtime, work)
    return result if time.monotonic() - began < runtime.settings.leases.lifetime / 2 else None
