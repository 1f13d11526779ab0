import threading
import time
from contextlib import contextmanager

PATIENCE = 60  # Seconds. Only a failing test uses them up.

_workers = []


@contextmanager
def working(work):
    """Have `work` called whenever the test waits. It returns whether it found anything to do."""
    _workers.append(work)
    try:
        yield
    finally:
        _workers.remove(work)


def eventually(look, patience=PATIENCE, otherwise="it never happened"):
    """Returns the first truthy thing that `look` gives."""
    deadline = time.monotonic() + patience
    while not (seen := look()):
        assert time.monotonic() < deadline, otherwise
        is_the_test = threading.current_thread() is threading.main_thread()
        if not (is_the_test and any(work() for work in _workers)):
            time.sleep(0.02)
    return seen


def is_inline():
    return bool(_workers)
