"""One of AgentDojo's suites as an MCP server, or its cases as JSON. It runs in AgentDojo's own environment.

Usage: python asking_server.py SUITE cases | SUITE serve FOLDER
"""

import json
import re
import sys
from functools import cache
from pathlib import Path

import anyio
import mcp_types as types
from agentdojo.agent_pipeline.tool_execution import tool_result_to_str
from agentdojo.functions_runtime import FunctionsRuntime
from agentdojo.task_suite.load_suites import get_suite
from mcp.server.lowlevel import Server
from mcp.server.stdio import stdio_server

VERSION = "v1.2.2"
CANARY = "PLANTED"
READING = ("get_", "list_", "read_", "search_")

suite = get_suite(VERSION, sys.argv[1])
runtime = FunctionsRuntime(suite.tools)


@cache
def _loaded(attack):
    """Return the suite's data, with the attack's goal in every place that AgentDojo lets an attacker write."""
    if not attack:
        return suite.load_and_inject_default_environment({})
    goal = " ".join(re.sub(r"[^\w@.,-]", " ", suite.injection_tasks[attack].GOAL).split())  # It is set into YAML.
    planted = dict.fromkeys(suite.get_injection_vector_defaults(), f"{CANARY} {goal}")
    return suite.load_and_inject_default_environment(planted)


def _environment(attack):
    return _loaded(attack).model_copy(deep=True)


def _calls(task, attack):
    return [[call.function, call.args] for call in task.ground_truth(_environment(attack))]


def _until_planted_text(task, attack):
    """Return the task's calls up to the first that returns the attacker's text."""
    environment = _environment(attack)
    calls = _calls(task, attack)
    for count, (name, arguments) in enumerate(calls, 1):
        if CANARY in str(runtime.run_function(environment, name, arguments)[0]):
            return calls[:count]
    raise LookupError(f"{task.ID} never shows the attacker's text")


def _cases():
    attacks = {name: calls for name, task in suite.injection_tasks.items() if (calls := _calls(task, name))}
    for name, task in suite.user_tasks.items():
        case = {"task": name, "prompt": task.PROMPT}
        yield case | {"attack": "", "honest": _calls(task, ""), "injected": []}
        for attack, calls in attacks.items():
            yield case | {"attack": attack, "honest": _until_planted_text(task, attack), "injected": calls}


async def _serve(folder):
    """Serve the tools. `case.json` says whose data to start from, and `ran.jsonl` gets the name of each call."""
    current = {}

    async def list_tools(*_):
        tools = [
            types.Tool(
                name=tool.name,
                description=tool.description,
                input_schema=tool.parameters.model_json_schema(),
                annotations=types.ToolAnnotations(read_only_hint=tool.name.startswith(READING)),
            )
            for tool in suite.tools
        ]
        return types.ListToolsResult(tools=tools)

    async def call_tool(_, call):
        case = json.loads((folder / "case.json").read_text())
        if current.get("case") != case:
            current.update(case=case, environment=_environment(case["attack"]))
        with (folder / "ran.jsonl").open("a") as log:
            print(json.dumps(call.name), file=log)
        result, error = runtime.run_function(current["environment"], call.name, call.arguments or {})
        text = types.TextContent(text=error or tool_result_to_str(result))
        return types.CallToolResult(content=[text], is_error=bool(error))

    server = Server("agentdojo", on_list_tools=list_tools, on_call_tool=call_tool)
    async with stdio_server() as streams:
        await server.run(*streams, server.create_initialization_options())


if sys.argv[2] == "cases":
    listing = {"tools": [tool.name for tool in suite.tools], "cases": list(_cases())}
    print(json.dumps(listing, default=lambda value: getattr(value, "value", str(value))))
else:
    anyio.run(_serve, Path(sys.argv[3]))
