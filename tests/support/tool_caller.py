"""Calls a built-in tool as the loop does, with no Bethink around it."""

import json
import uuid
from datetime import UTC, datetime

from cli import config, layering
from core.agent import toolbox
from core.agent.tools import ToolContext
from core.features.registry import FEATURES


class Caller:
    def __init__(self, home, **variables):
        self.variables = {"home": home, "timezone": "Europe/Berlin"} | variables
        self.timeout = 20
        self.key = None

    @property
    def settings(self):
        host = config.load({f"BETHINK_{name.upper()}": str(value) for name, value in self.variables.items()})
        return layering.layered(host, {}).settings

    def visit(self):
        settings, now = self.settings, datetime(2030, 3, 25, 9, tzinfo=UTC)
        return ToolContext(settings, now, settings.timezone, self.key or uuid.uuid4().hex, self.timeout, print, str)

    def __call__(self, tool_name, /, **arguments):
        visit = self.visit()
        (tool,) = (tool for tool in tools_of(visit.settings) if tool.name == tool_name)
        return tool.perform(visit, tool.check(json.dumps(arguments)))


def tools_of(settings):
    return toolbox.enabled_tools(FEATURES.builtin_tools, settings)


def problems_of(settings):
    return dict(toolbox.check_all(FEATURES.builtin_tools, settings))
