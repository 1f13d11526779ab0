"""A data folder into which a test puts tools, and the means to use them as a turn does."""

import json
import textwrap
from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import tomlkit

from cli import config, sandbox
from core.agent.tools import ToolContext
from core.features.registry import FEATURES
from tests.support.world import inherited_cache

_PRELUDE = """
import json, os, sys, time
call = json.loads(sys.stdin.readline())
def say(**line): print(json.dumps(line))
"""


def put_tool(home, name, program, **manifest):
    folder = home / "tools" / name
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "main.py").write_text(_PRELUDE + textwrap.dedent(program))
    (folder / "draft").write_text(tomlkit.dumps({"description": "A test.", "command": "python3 main.py"} | manifest))
    (folder / "draft").replace(folder / "tool.toml")
    return folder


def put_secrets(home, **tables):
    (home / "tool-secrets.toml").write_text(tomlkit.dumps(tables))


class Workshop:
    def __init__(self, home, **variables):
        self.home = home
        variables = {"BETHINK_WEB_TOOLS": "false"} | {name: str(value) for name, value in variables.items()}
        self.settings = config.load(inherited_cache() | {"BETHINK_HOME": str(home)} | variables)
        self.toolbox = FEATURES.toolbox(self.settings)
        self.progress = []
        self.think = lambda question: f"Thought about {question}"

    def put(self, name, program, **manifest):
        folder = put_tool(self.home, name, program, **manifest)
        sandbox.provide(self.settings)
        return folder

    def connect(self, **servers):
        (self.home / "mcp.json").write_text(json.dumps({"mcpServers": servers}))
        self.toolbox.prepare()
        self.toolbox.wait(60)

    @property
    def tools(self):
        return {tool.name: tool for tool in self.toolbox.tools()}

    @property
    def problems(self):
        return "\n".join(self.toolbox.problems())

    def use(self, tool, /, *, timeout=20, **arguments):
        tool = self.tools[tool] if isinstance(tool, str) else tool
        now, zone = datetime(2027, 1, 12, 10, 15, tzinfo=UTC), ZoneInfo("Europe/Berlin")
        visit = ToolContext(self.settings, now, zone, "key-1", timeout, self.progress.append, self.think)
        return tool.perform(visit, tool.check(json.dumps(arguments)))

    def close(self):
        self.toolbox.close()
