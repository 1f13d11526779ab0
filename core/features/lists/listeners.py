"""Keeps a list's cards current, in whichever chats they stand, and answers an undo."""

from core import hooks
from core.base.replies import Reply
from core.features.lists import service
from core.features.lists.store import Lists


def follow_card(hook: hooks.ReplyPosted) -> None:
    """Rewrite a list's older cards, and let the new one take over in this chat."""
    request = hook.request
    for changed in service.refresh_cards(request, hook.reply):
        Lists(request.tx, request.audience).set_card(changed, request.conversation.chat_id, hook.outbox_id)


def refresh_cards(hook: hooks.ChangedOutsideChat) -> None:
    service.refresh_cards(hook.request, hook.confirmation)


def undo(hook: hooks.UndoAsked) -> Reply | None:
    list_ids = hook.request.referenced_ids("list")
    return service.undo(hook.request, list_ids[0]) if list_ids else None
