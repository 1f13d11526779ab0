"""Keeps a task and its card in step with the turns that concern it."""

from core import hooks
from core.agent.request import Request
from core.base.i18n import N_
from core.base.replies import Reply
from core.chat import outbox
from core.features.tasks import cards, pacing, store
from core.features.tasks.pacing import TaskCards
from core.features.tasks.store import Task


def note_dropped_step(hook: hooks.TurnEnded) -> None:
    request = hook.request
    if hook.ending != "done" and request.event.kind == "step":
        pacing.step_was_dropped(request.tx, request.event.id, hook.journal, request.now)


def note_unanswered_approval(hook: hooks.ApprovalWithdrawn) -> None:
    why = N_("I asked for your approval, and had no answer in time.")
    pacing.step_was_dropped(hook.tx, hook.event_id, hook.journal, hook.now, why)


def note_answered_approval(hook: hooks.ApprovalAnswered) -> None:
    if task := store.of_event(hook.tx, hook.event_id):
        TaskCards(hook.tx, hook.signals, hook.now).refresh(task)


def follow_card(hook: hooks.ReplyPosted) -> None:
    """Let a task's latest card in its own chat be the one that shows its progress."""
    request = hook.request
    if not cards.shows_progress(hook.reply):
        return
    task_cards = TaskCards(request.tx, request.signals, request.now)
    for task in _tasks_in(request, hook.reply):
        is_here = task.chat_id == request.conversation.chat_id
        if task.card_id and not outbox.is_pressed(request.tx, task.card_id, request.event):
            if is_here and task.is_open:
                task_cards.retire_card(task)
            else:
                task_cards.refresh(task)
        if is_here:
            store.change(request.tx, task, card_id=hook.outbox_id)


def refresh_cards(hook: hooks.ChangedOutsideChat) -> None:
    request = hook.request
    for task in _tasks_in(request, hook.confirmation):
        TaskCards(request.tx, request.signals, request.now).refresh(task)


def _tasks_in(request: Request, reply: Reply) -> list[Task]:
    found = (store.get(request.tx, request.audience, item.id) for item in reply.about if item.kind == "task")
    return [task for task in found if task]
