"""How long each skill takes, from the model's call to its result, with 1,000 messages stored."""

import json
import statistics
import time
from datetime import UTC, datetime, timedelta

from benchmarks.explained import read_rows
from benchmarks.harness import Figure, fresh_install
from tests.standins.model import call

MESSAGES, ROUNDS = 1000, 10
TOPICS = ("camping", "painting", "adoption", "pottery", "family", "school", "music", "running", "books", "beach")
SEARCHING = ("recall", "associate", "moment")


def _calls(topic):
    steps = [{"text": "Gather"}, {"text": "Conclude", "after": [1]}]
    return {
        "recall": {"query": f"What was said about {topic}?"},
        "memorize": {"text": f"Ada likes {topic}"},
        "introspect": {"about": "knowledge"},
        "associate": {"subject": topic},
        "schedule": {"action": "set", "text": topic, "in_seconds": 86400},
        "autobiography": {},
        "list": {"action": "add", "name": "ideas", "items": [topic]},
        "focus": {"action": "set", "subject": topic},
        "moment": {"action": "find", "query": topic},
        "task": {"action": "propose", "goal": f"Read up on {topic}", "steps": steps},
    }


def _milliseconds(program, name, arguments):
    """Return the time from the request that is answered with the call to the one that carries its result."""
    model = program.model
    model.will(call(name, **arguments), "Fine.")
    before = len(model.requests)
    program.chat.stdin.write(b"/new\nQuasars\n")
    program.chat.stdin.flush()
    while len(model.requests) < before + 2:
        assert program.chat.poll() is None, program.chat.output()
        assert "May I" not in program.chat.output(), program.chat.output()
        time.sleep(0.05)
    assert not model.requests[-1].last.startswith("Error"), model.requests[-1].last
    return (model.requests[-1].at - model.requests[-2].at) * 1000


def measure(data):
    real = [row for path in sorted(data.glob("locomo/*.messages.jsonl")) for row in read_rows(path)][:MESSAGES]
    began, waits = datetime.now(UTC) - timedelta(days=100), {}
    with fresh_install() as program:
        rows = (row | {"id": n, "speaker": "Ada", "at": str(began + timedelta(hours=n))} for n, row in enumerate(real))
        (history := program.folder / "history.jsonl").write_text("\n".join(map(json.dumps, rows)))
        assert program.run("import", str(history), "--person", "Ada").returncode == 0
        program.chat = program.start("chat", "--person", "Ada")
        for topic in TOPICS[:ROUNDS]:
            for name, arguments in _calls(topic).items():
                waits.setdefault(name, []).append(_milliseconds(program, name, arguments))
            program.chat.stdin.write(b"/pin\n")
    for name, each in waits.items():
        yield Figure(f"{name}: median ms", statistics.median(each))
        yield Figure(f"{name}: worst of {ROUNDS}, ms", max(each), at_most=500 if name in SEARCHING else 100)
