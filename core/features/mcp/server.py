"""One MCP server's life: started, listed, lost and started again. Its coroutines run on the servers' loop."""

import asyncio
import logging
import math
import queue
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

import anyio

from core.agent.tools import Arguments, ExternalTool, ToolContext, Unavailable
from core.base.clock import backoff
from core.config.settings import Settings
from core.features.mcp import listing
from core.features.mcp.config import Entry
from core.features.mcp.listing import Listed

if TYPE_CHECKING:
    from core.features.mcp.session import Session

log = logging.getLogger(__name__)

_UNASKED_TRIES = 5  # After these, a server is tried only when tools are wanted, so that an idle install stays idle.
_LONGEST_PAUSE = 300
_STEADY = 60  # Seconds up, after which earlier failures are forgotten.
_FRESH = 60  # Seconds for which a list of tools is not asked for again.
_GRACE = 2


class Server:
    def __init__(self, name: str, entry: Entry, settings: Settings, loop: asyncio.AbstractEventLoop) -> None:
        self.name = name
        self.entry = entry
        self._settings = settings
        self._loop = loop
        self.tools: list[ExternalTool] = []
        self.problems: list[str] = []
        self.settled = threading.Event()
        """It has started or failed."""
        self.stopped = threading.Event()
        self._session: Session | None = None
        self._listed_at = 0.0
        self._is_up = asyncio.Event()
        self._is_wanted = asyncio.Event()
        self._is_unwanted = asyncio.Event()
        self._living = asyncio.run_coroutine_threadsafe(self._live(), loop)

    def nudge(self) -> None:
        """Note that tools are wanted: it is time to try a server that is down, or to renew an old list."""
        self._soon(self._nudge)

    def stop(self) -> None:
        self._soon(self._is_unwanted.set)

    def _soon(self, callback: Callable[[], None]) -> None:
        with suppress(RuntimeError):  # The loop has closed.
            self._loop.call_soon_threadsafe(callback)

    def _nudge(self) -> None:
        self._is_wanted.set()
        if self._session and time.monotonic() - self._listed_at > _FRESH:
            self._session.in_question.set()

    async def _live(self) -> None:
        try:
            # Only anyio's cancellation lets the SDK finish ending a program.
            async with anyio.create_task_group() as tasks:
                tasks.start_soon(self._keep_up)
                await self._is_unwanted.wait()
                tasks.cancel_scope.cancel()
        finally:
            self.settled.set()
            self.stopped.set()

    async def _keep_up(self) -> None:
        from core.features.mcp.session import Session

        failures = 0
        while True:
            session = Session(self.name, self.entry, self._settings)
            began = time.monotonic()
            try:
                await self._serve(session)
            except Exception as error:
                problem = f"MCP server {self.name} {session.explain(error)}"
            else:
                continue
            if self.problems != [problem]:
                log.warning("mcp.down %s", problem)
            self.problems = [problem]
            self.settled.set()
            failures = 1 if self._listed_at > began and time.monotonic() - began > _STEADY else failures + 1
            self._is_wanted.clear()
            await asyncio.sleep(backoff(self._settings.chores.retry, _LONGEST_PAUSE, failures))
            if failures >= _UNASKED_TRIES:
                await self._is_wanted.wait()

    async def _serve(self, session: "Session") -> None:
        """Serve a session. Return if the server is well, but has forgotten it."""
        tuning = self._settings.tools
        with anyio.fail_after(tuning.start_timeout) as limit:
            async with session.opened():
                try:
                    while not session.is_expired:
                        self._offer(await session.list_tools())
                        self._session, limit.deadline = session, math.inf
                        self._is_up.set()
                        self.settled.set()
                        await session.in_question.wait()
                        session.in_question.clear()
                        limit.deadline = anyio.current_time() + tuning.start_timeout
                finally:
                    self._is_up.clear()
                    self._session = None
                    self.tools = []

    def _offer(self, listed: list[Listed]) -> None:
        self._listed_at = time.monotonic()
        self.tools, self.problems = listing.offered(self.name, self.entry, listed, self._perform)

    def _perform(self, tool: Listed, context: ToolContext, arguments: Arguments) -> str:
        """Call a tool from the caller's thread, where `context.progress` runs too, as it may be slow."""
        if self._is_unwanted.is_set():
            raise self._down()
        news: queue.SimpleQueue[str | None] = queue.SimpleQueue()
        deadline = time.monotonic() + context.timeout
        call = asyncio.run_coroutine_threadsafe(self._call(tool, arguments, deadline, news.put), self._loop)
        call.add_done_callback(lambda _: news.put(None))
        try:
            with suppress(queue.Empty):
                while line := news.get(timeout=max(deadline + _GRACE - time.monotonic(), 0)):
                    context.progress(line)
        finally:
            call.cancel()
        if call.cancelled():
            raise tool.unfinished(f"MCP server {self.name} did not answer.")
        return call.result()

    async def _call(self, tool: Listed, arguments: Arguments, deadline: float, progress: Callable[[str], None]) -> str:
        if not (session := self._session):
            raise self._down()
        try:
            return await session.call(tool, arguments, deadline, progress)
        except Unavailable:
            if not session.is_expired:
                raise
        # The server turned the call away unread, so it is safe to make again in the next session.
        self._is_up.clear()
        with anyio.move_on_after(deadline - time.monotonic()):
            await self._is_up.wait()
        if not self._session or self._session is session:
            raise self._down()
        return await self._session.call(tool, arguments, deadline, progress)

    def _down(self) -> Unavailable:
        return Unavailable(f"MCP server {self.name} is not running.")
