"""The one place where the parts are put together."""

import asyncio
import logging
from collections.abc import AsyncIterator, Collection, Coroutine, Iterator
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, closing, contextmanager
from typing import Any, Literal

from bots import gateway
from bots.adapter import Adapter
from bots.bridge import transact
from bots.webhook import Receiver
from cli import platforms, sandbox
from cli.platforms import Platform
from cli.servers.embedded import servers
from core import leases, schema
from core.clock import Clock, SystemClock
from core.database import Database
from core.errors import Fault
from core.install import Install
from core.leases import LeaseKeeper
from core.people import codes
from core.settings import Settings
from core.tools.local.watching import watching
from core.tools.toolbox import Toolbox
from core.vault import watching as vaults
from core.webhooks import Webhook
from jobs.clock import ticking
from jobs.signals import RedisSignals, check_redis
from jobs.worker import working

log = logging.getLogger(__name__)

Role = Literal["gateway", "worker", "clock", "web"]
EVERY_ROLE: tuple[Role, ...] = ("gateway", "worker", "clock", "web")


@contextmanager
def opened(settings: Settings, clock: Clock | None = None) -> Iterator[Install]:
    """An install with its servers up and its schema current."""
    with ExitStack() as stack:
        addresses = stack.enter_context(servers(settings))
        check_redis(addresses.redis_url)
        schema.migrate(addresses.database_url)
        database = stack.enter_context(closing(Database(addresses.database_url, settings.database)))
        with database.transaction() as tx:
            name = f"bethink-{tx.value('SELECT id FROM install').hex[:8]}"
            if addresses.alone:
                leases.revoke_all(tx)
        signals = stack.enter_context(closing(RedisSignals(addresses.redis_url, name)))
        keeper = stack.enter_context(closing(LeaseKeeper(database, settings.leases)))
        yield Install(settings, database, clock or SystemClock(), signals, keeper)


@contextmanager
def equipped(settings: Settings, *, waits: bool = False) -> Iterator[Toolbox]:
    """With `waits`, which needs a thread with no event loop, each outside tool is ready or has failed."""
    with closing(Toolbox(settings)) as toolbox:
        if waits:
            sandbox.provide(settings)
        toolbox.prepare()
        if waits:
            toolbox.wait(settings.tools.start_timeout)
        yield toolbox


@asynccontextmanager
async def running(install: Install, roles: Collection[Role]) -> AsyncIterator[None]:
    """On the way out the workers stop first, so that the gateway can still send their last replies."""
    async with AsyncExitStack() as stack:
        if "web" in roles:
            _start_web(stack, install, may_go_without=len(roles) > 1)
        if "gateway" in roles:
            await _start_gateway(stack, install)
        threads = ExitStack()
        stack.push_async_callback(asyncio.to_thread, threads.close)
        if "worker" in roles:
            threads.enter_context(working(install, threads.enter_context(equipped(install.settings))))
            threads.enter_context(watching(install, sandbox.provide))
            threads.enter_context(vaults.watching(install))
        if "clock" in roles:
            threads.enter_context(ticking(install))
        yield


def _start(stack: AsyncExitStack, work: Coroutine[Any, Any, None]) -> None:
    task = asyncio.create_task(work)
    stack.push_async_callback(asyncio.wait, [task])
    stack.callback(task.cancel)


def _adapters(install: Install, wanted: list[Platform]) -> Iterator[Adapter]:
    """A platform that is set up wrongly is left out, and the others run."""
    for platform in wanted:
        try:
            yield platform.adapter(install)
        except Exception as error:
            log.error("gateway.left_out platform=%s %s", platform.name, error, exc_info=not isinstance(error, Fault))


def _start_web(stack: AsyncExitStack, install: Install, *, may_go_without: bool) -> None:
    from web import server

    try:
        listener = server.bind(install.settings)
    except Fault as fault:
        if not may_go_without:
            raise
        log.error("web.not_started %s Everything else runs without it.", fault)
        return
    hooked = [platform for platform in platforms.set_in(install.settings) if platform.uses_webhook(install.settings)]
    hooks: dict[str, Webhook] = {}
    for adapter in _adapters(install, hooked):
        hooks[adapter.platform] = Receiver(install, adapter)
        stack.push_async_callback(adapter.close)
    _start(stack, server.serve(install, listener, hooks))


async def _start_gateway(stack: AsyncExitStack, install: Install) -> None:
    wanted = platforms.set_in(install.settings)
    if not wanted:
        log.warning("gateway.no_platform Only the terminal is served. Run bethink setup to add a platform.")
    elif code := await transact(install, codes.issue_claim):
        print(f"To become the owner, send this one-time code to your bot in a private chat: {code}", flush=True)
    for adapter in _adapters(install, wanted):
        _start(stack, gateway.serve(install, adapter))
