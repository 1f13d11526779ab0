"""Keeps a task and its card in step with the turns that concern it."""

from core.agent import summary
from core.agent.request import Request
from core.chat import outbox
from core.feature import ChangedOverHttp, ReplyPosted, TurnEnded
from core.features.tasks import cards, pacing, store
from core.features.tasks.pacing import TaskCards


def note_dropped_step(request: Request, ended: TurnEnded) -> None:
    if ended.ending != "done" and request.event.kind == "step":
        tried = summary.account(ended.journal, with_kept=True)
        pacing.step_was_dropped(request.tx, request.event.id, tried, request.now)


def follow_card(request: Request, posted: ReplyPosted) -> None:
    """A task's latest card in its own chat is the one that shows its progress."""
    ids = [item.id for item in posted.reply.about if item.kind == "task" and cards.shows_progress(posted.reply)]
    for of in filter(None, (store.get(request.tx, request.audience, task_id) for task_id in ids)):
        task_cards, is_here = (
            TaskCards(request.tx, request.signals, request.now),
            of.chat_id == request.conversation.chat_id,
        )
        if of.card_id and not outbox.is_pressed(request.tx, of.card_id, request.event):
            (task_cards.retire_card if is_here and of.is_open else task_cards.refresh)(of)
        if is_here:
            store.change(request.tx, of, card_id=posted.outbox_id)


def refresh_cards(request: Request, changed: ChangedOverHttp) -> None:
    for item in changed.confirmation.about:
        if item.kind == "task" and (task := store.get(request.tx, request.audience, item.id)):
            TaskCards(request.tx, request.signals, request.now).refresh(task)
