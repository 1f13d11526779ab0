"""The time that Bethink adds to a plain turn, with 1,000 stored messages, beside the bare relay."""

import itertools
import statistics
import time

from benchmarks.explained import read_rows
from benchmarks.harness import Figure, fresh_install, relay, seconds_to_answer
from benchmarks.turns import QUESTIONS
from tests.support.waiting import eventually

STORED = 1000
TURNS = 200
PAUSE = 0.05  # Keeps under Telegram's thirty messages a second.


def history(data):
    """Return messages between two people, and questions about them."""
    names = sorted(path.name.removesuffix(".messages.jsonl") for path in (data / "locomo").glob("*.messages.jsonl"))
    said = [row["text"] for name in names for row in read_rows(data / "locomo" / f"{name}.messages.jsonl")]
    return said, [row["query"] for row in read_rows(data / "locomo" / f"{names[0]}.questions.jsonl")]


def play_conversation(program, said):
    """Have Ada say every other message, and the model answer with the next. A mere "Thanks!" gets a reaction."""

    def reactions():
        return len(program.telegram.called("setMessageReaction"))

    for hers, answer in zip(said[::2], said[1::2], strict=False):
        program.model.otherwise = lambda _, answer=answer: answer
        before = reactions()
        program.ada.says(hers)
        eventually(lambda before=before: program.ada.unread or reactions() > before)
        while program.ada.unread:
            program.ada.hears()
    program.model.otherwise = lambda asked: f"You asked: {asked.question}"


def measure(data):
    said, personal = history(data)
    mixed = itertools.chain.from_iterable(zip(itertools.cycle(QUESTIONS), itertools.cycle(personal)))
    with fresh_install() as program, relay() as bare:
        program.serve()
        play_conversation(program, said[:STORED])
        time.sleep(15)  # For the embeddings of the last replies.
        calls, ours, theirs = len(program.model.requests), [], []
        for question in itertools.islice(mixed, TURNS):
            for side, waits in ((program, ours), (bare, theirs)):
                waits.append(seconds_to_answer(side.ada, question) * 1000)
                time.sleep(PAUSE)
        assert len(program.model.requests) - calls == TURNS
    yield Figure("the bare relay, p50, ms", statistics.median(theirs))
    yield Figure("time added to a plain turn, p50, ms", statistics.median(ours))
    yield Figure("the same, in times the relay", statistics.median(ours) / statistics.median(theirs), at_most=8)
    yield Figure("time added to a plain turn, p99, ms", statistics.quantiles(ours, n=100)[-1], at_most=200)
