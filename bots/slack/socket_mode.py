"""Socket Mode that acknowledges an envelope only once it is stored. Bolt's own handler does so before."""

import asyncio
import json
import logging
import time
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any

import aiohttp
from slack_sdk.socket_mode.aiohttp import SocketModeClient
from slack_sdk.socket_mode.response import SocketModeResponse

from bots.common.adapter import RateLimited, SendError
from bots.common.context import AdapterContext
from bots.slack.backfill import Backfill
from bots.slack.client import Client
from bots.slack.settings import SlackSettings, SlackTuning
from bots.slack.sweep import Sweep
from core.base.clock import backoff
from core.base.errors import Fault

log = logging.getLogger(__name__)

_POLL_INTERVAL = 0.1
_LINGER = 10  # Slack gives about this much notice before it ends a connection.
_DISCONNECT_TIMEOUT = 1


async def listen(client: Client, context: AdapterContext, backfill: Backfill) -> None:
    """Keep a socket open, and replace each one that ends.

    The library's reconnecting is off: it tries one used-up address for ever, and hides a revoked token.
    """
    tuning = SlackSettings.of(context.settings).slack
    beat = partial(context.beat, 2 * tuning.ping_every + tuning.send_timeout)
    failures, is_first = 0, True
    live_sockets: set[_Socket] = set()
    try:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(backfill.keep_saving())
            tasks.create_task(client.watch_token())
            tasks.create_task(Sweep(client, backfill, tuning.backfill_every).run())
            while True:
                began = time.monotonic()
                wait = 0.0
                try:
                    url = await client.socket_url()
                except SendError as cause:
                    log.warning("slack.socket_failed %r", cause)
                    if failures > 1:
                        context.explain(f"Socket Mode cannot connect: {cause}.")
                    wait = cause.seconds if isinstance(cause, RateLimited) else 0
                else:
                    ending = asyncio.Event()
                    make_socket = partial(
                        _Socket, client, tuning, backfill, tasks, ending=ending, live_sockets=live_sockets
                    )
                    tasks.create_task(_keep_open(make_socket, url, tuning, beat, is_first=is_first))
                    is_first = False
                    await ending.wait()
                failures = 0 if time.monotonic() - began > tuning.ping_every else failures + 1
                await asyncio.sleep(max(wait, backoff(0.1, 10, failures)))
    except* Fault as faults:
        raise faults.exceptions[0] from None


class _Socket(SocketModeClient):
    """One connection. Once it is `ending`, the next is opened."""

    def __init__(
        self,
        client: Client,
        tuning: SlackTuning,
        backfill: Backfill,
        tasks: asyncio.TaskGroup,
        *,
        ending: asyncio.Event,
        live_sockets: set["_Socket"],
    ) -> None:
        super().__init__("", web_client=client.web, auto_reconnect_enabled=False, ping_interval=tuning.ping_every)
        self.ending = ending
        self.live_sockets = live_sockets
        """Those that Slack has said hello on, and that are still open."""
        self._backfill = backfill
        self._tasks = tasks

    async def enqueue_message(self, message: str) -> None:
        match json.loads(message):
            case {"envelope_id": str(envelope), "payload": dict(payload)}:
                answer = self._answer(envelope, payload)
                try:
                    self._tasks.create_task(answer)
                except RuntimeError:  # Shutdown has begun, so this one is left for Slack to send again.
                    answer.close()
            case {"type": "hello"}:
                if not self.live_sockets:
                    self._backfill.note_gap()
                self.live_sockets.add(self)
            case {"type": "disconnect"} as notice:
                log.info("slack.socket_ending reason=%s", notice.get("reason"))
                self.ending.set()

    async def _answer(self, envelope: str, payload: dict[str, Any]) -> None:
        ack = await self._backfill.take(payload)
        if ack is not None and self.current_session:
            with suppress(ConnectionError, aiohttp.ClientError):  # It comes again, and is known by its key.
                await self.current_session.send_json(SocketModeResponse(envelope, ack or None).to_dict())


async def _keep_open(
    make_socket: Callable[[], _Socket], url: str, tuning: SlackTuning, beat: Callable[[], None], *, is_first: bool
) -> None:
    """Run one connection. It outlasts Slack's notice, so that nothing falls between it and the next."""
    socket = make_socket()  # Made here, since a task that is cancelled before it starts would never close it.
    try:
        socket.wss_uri = url
        async with asyncio.timeout(tuning.send_timeout):
            await socket.connect()  # type: ignore[no-untyped-call]
        if is_first:  # Later ones must answer a ping, or a run of sockets that open and die would pass for health.
            beat()
        pong = None
        while await socket.is_connected() and not socket.ending.is_set():
            if pong and socket.last_ping_pong_time not in (None, pong):  # Its first value is set by a ping.
                beat()
            pong = socket.last_ping_pong_time
            await asyncio.sleep(_POLL_INTERVAL)
        if not socket.ending.is_set():
            log.warning("slack.socket_lost it was closed, or stopped answering pings")
        deadline = time.monotonic() + _LINGER
        while await socket.is_connected() and time.monotonic() < deadline:
            await asyncio.sleep(_POLL_INTERVAL)
    except TimeoutError:
        log.warning("slack.socket_failed it did not open in %g s", tuning.send_timeout)
    finally:
        socket.live_sockets.discard(socket)
        socket.ending.set()
        with suppress(TimeoutError):  # The library would wait long for a silent peer, and only then tidy up.
            async with asyncio.timeout(_DISCONNECT_TIMEOUT):
                await socket.disconnect()  # type: ignore[no-untyped-call]
        await socket.close()  # type: ignore[no-untyped-call]
