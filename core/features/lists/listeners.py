"""Keeps a list's cards current, in whichever chats they stand."""

from core.agent.request import Request
from core.feature import ChangedOverHttp, ReplyPosted
from core.features.lists import service
from core.features.lists.store import Lists


def follow_card(request: Request, posted: ReplyPosted) -> None:
    """Rewrite a list's older cards, and let the new one take over in this chat."""
    for changed in service.refresh_cards(request, posted.reply):
        Lists(request.tx, request.audience).set_card(changed, request.conversation.chat_id, posted.outbox_id)


def refresh_cards(request: Request, changed: ChangedOverHttp) -> None:
    service.refresh_cards(request, changed.confirmation)
