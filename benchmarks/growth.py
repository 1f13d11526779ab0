"""How much slower each step is with ten times the people, and with ten times the history."""

import json
import statistics
import time
from datetime import UTC, datetime, timedelta

from benchmarks.burst import copy_reminders, set_one_reminder_each
from benchmarks.harness import Figure, database_of, fresh_install, people, seconds_to_answer
from benchmarks.latency import history

PEOPLE, MESSAGES = 30, 1000
REPEATS = 7


def _median_wait(user, texts):
    waits = []
    for text in texts:
        time.sleep(0.1)
        waits.append(seconds_to_answer(user, text))
    return statistics.median(waits)


def _seconds_to_run(program, *arguments):
    began = time.monotonic()
    assert program.run(*arguments).returncode == 0
    return time.monotonic() - began


def _with_people(count, questions):
    """Return the seconds that each step takes with this many people, who have a hundred reminders each."""
    with fresh_install() as program:
        crowd = people(program, count)
        program.serve()
        seconds_to_answer(program.ada, questions[0])
        began = time.monotonic()
        set_one_reminder_each(crowd)
        steps = {"all write at once": time.monotonic() - began}
        with database_of(program) as database:
            copy_reminders(database, 99, "later")
        time.sleep(2)
        steps["a plain turn"] = _median_wait(program.ada, questions[:REPEATS])
        steps["setting a reminder"] = _median_wait(
            crowd[0], [f"remind me in 9 days to rest {n}" for n in range(REPEATS)]
        )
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
        steps = {"import": _seconds_to_run(program, "import", str(file))}
        with database_of(program) as database:
            while database.execute("SELECT FROM errands WHERE kind = 'embed'").rowcount:
                time.sleep(0.5)
        while program.ada.unread:
            program.ada.hears()
        steps["a plain turn"] = _median_wait(program.ada, questions[:REPEATS])
        steps["/recall"] = _median_wait(program.ada, [f"/recall {question}" for question in questions[:REPEATS]])
        steps["/forget, to its question"] = _median_wait(program.ada, ["/forget pottery class"] * 3)
        steps["export"] = _seconds_to_run(program, "export")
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
