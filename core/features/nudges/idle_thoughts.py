"""While a person is idle, and only if their memory has changed: one thought, and code's choice of what it becomes."""

import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from pydantic import BaseModel, Field

from core.base.audience import Audience
from core.base.ids import AccountId
from core.base.text import one_line
from core.db.database import Tx
from core.db.runtime import Runtime
from core.db.scheduled_jobs import ScheduledJob
from core.features.knowledge import learning_run
from core.features.knowledge.learning_run import LearningRun
from core.features.nudges import curiosity, gate, moment_nudges, store, task_proposals
from core.features.nudges.gate import MOST_IGNORED, Kind
from core.features.persona import rapport
from core.features.persona.rapport import Rapport
from core.features.tasks import plan
from core.features.tasks import store as tasks
from core.features.tasks.plan import LONGEST_GOAL, BadPlan, PlannedStep, Step
from core.llm.embedder import Embedder
from core.llm.models import Models
from core.llm.prompts import prompt
from core.llm.types import ModelRefused
from core.memory import packing
from core.memory.hits import Hit
from core.memory.knowledge import Knowledge, MemoryRow
from core.memory.spreading import spread_activation
from core.people import accounts
from core.people.secrets.detection import holds_secret

JOB_KIND = "drift"
"""Its subject is an account."""

_NEIGHBOURS = 8
_EARLIER = 30
_REFLECTION = "reflection"

_DRIFT_GAP = timedelta(days=1)
_LEAST_WORTH = 0.75
_REPEATS = 0.85  # the cosine with an earlier thought
_SEED_WEIGHTS = {"fading": 0.35, "recent": 0.25, "salient": 0.15, "insight": 0.15, "random": 0.1}


class Thought(BaseModel):
    text: str = Field(min_length=1, max_length=400)
    kind: Literal["observation", "question", "hypothesis"] = "observation"
    worth: float = Field(0, ge=0, le=1)
    skill: Literal["schedule", "list", "focus", "task"] | None = None
    is_concern: bool = False
    goal: str = ""
    steps: list[PlannedStep] = []
    search: str = Field("", max_length=120)


@dataclass(frozen=True)
class _ThoughtInput:
    seed: MemoryRow
    reached: list[Hit]


@dataclass(frozen=True)
class _Scope:
    drifted_id: int
    drifted_at: datetime | None


def run(runtime: Runtime, models: Models, job: ScheduledJob) -> datetime | None:
    settings = runtime.settings
    now = runtime.clock.now()
    with runtime.database.transaction() as tx:
        account = accounts.get(tx, AccountId(job.subject))
        knowledge = Knowledge.of_scope(tx, account.scope_id, now)
        standing = rapport.get(tx, account.person_id)
        scope = tx.one(_Scope, "SELECT drifted_id, drifted_at FROM scopes WHERE id = %(id)s", id=account.scope_id)
        told = knowledge.current("fact", "trait", "note", "episode", "upcoming")
        news = [known for known in told if known.id > scope.drifted_id and (known.author_id or known.kind == "episode")]
        if not news:
            return None
        moment_nudges.look_for(knowledge, settings, models.embedder, account, news)
        waits = [(standing.heard_at, timedelta(seconds=settings.drift.idle)), (scope.drifted_at, _DRIFT_GAP)]
        if (ready_at := max((at + wait for at, wait in waits if at), default=now)) > now:
            return ready_at
        work = learning_run.begin(tx, runtime, models, account.scope_id)
        material = _gather_input(knowledge, news[-1].id) if work and _is_welcome(standing) else None
        if work and material and (capped_until := work.capped_until(tx)):
            return capped_until
        if not (work and material):
            _seen(knowledge, news[-1].id, None)
            return None
    zone = account.zone(settings)
    shown = (
        f"- {material.seed.at.astimezone(zone):%Y-%m-%d}: {material.seed.text}\n{packing.cite(material.reached, zone)}"
    )
    try:
        thought = models.structured("background", Thought, prompt("drift"), f"Today: {now:%Y-%m-%d}\n{shown}", account)
    except ModelRefused:
        thought = None
    with work.committing() as knowledge:
        if thought and not holds_secret(thought.text):
            _save(work, knowledge, models.embedder, standing, material=material, thought=thought)
        _seen(knowledge, news[-1].id, now)
    return None


def _seen(knowledge: Knowledge, last_id: int, thought_at: datetime | None) -> None:
    sql = "UPDATE scopes SET drifted_id = %(last)s, drifted_at = coalesce(%(at)s, drifted_at) WHERE id = %(id)s"
    knowledge.tx.run(sql, last=last_id, at=thought_at, id=knowledge.audience.own)


def _is_welcome(standing: Rapport) -> bool:
    """Return whether to think for this person. Nobody pays for thoughts that they would never hear."""
    is_listening = not standing.is_off and standing.ignored < MOST_IGNORED
    return is_listening and gate.is_ready_for("message", standing.phase)


def pick_seed(
    known: Sequence[MemoryRow], salience: Mapping[int, float], dice: random.Random, now: datetime
) -> MemoryRow:
    plain = [each for each in known if each.kind != "thought"]
    strengths = {each.id: each.strength(now) for each in plain}
    pools = {
        "fading": sorted((each for each in plain if strengths[each.id] < 0.8), key=lambda each: strengths[each.id])[:5],
        "recent": plain[-3:],
        "salient": sorted(plain, key=lambda each: salience[each.id])[-3:],
        "insight": [each for each in known if each.category == _REFLECTION][-5:],
        "random": plain,
    }
    ways = [way for way in pools if pools[way]]
    return dice.choice(pools[dice.choices(ways, [_SEED_WEIGHTS[way] for way in ways])[0]])


def _gather_input(knowledge: Knowledge, last_id: int) -> _ThoughtInput | None:
    tx, scope_id = knowledge.tx, knowledge.audience.own
    known = knowledge.current("fact", "trait", "note", "episode", "concept", "thought")
    known = [each for each in known if not holds_secret(each.text) and (each.kind != "trait" or each.author_id)]
    if all(each.kind == "thought" for each in known):
        return None
    ids = [each.id for each in known]
    salience = dict(
        zip(ids, tx.column("SELECT salience FROM memories WHERE id = ANY(%(ids)s) ORDER BY id", ids=ids), strict=True)
    )
    seed = pick_seed(known, salience, random.Random(f"{scope_id} {last_id}"), knowledge.now)
    active = [Hit(seed.kind, seed.id, "member", seed.text, seed.at, score=1)]
    reached = spread_activation(tx, Audience(scope_id, (scope_id,)), active, archived=False)
    return _ThoughtInput(
        seed, [hit for hit in reached if hit.id != seed.id and not holds_secret(hit.text)][:_NEIGHBOURS]
    )


def _nearest(embedder: Embedder, text: str, others: Sequence[str]) -> tuple[float, str]:
    """Return the nearest of the others, and how near it is. Without an embedder, only the same words are near."""
    vectors = embedder.embed([text, *others]) if others else None
    cosines = (
        [float(vectors[0] @ each) for each in vectors[1:]] if vectors else [plan.is_same(text, each) for each in others]
    )
    return max(zip(cosines, others, strict=True), default=(0, ""))


def _save(
    work: LearningRun,
    knowledge: Knowledge,
    embedder: Embedder,
    standing: Rapport,
    *,
    material: _ThoughtInput,
    thought: Thought,
) -> None:
    tx, account = knowledge.tx, work.payer
    recurrence, earlier = _nearest(
        embedder, thought.text, [each.text for each in knowledge.current("thought")][-_EARLIER:]
    )
    steps = _task_steps(tx, work, embedder, material, thought, recurrence=recurrence)
    ways: dict[Kind, object] = {
        "message": thought.worth >= _LEAST_WORTH and not (thought.skill or thought.is_concern or thought.goal),
        "suggestion": thought.skill and thought.worth >= _LEAST_WORTH * 2 / 3,
        "check_in": thought.is_concern,
        "plan": steps,
    }
    kind = next((kind for kind, fits in ways.items() if fits and gate.is_ready_for(kind, standing.phase)), None)
    is_reflection = not kind and bool(material.reached) and not (thought.kind == "question" and thought.search)
    titles = {
        "suggestion": f"Help with your {thought.skill} skill",
        "plan": one_line(thought.goal, LONGEST_GOAL),
    }
    memory_id = knowledge.add(
        "thought",
        thought.text,
        [material.seed.item, *(item for hit in material.reached for item in hit.sources)],
        origin="bethink",
        title=titles.get(kind, "") if kind else "" if is_reflection else thought.search,
        category=_REFLECTION if is_reflection else "",
        confidence=0.5,
        salience=thought.worth,
    )
    if kind:
        says = earlier if recurrence >= _REPEATS else thought.text
        store.add(tx, account, kind, memory_id, work.now, says=says)
        if kind == "plan":
            task_proposals.save(tx, memory_id, steps)
    elif is_reflection:  # Later recall and drift reach it from what it is about.
        for about_id in (material.seed.id, *(hit.id for hit in material.reached[:2])):
            knowledge.link(memory_id, about_id, "reflects on")
    elif thought.search and recurrence < _REPEATS:
        curiosity.open_thread(tx, account, memory_id)
    store.plan_check(tx, account.person_id, work.now, work.chat_id)


def _task_steps(
    tx: Tx, work: LearningRun, embedder: Embedder, material: _ThoughtInput, thought: Thought, *, recurrence: float
) -> list[Step]:
    """Return a thought's steps, if it passes the seven gates."""
    settings, person_id = work.runtime.settings, work.payer.person_id
    try:
        steps = plan.ordered(thought.steps)
    except BadPlan:
        steps = []
    active = [task.goal for task in tasks.open_of(tx, person_id) if task.is_active]
    proposed_at = tx.value(
        """
        SELECT max(coalesce(sent_at, not_before)) FROM nudges n JOIN accounts a ON a.id = n.account_id
        WHERE a.person_id = %(id)s AND n.kind = 'plan'
        """,
        id=person_id,
    )
    case = task_proposals.Case(
        is_open_question=thought.kind != "observation",
        activation=sum(hit.score for hit in material.reached),
        recurrence=recurrence,
        names_action=bool(steps and thought.goal.strip()),
        likeness=_nearest(embedder, thought.goal, active)[0],
        active_tasks=len(active),
        since_last=work.now - proposed_at if proposed_at else timedelta.max,
    )
    return steps if task_proposals.passes(case, settings) else []
