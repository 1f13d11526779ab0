"""Plans learning as a conversation goes on, and follows the edit of a note."""

from core import hooks
from core.base.replies import Reply
from core.features.knowledge import intents, remembering, scheduling


def plan_learning(hook: hooks.TurnEnded) -> None:
    request = hook.request
    if hook.is_searchable:
        scope_id, chat_id = request.audience.own, request.conversation.chat_id
        scheduling.after_message(request.tx, request.settings, scope_id, chat_id, request.now)


def plan_learning_in_room(hook: hooks.MessageOverheard) -> None:
    scheduling.after_message(hook.tx, hook.settings, hook.room.scope_id, hook.room.chat_id, hook.now)


def note_correction(hook: hooks.Corrected) -> None:
    request = hook.request
    sql = "INSERT INTO corrections VALUES (%(id)s, %(about)s) ON CONFLICT DO NOTHING"
    request.tx.run(sql, id=hook.message_id, about=hook.about)
    night = scheduling.next_night(request.settings, request.now, request.zone)
    scheduling.plan_nightly(request.tx, request.audience.own, request.conversation.chat_id, night)


def follow_edit(hook: hooks.MessageEdited) -> Reply | None:
    if hook.command == "remember":
        return remembering.follow_edit(hook.request, hook.words)
    parsed = intents.read(hook.request.event.text)
    return remembering.follow_edit(hook.request, parsed.text) if parsed and parsed.verb == "remember" else None
