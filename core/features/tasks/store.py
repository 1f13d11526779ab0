"""Tasks and their steps, as rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from core.base.audience import Audience
from core.base.ids import (
    AccountId,
    ChatId,
    ConversationId,
    EventId,
    Item,
    MessageId,
    OutboxId,
    PersonId,
    ScopeId,
    TaskId,
)
from core.db.database import Tx
from core.features.tasks.plan import Step

State = Literal["proposed", "accepted", "in_progress", "paused", "completed", "cancelled", "expired"]
Priority = Literal["low", "normal", "high"]

_SELECT = """
    SELECT t.*, a.person_id, v.chat_id,
           EXISTS (SELECT FROM inbox WHERE id = t.event_id AND NOT finished) AS is_working,
           EXISTS (SELECT FROM inbox WHERE id = t.event_id AND state = 'parked') AS is_parked,
           EXISTS (SELECT FROM approvals WHERE event_id = t.event_id) AS is_asking
    FROM tasks t JOIN accounts a ON a.id = t.author_id JOIN conversations v ON v.id = t.conversation_id
"""

MOST_ACTIVE_TASKS = 5
PROPOSAL_LIFETIME = timedelta(days=1)


@dataclass(frozen=True)
class Task:
    id: TaskId
    scope_id: ScopeId
    author_id: AccountId
    conversation_id: ConversationId
    goal: str
    state: State
    priority: Priority
    note: str
    is_tainted: bool
    is_doubted: bool
    scope_ids: list[ScopeId]
    cycle_left: int
    event_id: EventId | None
    card_id: OutboxId | None
    created_at: datetime
    expires_at: datetime
    asked_in: MessageId | None
    """The last message of its conversation that its steps are shown."""
    person_id: PersonId
    chat_id: ChatId
    is_working: bool
    is_parked: bool
    """Its step waits for an absent model."""
    is_asking: bool

    @property
    def item(self) -> Item:
        return Item("task", self.id)

    @property
    def is_under_way(self) -> bool:
        return self.state in ("accepted", "in_progress")

    @property
    def is_active(self) -> bool:
        return self.is_under_way or self.state == "paused"

    @property
    def is_open(self) -> bool:
        return self.is_active or self.state == "proposed"


def add(
    tx: Tx,
    audience: Audience,
    author_id: AccountId,
    conversation_id: ConversationId,
    *,
    goal: str,
    steps: Sequence[Step],
    is_tainted: bool,
    now: datetime,
    expires_at: datetime,
) -> Task:
    task_id = tx.value(
        """
        INSERT INTO tasks (scope_id, scope_ids, author_id, conversation_id, goal, is_tainted, created_at, expires_at)
        VALUES (%(own)s, %(readable)s, %(author_id)s, %(conversation_id)s, %(goal)s, %(is_tainted)s, %(now)s, %(end)s)
        RETURNING id
        """,
        own=audience.own,
        readable=list(audience.readable),
        author_id=author_id,
        conversation_id=conversation_id,
        goal=goal,
        is_tainted=is_tainted,
        now=now,
        end=expires_at,
    )
    rows = ((task_id, step.number, step.text, step.after, step.sums_up) for step in steps)
    tx.copy("task_steps (task_id, number, text, after, sums_up)", rows)
    return tx.one(Task, f"{_SELECT} WHERE t.id = %(id)s", id=task_id)


def lock_all(tx: Tx, person_id: PersonId) -> None:
    """Lock all of a person's tasks, since the limits are the person's."""
    tx.lock(f"tasks:{person_id}")


def visible(tx: Tx, audience: Audience, most: int = 20) -> list[Task]:
    """Return the open tasks, and then the latest."""
    return tx.all(
        Task,
        f"{_SELECT} WHERE t.scope_id = ANY(%(scopes)s) ORDER BY t.state >= 'completed', t.id DESC LIMIT %(most)s",
        scopes=list(audience.readable),
        most=most,
    )


def get(tx: Tx, audience: Audience, task_id: int) -> Task | None:
    sql = f"{_SELECT} WHERE t.id = %(id)s AND t.scope_id = ANY(%(scopes)s)"
    return tx.first(Task, sql, id=task_id, scopes=list(audience.readable))


def of_event(tx: Tx, event_id: EventId) -> Task | None:
    return tx.first(Task, f"{_SELECT} WHERE t.event_id = %(id)s", id=event_id)


def open_of(tx: Tx, person_id: PersonId) -> list[Task]:
    """Return the open tasks in their order of work: by priority, then one that is in mid-cycle, then the oldest."""
    return tx.all(
        Task,
        f"""
        {_SELECT} WHERE a.person_id = %(id)s AND t.state < 'completed'
        ORDER BY t.priority DESC, t.cycle_left > 0 DESC, t.id
        """,
        id=person_id,
    )


def unwatched(tx: Tx, job: str) -> list[Task]:
    """Return the open tasks whose person has no such job, as after their account was linked or unlinked."""
    watched = "SELECT FROM errands WHERE kind = %(job)s AND subject = a.person_id"
    return tx.all(Task, f"{_SELECT} WHERE t.state < 'completed' AND NOT EXISTS ({watched})", job=job)


def change(tx: Tx, task: Task, **columns: object) -> Task:
    changes = ", ".join(f"{name} = %({name})s" for name in columns)
    tx.run(f"UPDATE tasks SET {changes} WHERE id = %(id)s", id=task.id, **columns)
    return tx.one(Task, f"{_SELECT} WHERE t.id = %(id)s", id=task.id)


def steps_of(tx: Tx, task: Task) -> list[Step]:
    sql = (
        "SELECT number, text, after, result, tried, effects, sums_up FROM task_steps WHERE task_id = %(id)s ORDER BY 1"
    )
    return tx.all(Step, sql, id=task.id)


def note_step(tx: Tx, task: Task, tried: str, result: str | None = None, *, effects: str = "") -> None:
    """Record progress of the first step that has no result. With its result, `tried` is the whole account."""
    tx.run(
        """
        UPDATE task_steps SET result = %(result)s,
               tried = CASE WHEN %(is_done)s THEN %(tried)s ELSE btrim(tried || E'\\n' || %(tried)s, E'\\n') END,
               effects = btrim(effects || E'\\n' || %(effects)s, E'\\n')
        WHERE task_id = %(id)s
        AND number = (SELECT min(number) FROM task_steps WHERE task_id = %(id)s AND result IS NULL)
        """,
        id=task.id,
        result=result,
        is_done=result is not None,
        tried=tried,
        effects=effects,
    )


def note_quoted_messages(tx: Tx, task: Task, result: str) -> None:
    """Record as a task's sources the messages of its conversation from which a result may have taken a word.

    Forgetting one of them then reaches the task.
    """
    tx.run(
        """
        INSERT INTO sources
        SELECT 'task', %(id)s, 'message', m.id FROM messages asked
        JOIN messages m ON m.topic_id = asked.topic_id AND m.seq <= asked.seq AND m.origin <> 'bethink'
        WHERE asked.id = %(asked_in)s AND tsvector_to_array(m.terms)
        && tsvector_to_array(ts_delete(terms_of(%(result)s), tsvector_to_array(terms_of(%(goal)s))))
        ON CONFLICT DO NOTHING
        """,
        id=task.id,
        asked_in=task.asked_in,
        result=result,
        goal=task.goal,
    )
