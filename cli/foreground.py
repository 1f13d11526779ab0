"""Runs roles in the foreground until a signal, or the end of the terminal chat."""

import asyncio
import gc
import logging
import signal
import sys
from collections.abc import Collection
from contextlib import suppress

from cli import config, logs, wiring
from cli.wiring import Role
from core.base.events import Sender
from core.config.settings import Settings
from core.db import pause
from core.db.runtime import Runtime

log = logging.getLogger(__name__)

_SIGNALS = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


def run(settings: Settings, roles: Collection[Role], chat_as: Sender | None = None) -> None:
    logs.configure(settings, quiet=chat_as is not None)
    for line in config.unknown(config.environment(), settings.home):
        log.warning("settings.unknown %s", line)
    signals = list(_SIGNALS)
    if signal.getsignal(signal.SIGHUP) == signal.SIG_IGN:  # As under nohup.
        signals.remove(signal.SIGHUP)
    for number in signals:  # Even while starting, a signal must unwind, to stop the embedded servers.
        signal.signal(number, signal.default_int_handler)
    with wiring.opened(settings) as runtime:
        for line in runtime.settings.left_out:
            log.error("gateway.left_out %s The other platforms run without it.", line)
        with runtime.database.transaction() as tx:
            if pause.is_on(tx):
                log.error("bethink.paused %s", pause.NOTICE)
        if "worker" in roles and not runtime.settings.model:
            log.warning("models.none Only commands and reminders will work. Run bethink setup, or set BETHINK_MODEL.")
        try:
            asyncio.run(_serve(runtime, roles, chat_as, signals))
        finally:
            for number in signals:
                signal.signal(number, signal.SIG_IGN)


async def _serve(
    runtime: Runtime, roles: Collection[Role], chat_as: Sender | None, signals: list[signal.Signals]
) -> None:
    stop = asyncio.Event()
    for number in signals:
        asyncio.get_running_loop().add_signal_handler(number, stop.set)
    async with wiring.running(runtime, roles):
        gc.freeze()  # What starting has made stays for good. Walking it again would pause a turn now and then.
        gc.set_threshold(10_000)  # A turn makes thousands of objects that it frees by itself.
        gc.enable()
        sys.setswitchinterval(0.0005)  # After each query, a thread waits this long for a busy one. The default is 5 ms.
        log.info("bethink.started roles=%s", ",".join(roles))
        if chat_as is None:
            await stop.wait()
        else:
            from cli.chat import chat

            chatting = asyncio.create_task(chat(runtime, chat_as))
            chatting.add_done_callback(lambda _: stop.set())
            await stop.wait()
            chatting.cancel()
            with suppress(asyncio.CancelledError):
                await chatting
        log.info("bethink.stopping")
