"""The external tools of one process."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from core.agent.request import Refused
from core.agent.tools import ExternalTool, Unavailable
from core.config.settings import Settings

CHECK_TIMEOUT = 10  # seconds for each tool's server


@dataclass(frozen=True)
class BuiltinTool:
    """An external tool that comes with Bethink, and that a setting switches on."""

    tool: ExternalTool
    is_on: Callable[[Settings], bool]
    check: Callable[[Settings], None] = field(default=lambda _: None, kw_only=True)
    """Raises `Refused` or `Unavailable` if it would not work. It sends, searches for and changes nothing."""
    limits: Callable[[Settings], str] | None = field(default=None, kw_only=True)
    """A sentence for the model on what the settings allow."""

    def configured(self, settings: Settings) -> ExternalTool:
        if not self.limits:
            return self.tool
        description = f"{self.tool.schema.description} {self.limits(settings)}"
        return replace(self.tool, schema=replace(self.tool.schema, description=description))


def enabled_tools(builtin: Iterable[BuiltinTool], settings: Settings) -> list[ExternalTool]:
    return [each.configured(settings) for each in builtin if each.is_on(settings)]


def check_all(builtin: Iterable[BuiltinTool], settings: Settings) -> Iterator[tuple[str, str | None]]:
    """Yield the name of each tool that is switched on, and its problem with the remedy."""
    for each in builtin:
        if not each.is_on(settings):
            continue
        try:
            each.check(settings)
        except (Refused, Unavailable) as problem:
            yield each.tool.name, str(problem)
        else:
            yield each.tool.name, None


class ToolSource:
    """Tools that the owner adds and removes while Bethink runs. A process has one of each source."""

    def tools(self, settings: Settings) -> Sequence[ExternalTool]:
        """Return those that can be used now. Every turn asks, so it must be quick."""
        raise NotImplementedError

    def problems(self, settings: Settings) -> Sequence[str]:
        """Return a line for each tool that is set up and cannot be used, with the remedy."""
        raise NotImplementedError

    def prepare(self, settings: Settings) -> None:
        """Start whatever is slow to start, without waiting for it."""

    def wait(self, seconds: float) -> None:
        """Return once everything has started or failed, or the time is up."""

    def close(self) -> None:
        """Stop whatever it has started."""


class Toolbox:
    """The built-in tools and every source, as one."""

    def __init__(
        self,
        settings: Settings,
        builtin: Sequence[BuiltinTool],
        sources: Iterable[Callable[[Settings], ToolSource]],
    ) -> None:
        self._settings = settings
        self._builtin = builtin
        self._enabled = enabled_tools(builtin, settings)
        self._sources = [source(settings) for source in sources]

    def apply_settings(self, settings: Settings) -> None:
        if settings is not self._settings:
            self._enabled = enabled_tools(self._builtin, settings)
            self._settings = settings

    def prepare(self) -> None:
        for source in self._sources:
            source.prepare(self._settings)

    def wait(self, seconds: float) -> None:
        for source in self._sources:
            source.wait(seconds)

    def tools(self) -> list[ExternalTool]:
        """Return the tools that can be used now. Of two with one name, the first stands."""
        added = [tool for source in self._sources for tool in source.tools(self._settings)]
        named: dict[str, ExternalTool] = {}
        for tool in (*self._enabled, *added):
            named.setdefault(tool.name, tool)
        return list(named.values())

    def problems(self) -> list[str]:
        return [problem for source in self._sources for problem in source.problems(self._settings)]

    def close(self) -> None:
        for source in self._sources:
            source.close()
