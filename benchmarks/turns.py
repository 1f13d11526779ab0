"""What a plain turn costs: twenty short general questions in one Telegram chat."""

import json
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
        program.model.will("When?")
        program.ada.asks("ping me before the shops close")
        *plain, acting = program.model.requests
        return plain, acting, waits


def _fixed_prompt_size(asked):
    return len(json.dumps(asked.messages[0])) + len(json.dumps(asked.body["tools"]))


def measure(_):
    plain, acting, waits = _converse(400, MODEL_SECONDS)
    yield Figure("model calls per plain turn", len(plain) / len(QUESTIONS), at_most=1)
    yield Figure("median wait, in model calls of 0.5 s", statistics.median(waits) / MODEL_SECONDS, at_most=1.5)
    yield Figure("instructions and standing tools, characters", max(map(_fixed_prompt_size, plain)), at_most=2500)
    yield Figure("instructions and tools of a turn that acts, characters", _fixed_prompt_size(acting))
    for characters in (80, 400, 1500):
        plain, _, _ = _converse(characters, 0)
        size = statistics.mean(asked.size for asked in plain)
        yield Figure(f"mean prompt characters, with answers of {characters:,}", size, at_most=6000)
