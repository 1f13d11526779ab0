"""Runs a file's reader in a process of its own, which is ended when it takes too much memory or time.

A small image or PDF can unpack to gigabytes, inside a native call that no thread can interrupt.
"""

import logging
import math
import os
import signal
import subprocess
import sys
import time
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import suppress
from subprocess import PIPE
from threading import BoundedSemaphore

import psutil

from core.base.i18n import _, current_locale, format_number
from core.chat.files.errors import Unreadable
from core.chat.files.readers.protocol import REFUSALS
from core.config.tuning import AttachmentTuning

log = logging.getLogger(__name__)

_AT_ONCE = 2
_POLL_SECONDS = 0.01
# What starts Python. A reader is given no credentials.
_INHERITED_VARIABLES = ("PYTHON", "LD_", "DYLD_", "HOME", "PATH")
_CRASHES = (signal.SIGSEGV, signal.SIGBUS, signal.SIGABRT, signal.SIGILL, signal.SIGTRAP, signal.SIGFPE)


class IsolatedReader:
    """A module of `core.chat.files.readers`. Each has its own queue, so that a photo never waits behind PDFs."""

    def __init__(self, name: str, *, advice: str) -> None:
        self._module = f"core.chat.files.readers.{name}"
        self._advice = advice
        self._slots = BoundedSemaphore(_AT_ONCE)

    def read(self, data: bytes, size: int, tuning: AttachmentTuning) -> bytes:
        """Return what the reader makes of a file, in at most the given size.

        Raises Unreadable if the fault is the file's, and OSError if another try may succeed.
        """
        seconds = str(math.ceil(tuning.reading_time))
        command = [sys.executable, "-P", "-m", self._module, str(size), seconds, str(current_locale())]
        variables = {name: value for name, value in os.environ.items() if name.startswith(_INHERITED_VARIABLES)}
        with (
            self._slots,
            subprocess.Popen(command, stdin=PIPE, stdout=PIPE, stderr=PIPE, env=variables, process_group=0) as process,
            ThreadPoolExecutor(1, "reader") as pool,
        ):
            try:
                exchange = pool.submit(process.communicate, data)
                self._watch(process.pid, exchange, tuning)
            finally:
                process.kill()
        output, errors = exchange.result()
        if process.returncode == 0:
            return output
        if process.returncode in REFUSALS:
            raise REFUSALS[process.returncode](output.decode())
        log.warning("reader.failed %s status=%d %r", self._module, process.returncode, errors[-500:])
        if -process.returncode in _CRASHES:
            raise Unreadable(_("it is damaged"))
        raise ChildProcessError(f"{self._module} ended with status {process.returncode}")

    def _watch(self, pid: int, exchange: Future[tuple[bytes, bytes]], tuning: AttachmentTuning) -> None:
        """Return when the exchange is over, or raise Unreadable as soon as a limit is passed."""
        deadline = time.monotonic() + tuning.reading_time
        while not wait([exchange], _POLL_SECONDS).done:
            if time.monotonic() > deadline:
                seconds = format_number(tuning.reading_time)
                raise self._past_limit(_("reading it takes over the limit of {seconds} seconds", seconds=seconds))
            with suppress(psutil.NoSuchProcess):
                if psutil.Process(pid).memory_info().rss > tuning.reading_memory:
                    size = format_number(tuning.reading_memory / 2**20)
                    raise self._past_limit(_("reading it takes over the limit of {size} MB of memory", size=size))

    def _past_limit(self, limit: str) -> Unreadable:
        return Unreadable(f"{limit}; {_(self._advice)}")
