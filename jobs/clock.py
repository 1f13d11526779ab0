"""The clock role: a tick, a few times a second."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from core.base.ids import ChatId
from core.base.threads import in_background
from core.db.database import Outage
from core.db.heartbeats import CLOCK
from core.db.runtime import Runtime
from core.scheduler.tick import tick

log = logging.getLogger(__name__)


@contextmanager
def ticking(runtime: Runtime, only: ChatId | None = None) -> Iterator[None]:
    """Run the clock in a thread for the length of the block.

    A clock that serves `only` one chat is not the install's, and records no heartbeat.
    """
    heartbeats = runtime.leases.heartbeats

    def run(stop: threading.Event) -> None:
        while not stop.is_set():
            try:
                tick(runtime, only)
                if not only:
                    heartbeats.beat(CLOCK, runtime.settings.workers.tick + runtime.settings.health.patience)
            except Exception as error:
                log.error("clock.failed %s", error, exc_info=not isinstance(error, Outage))
                stop.wait(1)
            stop.wait(runtime.settings.workers.tick)

    with nullcontext() if only else heartbeats.running(CLOCK), in_background("clock", run):
        yield
