"""`bethink tools`: the skills, and the outside tools that are set up."""

import json
import sys

from cli.wiring import open_toolbox
from core.agent.tools import InternalTool, Tool
from core.base.text import one_line
from core.config.settings import Settings
from core.features.registry import FEATURES


def _kind(tool: Tool) -> str:
    return "skill" if isinstance(tool, InternalTool) else "tool"


def listing(settings: Settings, *, as_json: bool) -> str:
    with open_toolbox(settings, wait=True) as toolbox:
        tools = [*FEATURES.tools.values(), *toolbox.tools()]
        for problem in toolbox.problems():
            print(f"bethink: {problem}", file=sys.stderr)
    if as_json:
        rows = [{"name": tool.name, "kind": _kind(tool), "description": tool.schema.description} for tool in tools]
        return json.dumps(rows, indent=2)
    width = max(len(tool.name) for tool in tools)
    return "\n".join(f"{tool.name:{width}}  {_kind(tool):5}  {one_line(tool.summary, 100)}" for tool in tools)
