"""Fifty people write at once. The model takes two seconds, and streams."""

import statistics
import time

from benchmarks.harness import Figure, fresh_install, people, relay, seconds_to_answer
from benchmarks.turns import QUESTIONS
from tests.standins.model import say

PEOPLE = 50
ROUNDS = 3
ANSWER = say(*(piece for number in range(10) for piece in (0.2, f"This is part {number} of the answer. ")))


def _last_answered(crowd, round_number):
    began = time.monotonic()
    for number, user in enumerate(crowd):
        user.says(QUESTIONS[(number + round_number) % len(QUESTIONS)])
    answers = [user.hears(patience=60) for user in crowd]
    assert all("part 9" in answer.text for answer in answers)
    return max(answer.at for answer in answers) - began


def _rounds(program, crowd):
    seconds_to_answer(program.ada, QUESTIONS[0])
    program.model.otherwise = lambda _: ANSWER
    seconds = []
    for number in range(ROUNDS):
        time.sleep(3)
        seconds.append(_last_answered(crowd, number))
    return seconds


def measure(_):
    with relay() as bare:
        floor = _rounds(bare, people(bare, PEOPLE))
    yield Figure("the bare relay, which retries when refused: last answered, s", statistics.median(floor))
    with fresh_install() as program:
        crowd = people(program, PEOPLE)
        program.serve()
        first, *later = _rounds(program, crowd)
    yield Figure(f"last of {PEOPLE} answered, their first message ever, s", first, at_most=4)
    yield Figure(f"last of {PEOPLE} answered, worst of {ROUNDS - 1} more rounds, s", max(later), at_most=4)
