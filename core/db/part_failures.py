"""The parts whose latest use failed: models, the tools' servers and webhooks. The owner sees each until it works."""

from dataclasses import dataclass

from core.db.database import Tx

TOOL_SETTINGS = {"search_web": "searxng_url", "send_email": "smtp_url", "calendar": "caldav_url"}
"""The built-in tools that have a server of their own, each with the setting that names it."""


@dataclass(frozen=True)
class _PartFailure:
    part: str
    problem: str


def record(tx: Tx, part: str, problem: str) -> None:
    """Note a failure. `problem` must quote neither a secret nor anybody's words."""
    tx.run(
        """
        INSERT INTO part_failures VALUES (%(part)s, %(problem)s)
        ON CONFLICT (part) DO UPDATE SET problem = excluded.problem WHERE part_failures.problem <> excluded.problem
        """,
        part=part,
        problem=problem,
    )


def clear(tx: Tx, part: str) -> None:
    tx.run("DELETE FROM part_failures WHERE part = %(part)s", part=part)


def read(tx: Tx) -> dict[str, str]:
    """Return the problem of each failing part."""
    return {row.part: row.problem for row in tx.all(_PartFailure, "SELECT part, problem FROM part_failures")}
