"""`bethink tools`: the skills, and the outside tools that are set up."""

import json
import sys

from cli.wiring import equipped
from core.agent.tools import InternalTool, Tool
from core.base.text import one_line
from core.config.settings import Settings
from core.features.registry import FEATURES


def _kind(tool: Tool) -> str:
    return "skill" if isinstance(tool, InternalTool) else "tool"


def listing(settings: Settings, *, as_json: bool) -> str:
    with equipped(settings, waits=True) as toolbox:
        tools = [*FEATURES.tools.values(), *toolbox.tools()]
        for problem in toolbox.problems():
            print(f"bethink: {problem}", file=sys.stderr)
    if as_json:
        return json.dumps(
            [{"name": t.name, "kind": _kind(t), "description": t.schema.description} for t in tools], indent=2
        )
    width = max(len(tool.name) for tool in tools)
    return "\n".join(f"{tool.name:{width}}  {_kind(tool):5}  {one_line(tool.summary, 100)}" for tool in tools)
