"""The ways to a server: a program's standard streams, or HTTP."""

import os
from collections.abc import AsyncIterator, Callable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, suppress
from pathlib import Path

import anyio
import httpx2
from mcp.client._transport import TransportStreams
from mcp.client.sse import sse_client
from mcp.client.stdio import StdioServerParameters, stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.message import SessionMessage

from core.config.settings import Settings
from core.features.mcp.config import Entry
from core.net import addresses

_LONGEST_LOG = 5_000_000


class InsecureTransport(Exception):
    """The server is on the internet, and its address is not encrypted."""


@asynccontextmanager
async def program(entry: Entry, settings: Settings, log: Path) -> AsyncIterator[TransportStreams]:
    """Start a server's program. The SDK passes on only HOME, PATH and the like of Bethink's environment."""
    parameters = StdioServerParameters(
        command=os.path.expanduser(entry.command),  # noqa: PTH111 - a Path would drop the dot of ./server
        args=list(entry.args),
        env=entry.env,
        # Not where Bethink was started, since many programs load the .env that they find there.
        cwd=settings.home / Path(entry.cwd).expanduser(),
    )
    log.parent.mkdir(mode=0o700, exist_ok=True)
    with suppress(FileNotFoundError):
        if log.stat().st_size > _LONGEST_LOG:
            log.replace(log.with_suffix(".log.1"))
    with log.open("a") as errors:
        async with stdio_client(parameters, errors) as streams:
            yield streams


@asynccontextmanager
async def http(entry: Entry, settings: Settings, on_status: Callable[[int], None]) -> AsyncIterator[TransportStreams]:
    async def note(response: httpx2.Response) -> None:
        if response.request.method == "POST":
            on_status(response.status_code)

    if await anyio.to_thread.run_sync(addresses.is_cleartext, entry.url):  # An address can itself be a key.
        raise InsecureTransport
    patience = settings.tools.start_timeout
    if entry.type == "sse":
        async with sse_client(entry.url, entry.headers, patience, sse_read_timeout=365 * 86400) as streams:
            yield streams
        return
    timeout = httpx2.Timeout(patience, read=None)  # Each request has a deadline of its own.
    async with (
        httpx2.AsyncClient(headers=entry.headers, timeout=timeout, event_hooks={"response": [note]}) as client,
        streamable_http_client(entry.url, http_client=client, keep_open_on_network_error=True) as streams,
    ):
        yield streams


@asynccontextmanager
async def watched(
    transport: AbstractAsyncContextManager[TransportStreams], on_end: Callable[[], None]
) -> AsyncIterator[TransportStreams]:
    """Tell when the server hangs up, which the SDK would show only at the next request."""
    async with transport as (incoming, outgoing), anyio.create_task_group() as tasks:
        relay, relayed = anyio.create_memory_object_stream[SessionMessage | Exception]()

        async def pass_on() -> None:
            with relay, suppress(anyio.BrokenResourceError, anyio.ClosedResourceError):
                async for message in incoming:
                    await relay.send(message)
            on_end()

        tasks.start_soon(pass_on)
        with relayed:
            yield relayed, outgoing
        tasks.cancel_scope.cancel()
