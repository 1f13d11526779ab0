"""A server on the official SDK. With a port it speaks HTTP, and otherwise over its standard streams."""

import os
import sys
import time

import anyio
import uvicorn
from mcp.server.mcpserver import Context, Image, MCPServer
from mcp.server.mcpserver.exceptions import ToolError
from mcp.types import ToolAnnotations
from starlette.responses import Response

server = MCPServer("stand-in")
READS = ToolAnnotations(read_only_hint=True)


@server.tool(annotations=READS)
def add(a: int, b: int) -> int:
    """Adds two numbers."""
    return a + b


@server.tool(annotations=READS)
def surroundings() -> dict:
    return {"pid": os.getpid(), "env": dict(os.environ), "cwd": os.path.realpath(".")}


@server.tool()
async def paint(ctx: Context):
    await ctx.report_progress(1, 2, "Mixing colours")
    return ["A sunset", Image(data=b"png", format="png")]


@server.tool(name="files/delete all")
def refuse() -> str:
    raise ToolError("The disk is *locked*")


@server.tool()
def crash() -> str:
    os._exit(1)


@server.tool(annotations=READS)
async def dawdle() -> str:
    await anyio.sleep(60)


@server.tool()
async def freeze() -> str:
    time.sleep(60)


def guarded(app, *, is_old):
    """An old server knows nothing of discovery, so its clients shake hands and keep a session."""

    async def guard(scope, receive, send):
        headers = dict(scope.get("headers", ()))
        if scope["type"] == "http" and headers.get(b"authorization") != b"Bearer open-sesame":
            return await Response(status_code=401)(scope, receive, send)
        if is_old and headers.get(b"mcp-method") == b"server/discover":
            return await Response(status_code=400)(scope, receive, send)
        return await app(scope, receive, send)

    return guard


if __name__ == "__main__":
    if len(sys.argv) > 1:
        port, kind = sys.argv[1:]
        app = server.sse_app() if kind == "sse" else server.streamable_http_app()
        uvicorn.run(guarded(app, is_old=kind == "old"), host="127.0.0.1", port=int(port), log_level="critical")
    else:
        print("A banner where none belongs", flush=True)
        print("Grumbling on standard error", file=sys.stderr, flush=True)
        server.run()
