"""Hands a person's tasks to the inbox, a step at a time, within their cycles. It calls no model."""

from contextlib import AbstractContextManager
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from core.agent import summary
from core.agent.journal import Journal
from core.base.i18n import _
from core.base.ids import EventId, PersonId, ScopeId
from core.base.replies import Reply
from core.base.signals import Signals
from core.base.text import literal
from core.chat import attachments, chats, inbox, languages, outbox
from core.db import scheduled_jobs
from core.db.database import Tx
from core.db.runtime import Runtime
from core.db.scheduled_jobs import ScheduledJob
from core.features.tasks import cards, store
from core.features.tasks.store import Task
from core.llm.models import Models
from core.people import access, accounts

JOB_KIND = "tasks"
"""Its subject is a person."""

_HOUR = timedelta(hours=1)

_STEPS_PER_CYCLE = 5


@dataclass(frozen=True)
class TaskCards:
    """Tells a task's chat what has become of it."""

    tx: Tx
    signals: Signals
    now: datetime

    def refresh(self, task: Task) -> None:
        """Update a task's card.

        Why it stopped is left to a new message, which can be marked as holding outside text.
        """
        if task.card_id:
            shown = task if task.is_under_way else replace(task, note="")
            steps = store.steps_of(self.tx, task)
            outbox.update(self.tx, self.signals, task.card_id, lambda: cards.card(shown, steps), self.now)

    def retire_card(self, task: Task) -> None:
        if task.card_id:
            outbox.update(self.tx, self.signals, task.card_id, lambda: cards.superseded(task), self.now)

    def tell(self, task: Task, reply: Reply, *, searchable: bool = False) -> None:
        if cards.shows_progress(reply):
            self.retire_card(task)
        else:
            self.refresh(task)
        conversation = chats.get(self.tx, task.conversation_id)
        posted_id = outbox.post(
            self.tx, self.signals, conversation, reply, self.now, scopes=task.scope_ids, searchable=searchable
        )
        if cards.shows_progress(reply):
            store.change(self.tx, task, card_id=posted_id)

    def pause(self, task: Task, why: str, *, is_doubted: bool = False) -> None:
        """Pause a task, and say why. `why` is Markdown."""
        task = store.change(self.tx, task, state="paused", note=why, is_doubted=is_doubted, event_id=None)
        self.tell(task, cards.card(task, store.steps_of(self.tx, task), _("I have paused this.")))


def plan_review(tx: Tx, task: Task, now: datetime) -> None:
    scheduled_jobs.plan(tx, JOB_KIND, task.person_id, now, task.chat_id)


def step_was_dropped(tx: Tx, event_id: EventId, so_far: Journal, now: datetime, why: str = "") -> None:
    """Note that an event ended with no result. If it was a step, its next try is told what this one did.

    That account quotes arguments which outside text may have shaped. So the next try asks before it acts again.
    """
    if task := store.of_event(tx, event_id):
        tried = summary.describe(so_far, with_kept=True)
        store.note_step(tx, task, tried, effects=summary.effects(so_far, with_kept=True))
        store.change(tx, task, is_tainted=task.is_tainted or bool(tried), note=why)
        plan_review(tx, task, now)


def run(runtime: Runtime, _: Models, job: ScheduledJob) -> datetime | None:
    person_id = PersonId(job.subject)
    now = runtime.clock.now()
    with runtime.database.transaction() as tx:
        store.lock_all(tx, person_id)
        task_cards = TaskCards(tx, runtime.signals, now)
        for task in store.open_of(tx, person_id):
            with _speaking_to(tx, runtime, task):
                _review(runtime, task_cards, task)
        tasks = store.open_of(tx, person_id)
        ready = [task for task in tasks if task.is_under_way and not task.event_id]
        next_cycle = (
            _start(runtime, task_cards, ready) if ready and not any(task.is_working for task in tasks) else None
        )
        for stray in store.unwatched(tx, JOB_KIND):
            plan_review(tx, stray, now)
    ends = [task.expires_at for task in tasks if task.expires_at > now]
    # Nothing announces an unlinking, or a question that went with a deleted message.
    check_up = now + _HOUR if any(task.is_active for task in tasks) else None
    return min(filter(None, [next_cycle, check_up, *ends]), default=None)


def _speaking_to(tx: Tx, runtime: Runtime, task: Task) -> AbstractContextManager[None]:
    return languages.speaking_in(tx, runtime.settings, chats.get(tx, task.conversation_id))


def _review(runtime: Runtime, task_cards: TaskCards, task: Task) -> None:
    tx = task_cards.tx
    goal = literal(task.goal)
    if not access.is_member(runtime.settings, accounts.get(tx, task.author_id)):
        store.change(tx, task, state="cancelled")
    elif task.is_working or task.is_asking:
        return
    elif not set(task.scope_ids) <= set(readable := _readable(tx, task)):
        reply = Reply(
            _("I have cancelled task {id}, as it may draw on an account that is no longer linked.", id=task.id)
        )
        task_cards.tell(store.change(tx, task, state="cancelled", note="", scope_ids=readable, card_id=None), reply)
    elif task.expires_at <= task_cards.now and task.is_active:
        done = cards.account(store.steps_of(tx, task))
        expired = _("Task {id} has expired unfinished: {goal}", id=task.id, goal=goal)
        reply = Reply(f"{expired}\n\n{done}".strip(), about=(task.item,))
        task_cards.tell(store.change(tx, task, state="expired"), reply)
    elif task.expires_at <= task_cards.now:
        task_cards.refresh(store.change(tx, task, state="expired"))
    elif task.event_id:
        tried = next(step.tried for step in store.steps_of(tx, task) if step.result is None)
        why = _(task.note) or _("Its step could not be finished.")
        task_cards.pause(task, f"{why} {_('Resuming tries that step again.')}\n{tried}".strip())


def _readable(tx: Tx, task: Task) -> list[ScopeId]:
    return list(chats.audience_of(tx, chats.get(tx, task.conversation_id)).readable)


def _start(runtime: Runtime, task_cards: TaskCards, ready: list[Task]) -> datetime | None:
    """Start the next step, or return when the next cycle may begin."""
    tx = task_cards.tx
    now = task_cards.now
    tuning = runtime.settings.tasks
    person_id = ready[0].person_id
    tx.run("DELETE FROM task_cycles WHERE person_id = %(id)s AND at <= %(since)s", id=person_id, since=now - _HOUR)
    cycles = tx.column("SELECT at FROM task_cycles WHERE person_id = %(id)s ORDER BY at", id=person_id)
    task = next((task for task in ready if task.cycle_left or len(cycles) < tuning.cycles), None)
    if task is None:
        for waiting in ready:
            if not waiting.note:
                with _speaking_to(tx, runtime, waiting):
                    note = _("It waits for its next cycle: I run {limit} an hour for each person.", limit=tuning.cycles)
                task_cards.refresh(store.change(tx, waiting, note=note))
        next_cycle: datetime = cycles[0] + _HOUR
        return next_cycle
    if not task.cycle_left:
        tx.run("INSERT INTO task_cycles VALUES (%(id)s, %(now)s)", id=person_id, now=now)
    event_id = inbox.add_step(tx, task.id, task.conversation_id, task.author_id, now)
    _fetch_thread(tx, runtime, task, event_id)
    left = (task.cycle_left or _STEPS_PER_CYCLE) - 1
    task_cards.refresh(store.change(tx, task, state="in_progress", event_id=event_id, cycle_left=left, note=""))
    tx.when_committed.append(lambda: runtime.signals.wake(task.conversation_id, "task"))
    return None


def _fetch_thread(tx: Tx, runtime: Runtime, task: Task, event_id: EventId) -> None:
    """Have the gateway read what others had said in the room's thread in which the task was asked for."""
    here = chats.get(tx, task.conversation_id)
    if not (here.is_room and here.thread and task.asked_in):
        return
    asked_at = tx.value(
        """
        SELECT platform_id FROM messages WHERE conversation_id = %(id)s AND id <= %(last)s AND platform_id IS NOT NULL
        ORDER BY id DESC LIMIT 1
        """,
        id=here.id,
        last=task.asked_in,
    )
    if asked_at and asked_at != here.thread:
        attachments.queue_thread(tx, event_id, asked_at)
        tx.once_committed(runtime.signals.tell_gateway, here.platform)
