"""The HTTP server."""

import asyncio
import socket
from collections.abc import Iterator, Mapping
from contextlib import contextmanager, suppress

import uvicorn

from core.base.errors import Fault
from core.base.webhooks import Webhook
from core.config.settings import Settings
from web.app import create_app
from web.callers import AppState


def bind(settings: Settings) -> socket.socket:
    host = settings.http_host
    port = settings.http_port
    try:
        return socket.create_server((host, port), family=socket.AF_INET6 if ":" in host else socket.AF_INET)
    except OSError as error:
        cause = (error.strerror or "").partition(" (")[0]
        raise Fault(
            f"Cannot listen on {host}:{port} ({cause}). Change BETHINK_HTTP_PORT or BETHINK_HTTP_HOST."
        ) from None


class _Server(uvicorn.Server):
    def __init__(self, config: uvicorn.Config) -> None:
        super().__init__(config)
        self.stop = asyncio.Event()

    async def main_loop(self) -> None:
        """Tick once a second, to renew the Date header. Uvicorn's own loop wakes ten times as often."""
        while not self.stop.is_set():
            await self.on_tick(0)
            with suppress(TimeoutError):
                async with asyncio.timeout(1):
                    await self.stop.wait()

    @contextmanager
    def capture_signals(self) -> Iterator[None]:
        yield  # They belong to the command, which stops every role in order.


async def serve(app_state: AppState, listener: socket.socket, hooks: Mapping[str, Webhook]) -> None:
    """Serve until cancelled."""
    config = uvicorn.Config(
        create_app(app_state, hooks), log_config=None, access_log=False, lifespan="off", timeout_graceful_shutdown=2
    )
    server = _Server(config)
    serving = asyncio.create_task(server.serve([listener]))
    try:
        await asyncio.shield(serving)
    finally:
        app_state.is_stopping = True
        server.stop.set()
        await serving
