"""Memory for other programs, as an MCP server over streamable HTTP. It keeps no sessions."""

from collections.abc import Awaitable, Callable
from importlib.metadata import version
from typing import Any

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel, ValidationError
from starlette.concurrency import run_in_threadpool
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from core.base.errors import Fault
from core.db.database import Outage
from core.db.runtime import Runtime
from core.llm.structured import describe
from web.callers import Caller
from web.errors import BadField
from web.features.memory_api import api

_TOOLS: dict[str, tuple[Callable[[Caller, Any], BaseModel | Awaitable[BaseModel]], type[BaseModel]]] = {
    "process": (api.process, api.Turns),
    "context": (api.context, api.Question),
    "deep_memory": (api.deep_memory, api.Question),
}


async def _call(caller: Caller, name: str, arguments: object) -> BaseModel | str:
    """Call a tool, and return its answer or a text that says what was wrong."""
    if name not in _TOOLS:
        return f"There is no such tool. Use one of {', '.join(_TOOLS)}."
    route, body = _TOOLS[name]
    try:
        answer = await run_in_threadpool(route, caller, body.model_validate(arguments))
        return await answer if isinstance(answer, Awaitable) else answer
    except ValidationError as error:
        return describe(error)
    except BadField as error:
        return f"{error.field}: {error}"
    except (Fault, HTTPException) as error:
        return str(error)
    except Outage:
        return "The database cannot be reached. Try again shortly."


class McpServer:
    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        # Imported here, so that an install that never uses it does not hold it in memory.
        import mcp_types as types
        from mcp.server.lowlevel import Server
        from mcp.server.streamable_http_manager import StreamableHTTPSessionManager

        async def list_tools(*_: object) -> types.ListToolsResult:
            tools = [
                types.Tool(name=name, description=route.__doc__, input_schema=body.model_json_schema())
                for name, (route, body) in _TOOLS.items()
            ]
            return types.ListToolsResult(tools=tools)

        async def call_tool(_: object, call: types.CallToolRequestParams) -> types.CallToolResult:
            answer = await _call(scope["state"]["caller"], call.name, call.arguments or {})
            if isinstance(answer, str):
                return types.CallToolResult(content=[types.TextContent(text=answer)], is_error=True)
            text = types.TextContent(text=answer.model_dump_json())
            return types.CallToolResult(content=[text], structured_content=answer.model_dump(mode="json"))

        server = Server("bethink", version=version("bethink"), on_list_tools=list_tools, on_call_tool=call_tool)
        manager = StreamableHTTPSessionManager(server, json_response=True, stateless=True)
        async with manager.run():
            await manager.handle_request(scope, receive, send)


def routes(_: Runtime) -> APIRouter:
    return APIRouter(routes=[Route("/mcp", McpServer())])
