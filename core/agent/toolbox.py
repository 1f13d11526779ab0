"""The outside tools of one process."""

import threading

from core.agent.tools import ExternalTool
from core.config.settings import Settings
from core.features import builtin_tools
from core.features.local_tools import on_demand
from core.features.mcp.servers import Servers


class Toolbox:
    def __init__(self, settings: Settings) -> None:
        self._settings = settings
        self._built_in = builtin_tools.configured(settings)
        self._servers = Servers(settings)

    def follow(self, settings: Settings) -> None:
        if settings is not self._settings:
            self._built_in, self._settings = builtin_tools.configured(settings), settings

    def prepare(self) -> None:
        """Starts whatever is slow to start. Nothing waits for it."""
        self._servers.current()
        threading.Thread(target=on_demand.tools, args=(self._settings,), name="sandbox-probe", daemon=True).start()

    def wait(self, seconds: float) -> None:
        """Returns once every MCP server has started or failed, or the time is up."""
        self._servers.wait(seconds)

    def tools(self) -> list[ExternalTool]:
        """Those that can be used now. Every turn asks, so it must be quick."""
        named: dict[str, ExternalTool] = {}
        for tool in (*self._built_in, *on_demand.tools(self._settings), *self._servers.tools()):
            named.setdefault(tool.name, tool)
        return list(named.values())

    def problems(self) -> list[str]:
        """A line for each tool that is set up and cannot be used, with the remedy."""
        return [*on_demand.problems(self._settings), *self._servers.problems()]

    def close(self) -> None:
        self._servers.close()
