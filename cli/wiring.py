"""The one place where the parts are put together."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable, Collection, Iterator
from contextlib import AsyncExitStack, ExitStack, asynccontextmanager, closing, contextmanager, suppress
from typing import Literal

from bots.common.bridge import transact
from bots.gateway import serving as gateway_serving
from bots.web.adapter import WebAdapter
from cli import connections, platforms, sandbox
from cli.backups import making
from cli.live import LiveConfiguration
from cli.servers.embedded import servers
from core.agent.toolbox import Toolbox
from core.base.clock import Clock, SystemClock
from core.base.errors import Fault
from core.base.webhooks import Webhook
from core.chat import command_prefixes
from core.config.settings import Settings
from core.db import leases, schema
from core.db.database import Database, Outage
from core.db.heartbeats import SETTINGS
from core.db.leases import LeaseKeeper
from core.db.runtime import Runtime
from core.features.local_tools.watching import watching
from core.features.registry import FEATURES
from core.features.vault import watching as vaults
from core.people import codes
from jobs.clock import ticking
from jobs.signals import RedisSignals, check_redis
from jobs.worker import working

log = logging.getLogger(__name__)

Role = Literal["gateway", "worker", "clock", "web"]
EVERY_ROLE: tuple[Role, ...] = ("gateway", "worker", "clock", "web")

Follower = Callable[[], Awaitable[None]]
"""Brings a part in step with the settings. It does nothing if what it reads has not changed."""


@contextmanager
def _outage_as_fault() -> Iterator[None]:
    """Raise a database outage as a `Fault`.

    A running role waits for the database to come back. A command, or a role that is starting, ends.
    """
    try:
        yield
    except Outage as error:
        raise schema.connection_fault(error) from None


@contextmanager
def opened(settings: Settings, clock: Clock | None = None) -> Iterator[Runtime]:
    """Yield a runtime with its servers up, its schema current, and the stored settings laid over the host's."""
    with _outage_as_fault(), ExitStack() as stack:
        addresses = stack.enter_context(servers(settings))
        check_redis(addresses.redis_url)
        making.migrate(settings, addresses.database_url)
        database = stack.enter_context(closing(Database(addresses.database_url, settings.database)))
        with database.transaction() as tx:
            name = f"bethink-{tx.value('SELECT id FROM install').hex[:8]}"
            if addresses.alone:
                leases.revoke_all(tx)
        signals = stack.enter_context(closing(RedisSignals(addresses.redis_url, name)))
        keeper = stack.enter_context(closing(LeaseKeeper(database, settings.leases)))
        command_prefixes.register(settings.platforms)
        clock = clock or SystemClock()
        yield Runtime(LiveConfiguration(settings, database, clock), database, clock, signals, keeper, FEATURES)


@contextmanager
def open_toolbox(settings: Settings, *, wait: bool = False) -> Iterator[Toolbox]:
    """Yield the toolbox, with its outside tools starting.

    With `wait`, which needs a thread with no event loop, each outside tool is ready or has failed.
    """
    with closing(FEATURES.toolbox(settings)) as toolbox:
        if wait:
            sandbox.provide(settings)
        toolbox.prepare()
        if wait:
            toolbox.wait(settings.tools.start_timeout)
        yield toolbox


@asynccontextmanager
async def running(runtime: Runtime, roles: Collection[Role]) -> AsyncIterator[None]:
    """Run these roles. On the way out the workers stop first, so that the gateway can send their last replies."""
    async with AsyncExitStack() as stack:
        followers: list[Follower] = []
        if "worker" in roles:
            toolbox = stack.enter_context(open_toolbox(runtime.settings))
        else:
            toolbox = stack.enter_context(closing(runtime.features.toolbox(runtime.settings)))
        if "web" in roles:
            followers += _start_web(stack, runtime, toolbox, is_optional=len(roles) > 1)
        if "gateway" in roles:
            followers += _start_gateway(stack, runtime)
        await stack.enter_async_context(_following_settings(runtime, followers))
        threads = ExitStack()
        stack.push_async_callback(asyncio.to_thread, threads.close)
        if "worker" in roles:
            threads.enter_context(working(runtime, toolbox))
            threads.enter_context(watching(runtime, sandbox.provide))
            threads.enter_context(vaults.watching(runtime))
        if "clock" in roles:
            threads.enter_context(ticking(runtime))
        yield


@asynccontextmanager
async def _following_settings(runtime: Runtime, followers: list[Follower]) -> AsyncIterator[None]:
    stop = asyncio.Event()

    async def follow() -> None:
        for follower in followers:
            await follower()
        if problems := runtime.configuration.unusable:
            runtime.leases.heartbeats.report_problem(SETTINGS, " ".join(problems), ())
        else:
            runtime.leases.heartbeats.clear_problem(SETTINGS)

    async def keep_following() -> None:
        while True:
            with suppress(TimeoutError):
                await asyncio.wait_for(stop.wait(), runtime.settings.workers.settings_every)
                return
            try:
                await asyncio.to_thread(runtime.configuration.refresh)
                await follow()
            except Outage:
                continue  # The clock and the gateway report it.
            except Exception:
                log.exception("settings.not_followed")

    await follow()
    task = asyncio.create_task(keep_following())
    try:
        yield
    finally:
        stop.set()  # Not cancelled, so that an adapter is never left half restarted.
        await task


def _start_web(stack: AsyncExitStack, runtime: Runtime, toolbox: Toolbox, *, is_optional: bool) -> list[Follower]:
    from web import server
    from web.callers import AppState

    try:
        listener = server.bind(runtime.settings)
    except Fault as fault:
        if not is_optional:
            raise
        log.error("web.not_started %s Everything else runs without it.", fault)
        return []
    log.info("web.listening port=%d To open the dashboard, run: bethink dashboard", listener.getsockname()[1])
    hooks: dict[str, Webhook] = {}
    webhook_connections = connections.for_web(runtime, hooks)
    stack.push_async_callback(webhook_connections.aclose)
    connections.start(stack, gateway_serving.serve(runtime, WebAdapter(runtime)))
    connections.start(stack, server.serve(AppState(runtime, toolbox), listener, hooks))
    return [webhook_connections.follow]


def _start_gateway(stack: AsyncExitStack, runtime: Runtime) -> list[Follower]:
    if not platforms.set_in(runtime.settings):
        log.warning("gateway.no_platform Only the terminal is served. Run bethink setup to add a platform.")
    has_offered = False

    async def offer_claim() -> None:
        nonlocal has_offered
        if platforms.set_in(runtime.settings) and not has_offered:
            if code := await transact(runtime, codes.issue_claim):
                print(f"To become the owner, send this one-time code to your bot in a private chat: {code}", flush=True)
            has_offered = True

    platform_connections = connections.for_gateway(runtime)
    stack.push_async_callback(platform_connections.aclose)
    return [offer_claim, platform_connections.follow]
