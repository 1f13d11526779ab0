"""The clock role: a tick, a few times a second."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from core.database import Outage
from core.ids import ChatId
from core.install import Install
from core.turn.tick import tick

log = logging.getLogger(__name__)


@contextmanager
def ticking(install: Install, only: ChatId | None = None) -> Iterator[None]:
    stop = threading.Event()

    def run() -> None:
        while not stop.is_set():
            try:
                tick(install, only)
            except Exception as error:
                log.error("clock.failed %s", error, exc_info=not isinstance(error, Outage))
                stop.wait(1)
            stop.wait(install.settings.workers.tick)

    thread = threading.Thread(target=run, name="clock", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop.set()
        thread.join(timeout=2)
