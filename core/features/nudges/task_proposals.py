"""A thought that names work may be proposed as a task. It becomes one only when its person accepts."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from pydantic import TypeAdapter

from core.base.replies import Card, Reply
from core.chat import chats, sources
from core.config.settings import Settings
from core.db.database import Tx
from core.db.runtime import Runtime
from core.features.nudges import store as nudges
from core.features.nudges.gate_inputs import GatedNudge
from core.features.tasks import cards, pacing, store
from core.features.tasks.plan import Step
from core.features.tasks.store import MOST_ACTIVE_TASKS, PROPOSAL_LIFETIME

_STEPS = TypeAdapter(list[Step])

_RECURS = 0.6  # the cosine with an earlier thought
_LIKE_A_TASK = 0.6  # cosine
_PLAN_GAP = timedelta(days=2)


@dataclass(frozen=True)
class Case:
    is_open_question: bool
    activation: float
    recurrence: float
    """Its cosine with the nearest earlier thought."""
    names_action: bool
    likeness: float
    """Its cosine with the nearest active task."""
    active_tasks: int
    since_last: timedelta


def passes(case: Case, settings: Settings) -> bool:
    """Return whether it passes the seven gates."""
    tuning = settings.drift
    return (
        case.is_open_question
        and case.activation >= tuning.activated
        and case.recurrence >= _RECURS
        and case.names_action
        and case.likeness < _LIKE_A_TASK
        and case.active_tasks < MOST_ACTIVE_TASKS
        and case.since_last >= _PLAN_GAP
    )


def save(tx: Tx, memory_id: int, steps: Sequence[Step]) -> None:
    sql = "INSERT INTO thought_plans VALUES (%(id)s, %(steps)s)"
    tx.run(sql, id=memory_id, steps=_STEPS.dump_json(list(steps)).decode())


def propose(tx: Tx, runtime: Runtime, judged: GatedNudge, text: str) -> Reply | None:
    """Propose a task, unless they have taken on too much since the thought."""
    nudge = judged.nudge
    here = judged.destination
    now = runtime.clock.now()
    assert here
    store.lock_all(tx, nudge.person_id)
    own = store.open_of(tx, nudge.person_id)
    for withheld in (task for task in own if task.id == nudge.task_id):
        store.change(tx, withheld, state="cancelled")
    if sum(task.is_active for task in own) >= MOST_ACTIVE_TASKS:
        return None
    steps = _STEPS.validate_json(
        tx.value("SELECT steps::text FROM thought_plans WHERE memory_id = %(id)s", id=nudge.memory_id)
    )
    task = store.add(
        tx,
        chats.audience_of(tx, here),
        here.account_id or nudge.account_id,
        here.id,
        goal=nudge.subject,
        steps=steps,
        is_tainted=bool(sources.outside_among(tx, nudge.sources)),
        now=now,
        expires_at=now + PROPOSAL_LIFETIME,
    )
    sources.record(tx, task.item, nudge.sources)
    nudges.change(tx, nudge, task_id=task.id)
    pacing.plan_review(tx, task, now)
    card = cards.card(task, steps, text)
    return Reply(card.text, Card(actions=card.actions[:1]), about=card.about)
