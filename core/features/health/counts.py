"""What the install holds and has done, for its owner. Every value is a number, and every key is a name of our own."""

from dataclasses import dataclass

from core.db.database import Tx


@dataclass(frozen=True)
class Routing:
    """Of the decisions that are still on record."""

    decisions: int
    doubtful: int
    reviewed: int
    wrong: int
    by_reflex: int
    reflexes: int
    modes: dict[str, int]


@dataclass(frozen=True)
class Memory:
    messages: int
    unlearned: int
    """Messages that wait to be consolidated."""
    links: int
    kinds: dict[str, int]
    """Memories that hold now, and have not faded."""


@dataclass(frozen=True)
class Tool:
    """Of its recent calls."""

    name: str
    calls: int
    done: int
    failed: int
    mean_seconds: float


@dataclass(frozen=True)
class Persona:
    people: int
    changes: int
    nudges_off: int
    phases: dict[str, int]
    nudges: dict[str, int]


@dataclass(frozen=True)
class Tasks:
    steps: int
    steps_done: int
    states: dict[str, int]


@dataclass(frozen=True)
class Counts:
    routing: Routing
    memory: Memory
    tools: list[Tool]
    persona: Persona
    tasks: Tasks


def everything(tx: Tx) -> Counts:
    return Counts(routing(tx), memory(tx), tools(tx), persona(tx), tasks(tx))


def _tally(enum: str, values: str) -> str:
    """Return SQL for how often each of an enum's values occurs, with a zero for the others."""
    return f"""(
        SELECT json_object_agg(name, coalesce(times, 0) ORDER BY name) FROM unnest(enum_range(NULL::{enum})) AS name
        LEFT JOIN (SELECT value, count(*) AS times FROM ({values}) AS each (value) GROUP BY 1) counted ON value = name
    )"""


def routing(tx: Tx) -> Routing:
    return tx.one(
        Routing,
        f"""
        SELECT count(*) AS decisions, count(*) FILTER (WHERE is_doubtful) AS doubtful, count(right_mode) AS reviewed,
               count(*) FILTER (WHERE right_mode::text <> route ->> 'mode') AS wrong,
               count(*) FILTER (WHERE by_reflex) AS by_reflex,
               (SELECT count(*) FROM reflexes WHERE NOT is_off) AS reflexes,
               {_tally("mode", "SELECT (route ->> 'mode')::mode FROM decisions")} AS modes
        FROM decisions
        """,
    )


def memory(tx: Tx) -> Memory:
    return tx.one(
        Memory,
        f"""
        SELECT count(*) AS messages, count(*) FILTER (WHERE consolidation = 'waiting') AS unlearned,
               (SELECT count(*) FROM memory_links) AS links,
               {_tally("memory_kind", "SELECT kind FROM memories WHERE valid_to IS NULL AND NOT is_archived")} AS kinds
        FROM messages WHERE searchable
        """,
    )


def tools(tx: Tx) -> list[Tool]:
    """Count each tool's calls.

    Only a call of a tool that exists is on record, so no name here was made up from someone's message.
    """
    return tx.all(
        Tool,
        """
        SELECT tool AS name, count(*) AS calls, count(*) FILTER (WHERE ending = 'done') AS done,
               count(*) FILTER (WHERE ending IN ('failed', 'unknown')) AS failed,
               round(avg(seconds)::numeric, 3)::float AS mean_seconds
        FROM tool_uses GROUP BY tool ORDER BY calls DESC, tool
        """,
    )


def persona(tx: Tx) -> Persona:
    rapports = "rapports r JOIN people p ON p.id = r.person_id AND NOT p.removed"
    return tx.one(
        Persona,
        f"""
        SELECT count(*) AS people, count(*) FILTER (WHERE is_off) AS nudges_off,
               (SELECT count(*) FROM persona_changes) AS changes,
               {_tally("phase", f"SELECT phase FROM {rapports}")} AS phases,
               {_tally("nudge_state", "SELECT state FROM nudges")} AS nudges
        FROM {rapports}
        """,
    )


def tasks(tx: Tx) -> Tasks:
    return tx.one(
        Tasks,
        f"""
        SELECT count(*) AS steps, count(result) AS steps_done,
               {_tally("task_state", "SELECT state FROM tasks")} AS states
        FROM task_steps
        """,
    )
