"""How much slower each step is with ten times the people, and with ten times the history."""

import json
import statistics
import time
from datetime import UTC, datetime, timedelta

from benchmarks.burst import each_sets_one, multiply
from benchmarks.harness import Figure, database_of, fresh_install, people, wait_for
from benchmarks.latency import history

PEOPLE, MESSAGES = 30, 1000
REPEATS = 7


def _median(user, texts):
    return statistics.median(time.sleep(0.1) or wait_for(user, text) for text in texts)


def _timed(program, *arguments):
    began = time.monotonic()
    assert program.run(*arguments).returncode == 0
    return time.monotonic() - began


def _with_people(count, questions):
    """Each has a hundred reminders."""
    with fresh_install() as program:
        crowd = people(program, count)
        program.serve()
        wait_for(program.ada, questions[0])
        began = time.monotonic()
        each_sets_one(crowd)
        steps = {"all write at once": time.monotonic() - began}
        with database_of(program) as database:
            multiply(database, 99, "later")
        time.sleep(2)
        steps["a plain turn"] = _median(program.ada, questions[:REPEATS])
        steps["setting a reminder"] = _median(crowd[0], [f"remind me in 9 days to rest {n}" for n in range(REPEATS)])
    return steps


def _with_history(count, said, questions):
    with fresh_install() as program:
        start, file = datetime.now(UTC) - timedelta(days=400), program.folder / "history.jsonl"
        rows = (
            {
                "id": n,
                "speaker": "Ada",
                "text": said[n % len(said)],
                "at": (start + timedelta(minutes=50 * n)).isoformat(),
            }
            for n in range(count)
        )
        file.write_text("".join(f"{json.dumps(row)}\n" for row in rows))
        code = program.serve().output().split("private chat: ")[1].split()[0]
        program.ada.asks(code)
        steps = {"import": _timed(program, "import", str(file))}
        with database_of(program) as database:
            while database.execute("SELECT FROM errands WHERE kind = 'embed'").rowcount:
                time.sleep(0.5)
        while program.ada.unread:
            program.ada.hears()
        steps["a plain turn"] = _median(program.ada, questions[:REPEATS])
        steps["/recall"] = _median(program.ada, [f"/recall {question}" for question in questions[:REPEATS]])
        steps["/forget, to its question"] = _median(program.ada, ["/forget pottery class"] * 3)
        steps["export"] = _timed(program, "export")
    return steps


def measure(data):
    said, questions = history(data)
    runs = {
        "people": [_with_people(PEOPLE * times, questions) for times in (1, 10)],
        "history": [_with_history(MESSAGES * times, said, questions) for times in (1, 10)],
    }
    for what, (small, large) in runs.items():
        for step in small:
            name = f"{what}: {step}, {small[step]:.3f} s to {large[step]:.3f} s, times"
            yield Figure(name, large[step] / small[step], at_most=10)
