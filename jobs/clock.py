"""The clock role: a tick, a few times a second."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from core.database import Outage
from core.ids import ChatId
from core.install import Install
from core.pulses import CLOCK
from core.threads import in_background
from core.turn.tick import tick

log = logging.getLogger(__name__)


@contextmanager
def ticking(install: Install, only: ChatId | None = None) -> Iterator[None]:
    """A clock that serves `only` one chat is not the install's, and gives no pulse."""
    pulses = install.leases.pulses

    def run(stop: threading.Event) -> None:
        while not stop.is_set():
            try:
                tick(install, only)
                if not only:
                    pulses.vouch(CLOCK, install.settings.workers.tick + install.settings.health.patience)
            except Exception as error:
                log.error("clock.failed %s", error, exc_info=not isinstance(error, Outage))
                stop.wait(1)
            stop.wait(install.settings.workers.tick)

    with nullcontext() if only else pulses.running(CLOCK), in_background("clock", run):
        yield
