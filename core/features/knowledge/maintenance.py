"""An hour after a scope changes: code proposes merges, contradictions and archiving, and the model reviews them."""

from datetime import datetime
from typing import Literal

from pydantic import BaseModel

from core.db.runtime import Runtime
from core.db.scheduled_jobs import ScheduledJob
from core.features.knowledge import learning_run
from core.llm.models import Models
from core.llm.prompts import prompt
from core.llm.types import ModelRefused, UnusableAnswer
from core.memory import snapshot
from core.memory.index import AWAITED
from core.memory.knowledge import Knowledge, MemoryRow
from core.people.accounts import Account

Case = tuple[MemoryRow, MemoryRow | None]
"""Two that are alike, the older first; or one that has faded."""

_ALIKE = 0.75  # the cosine at which two facts are reviewed together
_FADED_STRENGTH = 0.05
_MOST_CASES = 20


class Ruling(BaseModel):
    number: int
    verdict: Literal["same", "conflict", "archive", "keep"]


class Maintenance(BaseModel):
    rulings: list[Ruling]


def run(runtime: Runtime, models: Models, job: ScheduledJob) -> datetime | None:
    with runtime.database.transaction() as tx:
        if (work := learning_run.begin(tx, runtime, models, job.subject)) is None:
            return None
        if capped_until := work.capped_until(tx):
            return capped_until
        last_id = tx.value("SELECT coalesce(max(id), 0) FROM memories WHERE scope_id = %(id)s", id=work.scope_id)
        cases = _propose(work.knowledge(tx))
    lines = [
        f"{number}. pair: {one.text} | {other.text}"
        if other
        else f"{number}. faded, from {one.at:%Y-%m-%d}: {one.title} {one.text}"
        for number, (one, other) in enumerate(cases)
    ]
    rulings = _ask(models, lines, work.payer)
    with work.committing() as knowledge:
        for ruling in rulings:
            if 0 <= ruling.number < len(cases):
                _carry_out(knowledge, cases[ruling.number], ruling.verdict)
        knowledge.tx.run(
            "UPDATE scopes SET reviewed_id = %(last_id)s WHERE id = %(id)s", last_id=last_id, id=work.scope_id
        )
        snapshot.refresh(knowledge)
    return None


def _ask(models: Models, lines: list[str], payer: Account) -> list[Ruling]:
    """Ask about all the cases at once or, if the model refuses them, about each half."""
    if not lines:
        return []
    try:
        return models.structured("background", Maintenance, prompt("maintain"), "\n".join(lines), payer).rulings
    except UnusableAnswer:
        return []
    except ModelRefused:
        half = len(lines) // 2
        return _ask(models, lines[:half], payer) + _ask(models, lines[half:], payer) if half else []


def _propose(knowledge: Knowledge) -> list[Case]:
    """Return the memories to review.

    Notes, moments and files are never proposed: decay does not touch what someone asked to keep.
    """
    pairs = knowledge.tx.column(
        """
        WITH held AS MATERIALIZED (
            SELECT * FROM memories
            WHERE scope_id = %(id)s AND kind IN ('fact', 'trait') AND valid_to IS NULL AND NOT is_archived
        )
        SELECT ARRAY[old.id, new.id] FROM held new JOIN held old ON old.id < new.id
        WHERE new.id > (SELECT reviewed_id FROM scopes WHERE id = %(id)s) AND CASE
            WHEN old.embedder = nullif(new.embedder, %(awaited)s)
            THEN -(old.embedding <#> new.embedding) >= %(alike)s
            ELSE length(ts_delete(new.terms, tsvector_to_array(old.terms))) * 2 <= length(new.terms)
        END LIMIT %(most)s
        """,
        id=knowledge.audience.own,
        alike=_ALIKE,
        awaited=AWAITED,
        most=_MOST_CASES,
    )
    known = {each.id: each for each in knowledge.current("fact", "trait", "gist", "episode", "concept")}
    faded = [each for each in known.values() if each.strength(knowledge.now) < _FADED_STRENGTH]
    return [*((known[old], known[new]) for old, new in pairs), *((each, None) for each in faded[:_MOST_CASES])]


def _carry_out(knowledge: Knowledge, case: Case, verdict: str) -> None:
    one, other = case
    ids = [one.id, other.id] if other else [one.id]
    if sum(known.valid_to is None for known in knowledge.get_many(ids)) != len(ids):
        return  # An earlier ruling, or a new message, has dealt with it.
    if other and verdict == "same":
        knowledge.merge(other.id, one.id)
    elif other and verdict == "conflict":
        knowledge.dispute(one.id, other.id)
    elif not other and verdict == "archive":
        knowledge.archive(one.id)
    elif not other and verdict == "keep":
        knowledge.reinforce(one.id, [])
