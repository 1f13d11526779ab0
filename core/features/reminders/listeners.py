"""Follows answers, edits and undos that concern a reminder."""

from datetime import timedelta
from functools import partial

from core import hooks
from core.base.replies import Reply
from core.features.reminders import creating, drafts, firing, intents, managing, matching
from core.routing.intents import Intent

_DRAFT_LIFETIME = timedelta(minutes=10)


def expect_time(hook: hooks.AnswerExpected) -> Intent | None:
    draft = drafts.peek(hook.tx, hook.chat_id, hook.account_id)
    return partial(matching.match_answer, draft) if draft else None


def lift_timeouts(hook: hooks.AnswerDue) -> Intent | None:
    request = hook.request
    since = request.event.sent_at - _DRAFT_LIFETIME
    draft = drafts.take_awaited(request.tx, request.conversation.id, request.asker.id, since)
    return partial(matching.match_answer, draft) if draft else None


def follow_edit(hook: hooks.MessageEdited) -> Reply | None:
    is_command = hook.command == "remind"
    wanted = creating.read_command(hook.words) if is_command else intents.read(hook.request.event.text)
    return creating.follow_edit(hook.request, wanted)


def undo(hook: hooks.UndoAsked) -> Reply | None:
    """Undo the last change to the one reminder that was just spoken of, unless a list was spoken of too."""
    request = hook.request
    ids = request.referenced_ids("reminder")
    if len(ids) != 1 or request.referenced_ids("list"):
        return None
    return managing.undo(request, managing.owned(request, ids[0], must_be_open=False))


def say_how_to_ask(hook: hooks.RequestUnread) -> str | None:
    return f"I haven't set a reminder. {creating.HOW_TO_ASK}" if hook.label == "reminder_set" else None


def rewind(hook: hooks.ClockSetBack) -> None:
    firing.rewind(hook.tx, hook.settings, hook.now)
