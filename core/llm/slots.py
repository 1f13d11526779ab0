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
        self._urgent_waiters: deque[threading.Event] = deque()
        self._other_waiters: deque[threading.Event] = deque()

    @contextmanager
    def take(self, *, urgent: bool) -> Iterator[None]:
        admitted = threading.Event()
        with self._lock:
            if self._free:
                self._free -= 1
                admitted.set()
            elif urgent:
                self._urgent_waiters.append(admitted)
            else:
                self._other_waiters.append(admitted)
        admitted.wait()
        try:
            yield
        finally:
            with self._lock:
                if self._urgent_waiters:
                    self._urgent_waiters.popleft().set()
                elif self._other_waiters:
                    self._other_waiters.popleft().set()
                else:
                    self._free += 1
