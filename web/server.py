"""The HTTP server."""

import asyncio
import socket
from collections.abc import Iterator, Mapping
from contextlib import contextmanager

import uvicorn
from fastapi import FastAPI, Request, Response
from fastapi.responses import JSONResponse

from core import webhooks
from core.database import Outage
from core.errors import Fault
from core.install import Install
from core.settings import Settings
from core.webhooks import HookRequest, Webhook
from web import bodies, tool_webhooks

_LARGEST_HOOK = 2**20


def create_app(install: Install, hooks: Mapping[str, Webhook]) -> FastAPI:
    app = FastAPI(title="Bethink", openapi_url=None)
    app.include_router(tool_webhooks.routes(install))

    @app.get("/health")
    def health() -> JSONResponse:
        try:
            with install.database.transaction() as tx:
                tx.run("SELECT")
        except Outage:
            return JSONResponse({"status": "database unreachable"}, 503)
        return JSONResponse({"status": "ok"})

    @app.post(webhooks.path("{platform}"))
    async def webhook(platform: str, request: Request) -> Response:
        if platform not in hooks:
            return Response(status_code=404)
        if (body := await bodies.read(request, _LARGEST_HOOK)) is None:
            return Response(status_code=413)
        answer = await hooks[platform](HookRequest(dict(request.headers), body))
        return Response(answer.body, answer.status, media_type=answer.content_type)

    return app


def bind(settings: Settings) -> socket.socket:
    host, port = settings.http_host, settings.http_port
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = (error.strerror or "").partition(" (")[0]
        raise Fault(
            f"Cannot listen on {host}:{port} ({cause}). Change BETHINK_HTTP_PORT or BETHINK_HTTP_HOST."
        ) from None


class _Server(uvicorn.Server):
    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # They belong to the command, which stops every role in order.


async def serve(install: Install, listener: socket.socket, hooks: Mapping[str, Webhook]) -> None:
    """Serves until cancelled."""
    config = uvicorn.Config(
        create_app(install, hooks), log_config=None, access_log=False, lifespan="off", timeout_graceful_shutdown=2
    )
    server = _Server(config)
    serving = asyncio.create_task(server.serve([listener]))
    try:
        await asyncio.shield(serving)
    finally:
        server.should_exit = True
        await serving
