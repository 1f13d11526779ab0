"""Local tools as the model sees them."""

import threading
from functools import partial

from core.agent.toolbox import ToolSource
from core.agent.tools import Arguments, Effect, ExternalTool, ToolContext, Unavailable
from core.config.settings import Settings
from core.features.local_tools import registry, running, sandbox
from core.features.local_tools.registry import Broken, LocalTool
from core.llm.types import Schema


class LocalTools(ToolSource):
    def tools(self, settings: Settings) -> list[ExternalTool]:
        found = [
            tool for tool in registry.everything(settings) if isinstance(tool, LocalTool) and tool.manifest.on_demand
        ]
        if not found or sandbox.refusal(settings):
            return []
        return [_offered(settings, tool) for tool in found]

    def problems(self, settings: Settings) -> list[str]:
        found = registry.everything(settings)
        problems = [tool.problem for tool in found if isinstance(tool, Broken)]
        if any(isinstance(tool, LocalTool) for tool in found) and (refusal := sandbox.refusal(settings)):
            problems.append(refusal)
        return problems

    def prepare(self, settings: Settings) -> None:
        threading.Thread(target=self.tools, args=(settings,), name="sandbox-probe", daemon=True).start()


def _offered(settings: Settings, tool: LocalTool) -> ExternalTool:
    manifest = tool.manifest
    is_sealed = not manifest.network and isinstance(sandbox.find(settings), sandbox.Sandbox)
    effect: Effect = "acts" if not manifest.read_only else "reads" if is_sealed else "fetches"
    return ExternalTool(
        schema=Schema(tool.name, manifest.description, manifest.takes.portable),
        check=manifest.takes.check,
        effect=effect,
        triggers=manifest.triggers,
        is_private=not manifest.shared,
        is_added=True,
        can_be_local=effect == "fetches",
        timeout=manifest.timeout,
        perform=partial(_perform, tool),
    )


def _perform(tool: LocalTool, context: ToolContext, arguments: Arguments) -> str:
    current = registry.find(context.settings, tool.name)
    if not isinstance(current, LocalTool) or current.manifest != tool.manifest:
        raise Unavailable(f"{tool.name} has just been changed or removed.")  # It was allowed as it then was.
    return running.run(current, context, "demand", arguments)
