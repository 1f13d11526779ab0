"""How long the others wait for their answers while one person floods the bot."""

import itertools
import statistics
import time

from benchmarks.harness import Figure, fresh_install, people
from tests.standins.model import say

OTHERS = 5
QUESTIONS = 40
GAP = 0.25
FLOOD = 5  # Messages in each gap, so twenty a second.
BURST = 100  # As many as Telegram lets a person forward at once.
MODEL_SECONDS = 0.5

_FLOODING = ("What is comet {}?", "/reminders", "remind me in 20 hours to water plant {}")


def _waits(others, meanwhile):
    asked = []
    for number, person in zip(range(QUESTIONS), itertools.cycle(others)):
        meanwhile(number)
        asked.append((person, f"Why is star {time.monotonic_ns()} blue?", time.monotonic()))
        person.says(asked[-1][1])
        time.sleep(GAP)
    return [_answer(person, question).at - at for person, question, at in asked]


def _answer(person, question):
    while not (found := [sent for sent in person.screen if question in sent.text]):
        person.hears(patience=120)
    return found[0]


def measure(_):
    with fresh_install() as program:
        others = people(program, OTHERS)
        program.model.otherwise = lambda asked: say(MODEL_SECONDS, asked.question)
        program.serve()
        for person in (program.ada, *others):
            person.asks("What is a comet?")
        texts = (text.format(number) for number, text in enumerate(itertools.cycle(_FLOODING)))

        def flood(count):
            for text in itertools.islice(texts, count):
                program.ada.says(text)

        calm = statistics.median(_waits(others, lambda _: None))
        yield Figure("median wait with no flood and a model of 0.5 s, ms", calm * 1000)
        steady = _waits(others, lambda _: flood(FLOOD))
        yield Figure("added by 20 messages a second, median ms", (statistics.median(steady) - calm) * 1000, at_most=100)
        yield Figure("added by 20 messages a second, worst ms", (max(steady) - calm) * 1000, at_most=1000)
        burst = _waits(others, lambda number: flood(BURST if number == 0 else 0))
        yield Figure(f"added just behind {BURST} messages at once, worst ms", (max(burst) - calm) * 1000, at_most=1000)
