"""Has a person's activity looked at, once it has settled."""

from core import hooks
from core.base.replies import Reply
from core.features.nudges import focus_commands, store
from core.features.persona.context import STABLE_AFTER


def plan_attention(hook: hooks.TurnEnded) -> None:
    request = hook.request
    if request.event.lane != "task" and request.event.kind != "prompt":
        store.plan_check(request.tx, request.asker.person_id, request.now + STABLE_AFTER, request.conversation.chat_id)


def note_location(hook: hooks.LocationShared) -> None:
    store.plan_check(hook.tx, hook.account.person_id, hook.now, hook.conversation.chat_id)


def note_drift(hook: hooks.Chatted) -> Reply | None:
    return focus_commands.note_drift(hook.request, hook.request.text, hook.vector)


def rewind(hook: hooks.ClockSetBack) -> None:
    hook.tx.run("UPDATE nudges SET not_before = %(now)s WHERE not_before > %(now)s AND day IS NULL", now=hook.now)
