"""Which of the parts that are set up do not work just now, and why."""

from dataclasses import dataclass
from datetime import timedelta

from core.config.settings import Settings
from core.db import heartbeats, part_failures, pause
from core.db.database import Tx
from core.features.admin import connections, store
from core.features.health import readiness

_TIME_TO_CONNECT = timedelta(seconds=15)


@dataclass(frozen=True)
class Failing:
    part: str
    title: str
    group: str
    problem: str


def failing(tx: Tx, settings: Settings) -> list[Failing]:
    """Return the parts that are failing.

    A platform's own account of its trouble goes before the mere sign that it is missing.
    """
    parts = connections.parts(settings)
    recorded = part_failures.read(tx)
    problems = {part.name: recorded[part.name] for part in parts if part.name in recorded and part.connection(settings)}
    if not pause.is_on(tx):
        if not store.changed_within(tx, _TIME_TO_CONNECT):
            problems |= {check.part: check.problem for check in readiness.platforms(tx, settings) if check.problem}
        for platform in settings.platforms:
            for line in settings.left_out:
                if f"{platform.name}_" in line.lower():
                    problems[platform.name] = line
        problems |= heartbeats.problems(tx)
    found = [Failing(part.name, part.title, part.group, problems[part.name]) for part in parts if part.name in problems]
    if problem := problems.get(heartbeats.SETTINGS):
        found.append(Failing(heartbeats.SETTINGS, "A stored setting", "", problem))
    return found
