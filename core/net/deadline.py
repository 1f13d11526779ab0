"""A limit on the whole of a call. A socket's own timeout restarts with every byte, so a slow server outlasts it."""

import socket
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future
from contextlib import suppress
from typing import Self, TypeVar

_SHARE = 0.9  # of the time allowed; the rest is for saying what happened

Result = TypeVar("Result")


class Deadline:
    def __init__(self, seconds: float) -> None:
        self._end = time.monotonic() + seconds * _SHARE
        self._watched: list[tuple[threading.Timer, socket.socket]] = []

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for timer, connection in self._watched:
            timer.cancel()
            timer.join()
            connection.close()

    @property
    def has_passed(self) -> bool:
        return time.monotonic() >= self._end

    def left(self) -> float:
        """Return the seconds that are left, or raise `TimeoutError`."""
        if (seconds := self._end - time.monotonic()) <= 0:
            raise TimeoutError
        return seconds

    def watch(self, connection: socket.socket) -> None:
        """Have the connection shut down when the time is up."""
        seconds = self.left()
        duplicate = connection.dup()  # Starting TLS takes the descriptor away from the original.
        timer = threading.Timer(seconds, _shut_down, [duplicate])
        timer.daemon = True
        timer.start()
        self._watched.append((timer, duplicate))

    def wait_for(self, work: Callable[[], Result]) -> Result:
        """Run `work` in a thread, and return its result or raise `TimeoutError`.

        It is for work that cannot be interrupted, and does no harm if it is left to finish alone.
        """
        seconds = self.left()
        future: Future[Result] = Future()

        def run() -> None:
            try:
                future.set_result(work())
            except Exception as error:
                future.set_exception(error)

        threading.Thread(target=run, daemon=True).start()
        return future.result(seconds)


def _shut_down(connection: socket.socket) -> None:
    with suppress(OSError):
        connection.shutdown(socket.SHUT_RDWR)
