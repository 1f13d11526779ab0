"""How long a person waits when the worker that has their turn is killed."""

import threading
import time

from benchmarks.harness import Figure, fresh_install
from tests.standins.model import say
from tests.support.waiting import eventually

KILLS = 3


def measure(_):
    waits = []
    with fresh_install() as program:
        program.serve("gateway")
        program.serve("clock")
        worker = program.serve("worker")
        for _ in range(KILLS):
            program.model.will(say(threading.Event()))
            program.ada.says("Quasars")
            eventually(lambda: not program.model.script)
            doomed, worker = worker, program.serve("worker")
            doomed.kill()
            killed_at = time.monotonic()
            waits.append(program.ada.hears(patience=60).at - killed_at)
    yield Figure(f"seconds from SIGKILL to the answer, worst of {KILLS}", max(waits), at_most=15)
