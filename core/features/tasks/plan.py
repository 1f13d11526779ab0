"""Checks the graph that a model makes of a goal, and puts its steps in order. Pure."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter
from typing import Literal

from pydantic import BaseModel, Field

from core.base.text import storable

_EFFORTS = ("small", "medium", "large")
_SAME_WORDS = 0.85
_MOST_STEPS = 12
LONGEST_GOAL = 300
_LONGEST_STEP = 300


class PlannedStep(BaseModel):
    text: str
    after: list[int] = Field([], description="steps whose results it needs, counted from 1")
    effort: Literal["small", "medium", "large"] = "medium"
    sums_up: bool = Field(default=False, description="it only writes the whole answer, from all other results")


@dataclass(frozen=True)
class Step:
    number: int
    text: str
    after: list[int]
    result: str | None = None
    tried: str = ""
    """What its tools did, in this try and earlier ones."""
    sums_up: bool = False
    effects: str = ""
    """The rows of `tried` in which an earlier try did something, or may have."""


class BadPlan(Exception):
    """It says what to mend."""


def is_same(one: str, other: str) -> bool:
    first, second = (set(re.findall(r"\w+", text.casefold())) for text in (one, other))
    return one == other or len(first & second) > _SAME_WORDS * len(first | second)


def ordered(planned: Sequence[PlannedStep]) -> list[Step]:
    """Check a plan, and number its steps: the shallowest first, and among those the cheapest."""
    if not 2 <= len(planned) <= _MOST_STEPS:
        raise BadPlan(f"A task takes 2 to {_MOST_STEPS} steps. Do anything smaller at once.")
    steps = dict(enumerate(planned, 1))
    for number, step in steps.items():
        if not 0 < len(step.text.strip()) <= _LONGEST_STEP:
            raise BadPlan(f"Step {number} must have 1 to {_LONGEST_STEP} characters.")
        if missing := set(step.after) - steps.keys():
            raise BadPlan(f"Step {number} comes after step {min(missing)}, and there is none.")
        for earlier in range(1, number):
            if is_same(step.text, steps[earlier].text):
                raise BadPlan(f"Steps {earlier} and {number} are the same.")
    summing = [number for number, step in steps.items() if step.sums_up]
    if len(summing) > 1 or any(set(step.after) & set(summing) for step in planned):
        raise BadPlan("Only the last step can sum up.")
    for number in summing:
        steps[number] = steps[number].model_copy(update={"after": sorted(steps.keys() - {number})})
    depths: dict[int, int] = {}
    try:
        for number in TopologicalSorter({number: step.after for number, step in steps.items()}).static_order():
            depths[number] = max((depths[before] + 1 for before in steps[number].after), default=0)
    except CycleError as cycle:
        raise BadPlan(f"Steps {', '.join(map(str, sorted(set(cycle.args[1]))))} wait for each other.") from None
    order = sorted(steps, key=lambda number: (depths[number], _EFFORTS.index(steps[number].effort)))
    return [
        Step(
            place,
            " ".join(storable(steps[number].text).split()),
            sorted({order.index(n) + 1 for n in steps[number].after}),
            sums_up=steps[number].sums_up,
        )
        for place, number in enumerate(order, 1)
    ]


def final(steps: Sequence[Step]) -> list[Step]:
    """Return the steps whose results no other step takes up."""
    needed = {number for step in steps for number in step.after}
    return [step for step in steps if step.number not in needed]
