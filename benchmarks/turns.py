"""What a plain turn costs: twenty short general questions in one Telegram chat."""

import itertools
import json
import os
import statistics
import time

from benchmarks.harness import Figure, fresh_install
from tests.standins.model import say

QUESTIONS = (
    "What is the capital of Australia?",
    "How many bones are in the human body?",
    "Why is the sky blue?",
    "Who wrote Middlemarch?",
    "How do I boil an egg?",
    "What is 17 times 23?",
    "When did the Berlin Wall fall?",
    "What does DNA stand for?",
    "How far away is the Moon?",
    "Is it safe to reheat rice?",
    "What is a prime number?",
    "Which planet is the largest?",
    "How do vaccines work?",
    "What language is spoken in Brazil?",
    "What causes tides?",
    "Who painted Guernica?",
    "How long is a marathon?",
    "What is the capital of Canada?",
    "Can you explain inflation?",
    "Is a tomato a fruit or is that a myth?",
)
MODEL_SECONDS = 0.5


def _answer(asked, characters):
    """Return an answer that repeats the question's words, as real ones do, so that later turns can recall it."""
    sentence = f"You asked: {asked.question} Here is a careful answer with some background and an example. "
    return (sentence * characters)[:characters]


def _converse(characters, model_seconds):
    with fresh_install() as program:
        program.model.otherwise = lambda asked: say(model_seconds, _answer(asked, characters))
        program.serve()
        program.ada.asks("/start")
        waits = []
        for question in QUESTIONS:
            began = time.monotonic()
            program.ada.says(question)
            waits.append(program.ada.hears().at - began)
        return program.model.requests, waits


def _fixed_prompt_size(asked):
    return len(json.dumps(asked.messages[0])) + len(json.dumps(asked.body["tools"]))


def _uncached(requests):
    """Yield, for each request but the first, its characters beyond those that begin the one before it too."""
    prompts = [json.dumps([asked.body["tools"], asked.messages]) for asked in requests]
    for before, after in itertools.pairwise(prompts):
        yield len(after) - len(os.path.commonprefix([before, after]))  # noqa: RUF071 - these are texts


def measure(_):
    requests, waits = _converse(400, MODEL_SECONDS)
    yield Figure("model calls per plain turn", len(requests) / len(QUESTIONS), at_most=1)
    yield Figure("median wait, in model calls of 0.5 s", statistics.median(waits) / MODEL_SECONDS, at_most=1.5)
    yield Figure("instructions and everyday tools, characters", max(map(_fixed_prompt_size, requests)))
    short, _ = _converse(80, 0)
    yield Figure(
        "mean prompt characters, with answers of 80", statistics.mean(each.size for each in short), at_most=6000
    )
    long, _ = _converse(1500, 0)
    yield Figure(
        "mean characters beyond the last prompt, answers of 1,500", statistics.mean(_uncached(long)), at_most=4500
    )
