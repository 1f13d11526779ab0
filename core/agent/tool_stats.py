"""How each tool has done. That ranks the tools, and warns the model of what goes wrong with them."""

import math
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta

from core.agent.journal import Result
from core.base.ids import AccountId, MessageId
from core.base.text import clip
from core.db.database import Tx

_LATEST = """
    unnest(%(tools)s::text[]) AS tools (name) LEFT JOIN LATERAL (
        SELECT * FROM tool_uses WHERE tool = name ORDER BY id DESC LIMIT %(most)s
    ) uses ON true
"""
_ADVICE = {
    "invalid": "had bad arguments ({})",
    "refused": "were refused, so get its instructions first",
    "failed": "failed, so have another way ready",
    "unknown": "gave no answer, so ask for little at once",
    "corrected": "were not what the person meant, so ask if in doubt",
}

_RANKED_USES = 50  # a tool's latest uses, by which it is ranked
_QUICK = timedelta(seconds=2)  # A tool that takes this long gets half marks for speed.
_CHEAP = 2000  # A tool whose result has this many characters gets half marks for cost.
PREFERENCE_LIFETIME = timedelta(days=30)
_HINTS_AFTER = 8
_MOST_HINTS = 3
_WEIGHTS = {"success": 0.5, "speed": 0.15, "reliability": 0.15, "cost": 0.1, "preference": 0.1}


@dataclass(frozen=True)
class ToolStats:
    tool: str
    attempts: int
    successes: int
    failures: int
    seconds: float | None
    size: float | None
    preference: float

    def score(self) -> float:
        """Return a score from 0 to 1. A tool that was never used stands in the middle of every measure."""
        scores = {
            "success": (self.successes + 1) / (self.attempts + 2),
            "reliability": (self.attempts - self.failures + 1) / (self.attempts + 2),
            "speed": 0.5 if self.seconds is None else _QUICK.total_seconds() / (_QUICK.total_seconds() + self.seconds),
            "cost": 0.5 if self.size is None else _CHEAP / (_CHEAP + self.size),
            "preference": (1 + math.tanh(self.preference)) / 2,
        }
        return sum(_WEIGHTS[measure] * score for measure, score in scores.items())


@dataclass(frozen=True)
class ToolUse:
    tool: str
    ending: str
    seconds: float


@dataclass(frozen=True)
class _FailureCount:
    tool: str
    ending: str
    fault: str
    times: int
    attempts: int


def record_use(tx: Tx, result: Result, message_id: MessageId | None, fault: str) -> None:
    tx.run(
        """
        INSERT INTO tool_uses (tool, message_id, ending, fault, seconds, size)
        VALUES (%(tool)s, %(message_id)s, %(ending)s, %(fault)s, %(seconds)s, %(size)s)
        """,
        tool=result.call.name,
        message_id=message_id,
        ending=result.ending,
        fault=clip(fault, 160),
        seconds=result.seconds,
        size=len(result.report),
    )


def used_for(tx: Tx, message_id: int) -> list[str]:
    return tx.column(
        "SELECT tool FROM tool_uses WHERE message_id = %(id)s GROUP BY tool ORDER BY min(id)", id=message_id
    )


def uses_for(tx: Tx, message_id: int) -> list[ToolUse]:
    sql = "SELECT tool, ending, seconds FROM tool_uses WHERE message_id = %(id)s ORDER BY id"
    return tx.all(ToolUse, sql, id=message_id)


def vote(tx: Tx, account_id: AccountId, tool: str, weight: float, now: datetime) -> None:
    tx.run(
        "INSERT INTO tool_votes VALUES (%(id)s, %(tool)s, %(weight)s, %(now)s)",
        id=account_id,
        tool=tool,
        weight=weight,
        now=now,
    )


def record_correction(tx: Tx, account_id: AccountId, message_id: MessageId, now: datetime) -> None:
    """Count against its tools that the person says that the answer to this message was wrong."""
    sql = "UPDATE tool_uses SET ending = 'corrected' WHERE message_id = %(id)s AND ending = 'done' RETURNING tool"
    for tool in set(tx.column(sql, id=message_id)):
        vote(tx, account_id, tool, -1, now)


def for_tools(tx: Tx, tools: Collection[str], account_id: AccountId, now: datetime) -> dict[str, ToolStats]:
    records = tx.all(
        ToolStats,
        f"""
        SELECT name AS tool, count(id) AS attempts, count(*) FILTER (WHERE ending = 'done') AS successes,
               count(*) FILTER (WHERE ending IN ('failed', 'unknown')) AS failures,
               (avg(seconds) FILTER (WHERE ending = 'done'))::float AS seconds,
               (avg(size) FILTER (WHERE ending = 'done'))::float AS size, (
                   SELECT coalesce(sum(vote * greatest(1 - extract(epoch FROM %(now)s - at) / %(lifetime)s, 0)), 0)
                   FROM tool_votes v WHERE v.account_id = %(id)s AND v.tool = name
               )::float AS preference
        FROM {_LATEST} GROUP BY name
        """,
        tools=list(tools),
        most=_RANKED_USES,
        id=account_id,
        now=now,
        lifetime=PREFERENCE_LIFETIME.total_seconds(),
    )
    return {record.tool: record for record in records}


def hints(tx: Tx, tools: Collection[str]) -> list[str]:
    """Return advice on the commonest failures of these tools, once they have been tried often enough to tell."""
    if not tools:
        return []
    failures = tx.all(
        _FailureCount,
        f"""
        SELECT * FROM (
            SELECT name AS tool, ending, fault, count(id) AS times,
                   (sum(count(id)) OVER (PARTITION BY name))::integer AS attempts
            FROM {_LATEST} GROUP BY name, ending, fault
        ) counted
        WHERE ending <> 'done' AND times > 1 AND attempts >= %(least)s
        ORDER BY times::float / attempts DESC, tool, ending, fault LIMIT %(hints)s
        """,
        tools=list(tools),
        most=_RANKED_USES,
        least=_HINTS_AFTER,
        hints=_MOST_HINTS,
    )
    return [
        f"{each.times} of the last {each.attempts} calls of {each.tool} {_ADVICE[each.ending].format(each.fault)}."
        for each in failures
    ]


def prune(tx: Tx, now: datetime) -> None:
    faded_at = now - PREFERENCE_LIFETIME
    tx.run("DELETE FROM tool_votes WHERE at < %(at)s", at=faded_at)
    tx.run(
        """
        DELETE FROM tool_uses WHERE id IN (
            SELECT id FROM (SELECT id, rank() OVER (PARTITION BY tool ORDER BY id DESC) FROM tool_uses) ranked
            WHERE rank > %(most)s
        )
        """,
        most=20 * _RANKED_USES,  # More than ranking needs, for /why.
    )
