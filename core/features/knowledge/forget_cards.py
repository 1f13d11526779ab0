"""Lets a typed yes or no answer the card that asks whether to forget. Erasing a person takes the button."""

from dataclasses import dataclass
from functools import partial

from core import hooks
from core.agent import typed_answers
from core.agent.request import Request
from core.base.i18n import _
from core.base.ids import Item, MessageId, OutboxId
from core.base.replies import Reply
from core.chat import outbox
from core.features.knowledge import forgetting


@dataclass(frozen=True)
class _OpenCard:
    request_id: int
    card_id: OutboxId
    message_id: MessageId
    erases_person: bool


def follow(hook: hooks.ReplyPosted) -> None:
    """Record which card asks about a request."""
    for action in hook.reply.card.actions if hook.reply.card else ():
        verb, _colon, request_id = action.action.partition(":")
        if verb == "forget.no":
            sql = "UPDATE forget_requests SET card_id = %(card_id)s WHERE id = %(id)s"
            hook.request.tx.run(sql, card_id=hook.outbox_id, id=int(request_id))


def answer(hook: hooks.AnswerTyped) -> Reply | None:
    request = hook.request
    card = _open_card(request)
    if card is None or typed_answers.replies_elsewhere(request, card.card_id):
        return None
    if card.erases_person and hook.answer != "no":
        press = _("Nothing is erased yet. As it cannot be undone, press the button above if you mean it.")
        return Reply(press, about=(Item("message", card.message_id),))
    if hook.answer == "unclear":
        return typed_answers.still_waiting(card.message_id)
    return request.attempt(partial(_close, request, card, confirms=hook.answer == "yes"))


def _close(request: Request, card: _OpenCard, *, confirms: bool) -> Reply:
    reply = (forgetting.confirm if confirms else forgetting.decline)(request, card.request_id)
    # The card quotes what is forgotten, so it is overwritten, as it is by a press.
    outbox.update(
        request.tx,
        request.signals,
        card.card_id,
        lambda: Reply(_("Approved.") if confirms else _("Declined.")),
        request.now,
    )
    return reply


def _open_card(request: Request) -> _OpenCard | None:
    return request.tx.first(
        _OpenCard,
        f"""
        SELECT f.id AS request_id, f.card_id, o.message_id,
               f.message_ids = '{{}}' AND f.memory_ids = '{{}}' AND f.words = '' AS erases_person
        FROM forget_requests f JOIN outbox o ON o.id = f.card_id
        WHERE f.account_id = %(asker)s AND {typed_answers.follows_sql("o.message_id")}
        """,
        asker=request.asker.id,
        here=request.conversation.id,
        message_id=request.event.message_id,
    )
