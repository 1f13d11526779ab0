"""Keeps the running servers in step with mcp.json, on one thread's loop."""

import asyncio
import threading
import time

from core.agent.toolbox import ToolSource
from core.agent.tools import ExternalTool
from core.config.settings import Settings
from core.features.mcp import config
from core.features.mcp.server import Server

_CLOSING = 8  # Seconds. The SDK asks a program to leave, then terminates it, then kills it.


class Servers(ToolSource):
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._lock = threading.Lock()
        self._running: dict[str, Server] = {}
        self._leaving: list[Server] = []
        self._loop: asyncio.AbstractEventLoop | None = None
        self._is_closed = False

    def current(self) -> list[Server]:
        """Return the servers, after following any change of the file.

        While it cannot be read, they stay as they are.
        """
        with self._lock:
            wanted = config.read(self._settings.home)
            if wanted.is_readable and not self._is_closed:
                self._follow(wanted.entries)
            return list(self._running.values())

    def prepare(self, settings: Settings) -> None:
        self.current()

    def tools(self, settings: Settings) -> list[ExternalTool]:
        servers = self.current()
        for server in servers:
            server.nudge()
        return [tool for server in servers for tool in server.tools]

    def problems(self, settings: Settings) -> list[str]:
        of_servers = [problem for server in self.current() for problem in server.problems]
        return [*config.read(self._settings.home).problems, *of_servers]

    def wait(self, seconds: float) -> None:
        deadline = time.monotonic() + seconds
        for server in self.current():
            server.settled.wait(max(deadline - time.monotonic(), 0))

    def close(self) -> None:
        with self._lock:
            self._is_closed = True
            self._follow({})
            loop, self._loop = self._loop, None
        deadline = time.monotonic() + _CLOSING
        for server in self._leaving:
            server.stopped.wait(max(deadline - time.monotonic(), 0))
        if loop:
            loop.call_soon_threadsafe(loop.stop)

    def _follow(self, entries: dict[str, config.Entry]) -> None:
        self._leaving = [server for server in self._leaving if not server.stopped.is_set()]
        for name, server in list(self._running.items()):
            if entries.get(name) != server.entry:
                server.stop()
                self._leaving.append(self._running.pop(name))
        for name, entry in entries.items():
            if name not in self._running:
                self._loop = self._loop or _start_loop()
                self._running[name] = Server(name, entry, self._settings, self._loop)


def _start_loop() -> asyncio.AbstractEventLoop:
    loop = asyncio.new_event_loop()

    def run() -> None:
        with asyncio.Runner(loop_factory=lambda: loop):  # It tidies up after the loop has stopped.
            loop.run_forever()

    threading.Thread(target=run, name="mcp", daemon=True).start()
    return loop
