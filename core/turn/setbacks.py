"""A turn that could not be answered waits for its model, is tried again, or is set aside."""

import logging
from datetime import timedelta

from core.act import journal
from core.act.request import Request
from core.clock import backoff
from core.delivery import inbox, transcript
from core.models.talk import ModelAway, ModelError, ModelRefused, PromptTooLong
from core.replies import Reply
from core.turn.turn import Turn
from core.vault import captures

log = logging.getLogger(__name__)


def park(turn: Turn, away: ModelAway) -> None:
    """Keeps the messages for when the model is back, and says so once."""
    head = turn.batch[0]
    if head.parkings and turn.models.blames_request(away):
        return fail(turn, ModelRefused(str(away)))
    with turn.fenced() as request:
        tuning = request.settings.turns
        announced = head.parkings or head.lane == "task" or inbox.is_parked(request.tx, turn.conversation.id)
        wait = backoff(tuning.parked_retry, tuning.parked_retry_longest, head.parkings + 1)
        inbox.park(request.tx, turn.batch, request.now + timedelta(seconds=wait))
        if not announced:
            notice = (
                f"My model isn't answering: {away}. I've kept your message, and will answer when it's back."
                " Reminders and commands still work."
            )
            request.say(Reply(notice))
    return None


def wait_in_line(turn: Turn, request: Request) -> bool:
    """In a room, a question waits with anyone's earlier one that is parked, so that the answers keep their order."""
    until = inbox.parked_ahead(request.tx, turn.batch[0]) if turn.conversation.is_room else None
    if until:
        inbox.park(request.tx, turn.batch, max(until, request.now + timedelta(seconds=request.settings.turns.retry)))
    return bool(until)


def fail(turn: Turn, error: Exception) -> None:
    head = turn.batch[0]
    known = error if isinstance(error, ModelError) else None
    log.error("turn.failed event=%d try=%d %s", head.id, head.failures + 1, known or "", exc_info=not known)
    with turn.fenced() as request:
        tuning = request.settings.turns
        hopeless = isinstance(error, PromptTooLong) and len(turn.batch) == 1
        if hopeless or head.failures + 1 >= tuning.failures:
            set_aside(turn, request, known)
        else:
            inbox.retry(request.tx, turn.batch, request.now + timedelta(seconds=tuning.retry))


def set_aside(turn: Turn, request: Request, cause: ModelError | None = None) -> None:
    log.error("turn.set_aside event=%d", turn.batch[0].id)
    why = f" My model failed on it: {cause}." if cause else " The fault is in my log."
    apology = f"Sorry, I couldn't handle that message, so I've set it aside.{why} You could try putting it another way."
    if request.event.kind == "capture":
        captures.settle(
            request.tx, int(request.event.action or 0), f"{request.event.text[:80]} → I couldn't handle that."
        )
    has_acted = any(journal.read(request.tx, entry.id).may_have_changed for entry in turn.batch)
    inbox.note_for_retry(request.tx, turn.batch, has_acted=has_acted)
    turn.finish(
        request,
        None if request.event.lane == "task" or request.event.kind == "capture" else Reply(apology),
        ending="set_aside",
    )
    # In the history, it would make every later turn fail in the same way.
    transcript.strike(request.tx, [entry.message_id for entry in turn.batch if entry.message_id])
