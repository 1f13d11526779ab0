"""Which of the parts that are set up do not work just now, and why."""

from dataclasses import dataclass
from datetime import timedelta

from core import part_failures, pause, pulses
from core.database import Tx
from core.health import readiness
from core.settings import PLATFORM_NEEDS, Settings
from core.stored import store
from core.stored.parts import PARTS

_TIME_TO_CONNECT = timedelta(seconds=15)


@dataclass(frozen=True)
class Failing:
    part: str
    title: str
    group: str
    problem: str


def failing(tx: Tx, settings: Settings) -> list[Failing]:
    """A platform's own account of its trouble goes before the mere sign that it is missing."""
    recorded = part_failures.read(tx)
    problems = {part.name: recorded[part.name] for part in PARTS if part.name in recorded and part.connection(settings)}
    if not pause.is_on(tx):
        if not store.changed_within(tx, _TIME_TO_CONNECT):
            problems |= {check.part: check.problem for check in readiness.platforms(tx, settings) if check.problem}
        problems |= {name: line for name in PLATFORM_NEEDS for line in settings.left_out if f"{name}_" in line.lower()}
        problems |= pulses.problems(tx)
    found = [Failing(part.name, part.title, part.group, problems[part.name]) for part in PARTS if part.name in problems]
    if problem := problems.get(pulses.SETTINGS):
        found.append(Failing(pulses.SETTINGS, "A stored setting", "", problem))
    return found
