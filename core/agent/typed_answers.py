"""Reads a typed yes or no as the answer to a card."""

from core.agent.request import Request
from core.base.i18n import _
from core.base.ids import Item, MessageId, OutboxId
from core.base.replies import Reply
from core.chat import outbox
from core.language import social, yes_no
from core.language.yes_no import Answer


def read(request: Request, language: str) -> Answer | None:
    """Return what the message would answer. "Thanks" may be meant as either."""
    event = request.event
    if len(request.batch) != 1 or event.origin != "member" or event.kind != "message":
        return None
    if answer := yes_no.read(event.text, language):
        return answer
    return "unclear" if social.kind_of(event.text, language) == "thanks" else None


def follows_sql(card_message_id: str) -> str:
    """Return SQL for whether a card is the last thing that Bethink said `%(here)s`, and before `%(message_id)s`."""
    return f"""
        {card_message_id} < %(message_id)s AND {card_message_id} = (
            SELECT m.id FROM messages m WHERE m.conversation_id = %(here)s AND origin = 'bethink' AND (
                searchable OR NOT EXISTS (  -- A word about the card does not take its place.
                    SELECT FROM sources s
                    WHERE (s.kind, s.id, s.source_kind, s.source_id) = ('message', m.id, 'message', {card_message_id})
                )
            ) ORDER BY seq DESC LIMIT 1
        )
    """


def replies_elsewhere(request: Request, card_id: OutboxId) -> bool:
    reply_to = request.event.reply_to
    return bool(reply_to and not outbox.has_part(request.tx, card_id, reply_to))


def still_waiting(card_message_id: MessageId) -> Reply:
    waiting = _("I haven't done it yet. Say yes or no, or use the buttons above.")
    return Reply(waiting, about=(Item("message", card_message_id),))
