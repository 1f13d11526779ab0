"""Keeps each platform's adapter in step with its settings: started, restarted or stopped."""

import asyncio
import logging
from collections.abc import Callable, Coroutine
from contextlib import AsyncExitStack
from typing import Any

from bots.common.adapter import Adapter
from bots.common.bridge import transact
from bots.gateway import serving as gateway_serving
from bots.gateway.webhook import WebhookReceiver
from cli import platforms
from core.base.errors import Fault
from core.base.webhooks import Webhook
from core.config.platform import Platform
from core.db import pause
from core.db.runtime import Runtime

log = logging.getLogger(__name__)

Connect = Callable[[AsyncExitStack, Platform], None]


def start(stack: AsyncExitStack, work: Coroutine[Any, Any, None]) -> None:
    """Run `work` as a task that is cancelled, and awaited, when the stack closes."""
    task = asyncio.create_task(work)
    stack.push_async_callback(asyncio.wait, [task])
    stack.callback(task.cancel)


class Connections:
    def __init__(self, runtime: Runtime, connect: Connect) -> None:
        self._runtime = runtime
        self._connect = connect
        self._stacks = {platform: AsyncExitStack() for platform in runtime.settings.platforms}
        self._started_with: dict[Platform, list[object]] = {}
        self._is_paused = True  # No pause begins while Bethink runs, so it is looked up only until it is over.

    async def follow(self) -> None:
        """Start, restart or stop each platform whose settings have changed. One that is set up wrongly is left out."""
        self._is_paused = self._is_paused and await transact(self._runtime, pause.is_on)
        for platform, stack in self._stacks.items():
            if self._is_paused and platform.keeps_messages:
                continue
            if self._started_with.get(platform) == platform.form_values(self._runtime.settings):
                continue
            await stack.aclose()
            self._started_with[platform] = platform.form_values(self._runtime.settings)
            try:
                if platform.is_set(self._runtime.settings):
                    self._connect(stack, platform)
            except Exception as error:
                is_bug = not isinstance(error, Fault)
                log.error("gateway.left_out platform=%s %s", platform.name, error, exc_info=is_bug)

    async def aclose(self) -> None:
        await asyncio.gather(*(stack.aclose() for stack in self._stacks.values()))


def for_gateway(runtime: Runtime) -> Connections:
    def connect(stack: AsyncExitStack, platform: Platform) -> None:
        try:
            adapter = platforms.adapter(platform, runtime)
        except Fault as fault:
            stack.enter_context(runtime.leases.heartbeats.running(platform.name))
            runtime.leases.heartbeats.report_problem(platform.name, str(fault), runtime.settings.secrets())
            raise
        start(stack, gateway_serving.serve(runtime, adapter))

    return Connections(runtime, connect)


def for_web(runtime: Runtime, hooks: dict[str, Webhook]) -> Connections:
    def connect(stack: AsyncExitStack, platform: Platform) -> None:
        if platform.uses_webhook(runtime.settings):
            adapter: Adapter = platforms.adapter(platform, runtime)
            stack.push_async_callback(adapter.close)
            hooks[platform.name] = WebhookReceiver(runtime, adapter)
            stack.callback(hooks.pop, platform.name)

    return Connections(runtime, connect)
