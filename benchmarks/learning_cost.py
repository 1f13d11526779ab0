"""What a conversation of twenty personal messages costs, with the background calls that follow it."""

import re
import time

from benchmarks.harness import Figure, database_of, fresh_install
from benchmarks.latency import history, play_conversation
from tests.support.waiting import eventually

TURNS = 20
# What would come after ten minutes, an hour and two hours of quiet comes within the run.
SOONER = {"BETHINK_LEARNING__IDLE": 5, "BETHINK_LEARNING__MAINTAIN_AFTER": 5, "BETHINK_DRIFT__IDLE": 15}


def _consolidate(asked):
    """Answer as the consolidation model would if every fourth message held a fact."""
    said = re.findall(r"^\[(\d+)\].*? Ada: (.{20,200})", asked.last, re.MULTILINE)[::4]
    operations = [{"op": "add", "text": f"Ada said: {text}", "sources": [int(number)]} for number, text in said]
    return {"gist": "Ada told of her week.", "operations": operations}


def measure(data):
    said, _ = history(data)
    with fresh_install() as program:
        program.variables |= SOONER
        program.model.chore_answers["Consolidation"] = _consolidate
        program.serve()
        play_conversation(program, said[: 2 * TURNS])
        with database_of(program) as database:
            eventually(lambda: database.execute("SELECT FROM memories WHERE kind = 'fact'").rowcount)
            time.sleep(30)
            eventually(lambda: not database.execute("SELECT FROM errands WHERE due_at < now() + '1 min'").rowcount)
        calls = program.model.requests + program.model.chores
    yield Figure("background calls", len(program.model.chores))
    yield Figure("model calls per turn, background included", len(calls) / TURNS, at_most=1.2)
    yield Figure("prompt characters per turn, the same", sum(asked.size for asked in calls) / TURNS)
