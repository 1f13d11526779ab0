"""A turn that could not be answered waits for its model, is tried again, or is set aside."""

import logging
from datetime import timedelta

from core.agent import journal
from core.agent.request import Request
from core.base.clock import backoff
from core.base.events import MOST_FAILURES
from core.base.replies import Reply
from core.chat import inbox, transcript
from core.config.tuning import TurnTuning
from core.llm.types import (
    AnswerFiltered,
    ModelError,
    ModelUnavailable,
    OutOfCredit,
    PromptTooLong,
    RequestDeferred,
    TooSlow,
)
from core.turn.turn import Turn

log = logging.getLogger(__name__)

_LONG_WAIT_FACTOR = 12  # Times the usual longest wait, for what will not pass soon.


def park(turn: Turn, away: ModelUnavailable) -> None:
    """Keep the messages for when the model is back, and say so once."""
    head = turn.batch[0]
    is_apart = _should_isolate(turn, away)
    with turn.fenced() as request:
        announced = head.parkings or head.lane == "task" or inbox.is_parked(request.tx, turn.conversation.id)
        until = request.now + _retry_delay(request.settings.turns, away, head.parkings + 1)
        inbox.park(request.tx, turn.batch, until)
        if is_apart:
            inbox.isolate(request.tx, turn.batch)
        if not announced:
            notice = (
                f"My model isn't answering: {away}. I've kept your message, and will answer when it's back."
                " Reminders and commands still work."
            )
            request.say(Reply(notice, is_aside=True))


def _should_isolate(turn: Turn, away: ModelUnavailable) -> bool:
    """Whether these messages wait for something that others do not need: more of a limit, or a transcriber."""
    if isinstance(away, RequestDeferred):
        return True
    head = turn.batch[0]
    may_be_own = any(entry.has_attachments for entry in turn.batch)
    is_lasting = head.parkings >= MOST_FAILURES and not head.waits_apart
    return may_be_own and is_lasting and turn.models.has("reply") and turn.models.is_answering("reply")


def _retry_delay(tuning: TurnTuning, away: ModelUnavailable, tries: int) -> timedelta:
    """A long Retry-After is looked at in between, without asking the server, as the model may have been changed."""
    patient = tuning.parked_retry_longest * _LONG_WAIT_FACTOR
    longest = patient if isinstance(away, OutOfCredit | RequestDeferred) else tuning.parked_retry_longest
    asked_for = away.retry_after.total_seconds()
    if not isinstance(away, RequestDeferred):  # The endpoint itself keeps the rest of that wait.
        asked_for = min(asked_for, patient)
    return timedelta(seconds=max(backoff(tuning.parked_retry, longest, tries), asked_for))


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
        is_hopeless = isinstance(error, PromptTooLong | AnswerFiltered) and len(turn.batch) == 1
        if is_hopeless or head.failures + 1 >= MOST_FAILURES:
            set_aside(turn, request, known)
        else:
            inbox.retry(request.tx, turn.batch, request.now + timedelta(seconds=tuning.retry))
            if isinstance(error, TooSlow):  # Each try holds the chat up, so only one more is made.
                inbox.count_failures(request.tx, head, MOST_FAILURES - 1)


def is_last_try(turn: Turn) -> bool:
    """Whether the model has failed on it so often that one more failure sets it aside."""
    head = turn.batch[0]
    return head.starts + head.parkings > 0 and head.failures >= max(MOST_FAILURES - 1, 1)


def set_aside(turn: Turn, request: Request, cause: ModelError | None = None) -> None:
    log.error("turn.set_aside event=%d", turn.batch[0].id)
    why = f" My model failed on it: {cause}." if cause else " The fault is in my log."
    apology = f"Sorry, I couldn't handle that message, so I've set it aside.{why} You could try putting it another way."
    has_acted = any(journal.read(request.tx, entry.id).may_have_changed for entry in turn.batch)
    inbox.note_for_retry(request.tx, turn.batch, has_acted=has_acted)
    turn.finish(
        request,
        None if request.event.lane == "task" or request.event.kind == "capture" else Reply(apology),
        ending="set_aside",
    )
    # In the history, it would make every later turn fail in the same way.
    transcript.exclude_from_prompts(request.tx, [entry.message_id for entry in turn.batch if entry.message_id])
