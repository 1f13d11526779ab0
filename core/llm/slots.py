"""An endpoint's concurrency limit."""

import threading
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager


class Slots:
    """First come, first served, except that every urgent caller goes before every other."""

    def __init__(self, count: int) -> None:
        self._free = count
        self._lock = threading.Lock()
        self._waiting: dict[bool, deque[threading.Event]] = {True: deque(), False: deque()}

    @contextmanager
    def take(self, *, urgent: bool) -> Iterator[None]:
        mine = threading.Event()
        with self._lock:
            if self._free:
                self._free -= 1
                mine.set()
            else:
                self._waiting[urgent].append(mine)
        mine.wait()
        try:
            yield
        finally:
            with self._lock:
                if line := self._waiting[True] or self._waiting[False]:
                    line.popleft().set()
                else:
                    self._free += 1
