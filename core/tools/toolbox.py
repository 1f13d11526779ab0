"""The outside tools of one process."""

from core.act.tools import OutsideTool
from core.settings import Settings
from core.tools.builtin import catalogue


class Toolbox:
    def __init__(self, settings: Settings) -> None:
        self._built_in = catalogue.configured(settings)

    def prepare(self) -> None:
        """Starts whatever is slow to start. Nothing waits for it."""

    def tools(self) -> list[OutsideTool]:
        """Those that can be used now. Every turn asks, so it must be quick."""
        return self._built_in

    def problems(self) -> list[str]:
        """A line for each tool that is set up and cannot be used, with the remedy."""
        return []

    def close(self) -> None: ...
