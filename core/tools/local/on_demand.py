"""Local tools as the model sees them."""

from functools import partial

from core.act.tools import Arguments, Effect, OutsideTool, Unavailable, Visit
from core.models.talk import Schema
from core.settings import Settings
from core.tools.local import running, sandbox, shelf
from core.tools.local.shelf import Broken, LocalTool


def tools(settings: Settings) -> list[OutsideTool]:
    found = [tool for tool in shelf.everything(settings) if isinstance(tool, LocalTool) and tool.manifest.on_demand]
    return [_offered(settings, tool) for tool in found] if found and not sandbox.refusal(settings) else []


def problems(settings: Settings) -> list[str]:
    found = shelf.everything(settings)
    refusal = sandbox.refusal(settings) if any(isinstance(tool, LocalTool) for tool in found) else None
    return [*(tool.problem for tool in found if isinstance(tool, Broken)), *([refusal] if refusal else [])]


def _offered(settings: Settings, tool: LocalTool) -> OutsideTool:
    manifest = tool.manifest
    is_sealed = not manifest.network and isinstance(sandbox.find(settings), sandbox.Sandbox)
    effect: Effect = "acts" if not manifest.read_only else "reads" if is_sealed else "fetches"
    return OutsideTool(
        schema=Schema(tool.name, manifest.description, manifest.takes.portable),
        check=manifest.takes.check,
        effect=effect,
        triggers=manifest.triggers,
        is_private=not manifest.shared,
        timeout=manifest.timeout,
        perform=partial(_perform, tool),
    )


def _perform(tool: LocalTool, visit: Visit, arguments: Arguments) -> str:
    current = shelf.find(visit.settings, tool.name)
    if not isinstance(current, LocalTool) or current.manifest != tool.manifest:
        raise Unavailable(f"{tool.name} has just been changed or removed.")  # It was allowed as it then was.
    return running.run(current, visit, "demand", arguments)
