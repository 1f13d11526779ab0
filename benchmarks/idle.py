"""What an install costs while nobody talks to it, and how soon it is there."""

import statistics
import time

import psutil

from benchmarks.harness import Figure, fresh_install, seconds_to_answer
from tests.support.waiting import eventually

SETTLE, WATCH = 20, 60
STARTS = 3


def _processor_seconds(processes):
    return sum(sum(process.cpu_times()[:4]) for process in processes)


def measure(_):
    with fresh_install() as program:
        running = program.serve()
        for text in ("Why is the sky blue?", "remind me in 3 days to rest", "I live in Leeds"):
            seconds_to_answer(program.ada, text)
        time.sleep(SETTLE)
        calls = len(program.model.requests + program.model.chores)

        def processes():
            own = psutil.Process(running.pid)
            return {own, *own.children(recursive=True), *program.servers()}

        before = _processor_seconds(processes())
        time.sleep(WATCH)
        yield Figure("idle, % of a core", 100 * (_processor_seconds(processes()) - before) / WATCH, at_most=2)
        yield Figure("idle, MB (PSS)", sum(each.memory_full_info().pss for each in processes()) / 2**20, at_most=450)
        yield Figure("model calls meanwhile", len(program.model.requests + program.model.chores) - calls, at_most=0)
        starts = []
        for _ in range(STARTS):
            running.terminate()
            running.wait()
            eventually(lambda: not program.servers())
            program.ada.says("How far away is the Moon?")
            began = time.monotonic()
            running = program.start("run")
            starts.append(program.ada.hears(patience=60).at - began)
        yield Figure(f"warm start to first answer, median of {STARTS}, s", statistics.median(starts), at_most=5)
        helps = []
        for _ in range(9):
            began = time.monotonic()
            assert "Usage" in program.run("--help").stdout
            helps.append(time.monotonic() - began)
        yield Figure("bethink --help, median of 9, s", statistics.median(helps), at_most=0.3)
