"""Turns pins into moments, and takes a moment away with its last pin or its message."""

from core import hooks
from core.base.replies import Reply
from core.features.moments import cards, service, store
from core.features.moments.store import Moment


def pin(hook: hooks.MessagePinned) -> Reply | None:
    return service.pinned(hook.request, hook.fetched)


def unpin(hook: hooks.PinRemoved) -> hooks.CardUpdate | None:
    return _removed(store.unpin(hook.tx, hook.chat_id, hook.mark))


def follow_deletion(hook: hooks.MessageDeleted) -> hooks.CardUpdate | None:
    return _removed(store.of_message(hook.tx, hook.message_id))


def answer_without_model(hook: hooks.ModelMissing) -> Reply | None:
    return service.nearest(hook.request, hook.request.text)


def _removed(moment: Moment | None) -> hooks.CardUpdate | None:
    return hooks.CardUpdate(moment.card_id, cards.removed) if moment and moment.card_id else None
