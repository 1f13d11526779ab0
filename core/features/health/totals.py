"""Running totals of what every process has measured. They only grow."""

from dataclasses import dataclass
from typing import Literal

from core.db.database import Tx

Name = Literal[
    "turn_done", "turn_stopped", "turn_set_aside", "reminder_late", "tokens_in", "tokens_out", "tokens_cached", "cost"
]

BOUNDS = (0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 5.0, 10.0, 30.0, 60.0, 300.0, 1800.0, float("inf"))
"""Seconds. Totals keep the bound that they were counted under, so one may be added but not moved."""


@dataclass(frozen=True)
class Total:
    name: Name
    label: str
    """A turn's lane, a reminder's platform, or a model's role."""
    bound: float
    count: int
    sum: float


def add_up(tx: Tx) -> None:
    tx.lock("totals")
    tx.run(
        """
        WITH taken AS (DELETE FROM measurements RETURNING name, label, greatest(value, 0) AS value)
        INSERT INTO totals AS t
        SELECT name, label, (SELECT min(bound) FROM unnest(%(bounds)s::float[]) AS bound WHERE bound >= value),
               count(*), sum(value)
        FROM taken GROUP BY 1, 2, 3
        ON CONFLICT (name, label, bound) DO UPDATE SET count = t.count + excluded.count, sum = t.sum + excluded.sum
        """,
        bounds=list(BOUNDS),
    )


def read(tx: Tx) -> list[Total]:
    add_up(tx)
    return tx.all(Total, "SELECT name, label, bound, count, sum FROM totals ORDER BY name, label, bound")
