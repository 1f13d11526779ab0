"""A turn that could not be answered waits for its model, is tried again, or is set aside."""

import logging
from datetime import timedelta

from core.agent import journal
from core.agent.request import Request
from core.base.clock import backoff
from core.base.events import MOST_FAILURES
from core.base.i18n import _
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


def park(turn: Turn, error: ModelUnavailable) -> None:
    """Keep the messages for when the model is back, and say so once."""
    head = turn.batch[0]
    should_isolate = _should_isolate(turn, error)
    with turn.fenced() as request:
        announced = head.parkings or head.lane == "task" or inbox.is_parked(request.tx, turn.conversation.id)
        until = request.now + _retry_delay(request.settings.turns, error, head.parkings + 1)
        inbox.park(request.tx, turn.batch, until)
        if should_isolate:
            inbox.isolate(request.tx, turn.batch)
        if not announced:
            notice = _(
                "My model isn't answering: {cause}. I've kept your message, and will answer when it's back."
                " Reminders and commands still work.",
                cause=error.translated,
            )
            request.say(Reply(notice, is_aside=True))


def _should_isolate(turn: Turn, error: ModelUnavailable) -> bool:
    """Return whether these messages wait for something that others do not need: more of a limit, or a transcriber."""
    if isinstance(error, RequestDeferred):
        return True
    head = turn.batch[0]
    may_be_own = any(event.has_attachments for event in turn.batch)
    is_lasting = head.parkings >= MOST_FAILURES and not head.waits_apart
    return may_be_own and is_lasting and turn.models.has("reply") and turn.models.is_answering("reply")


def _retry_delay(tuning: TurnTuning, error: ModelUnavailable, tries: int) -> timedelta:
    """Return how long to park the messages.

    A long Retry-After is looked at in between, without asking the server, as the model may have been changed.
    """
    long_wait = tuning.parked_retry_longest * _LONG_WAIT_FACTOR
    longest = long_wait if isinstance(error, OutOfCredit | RequestDeferred) else tuning.parked_retry_longest
    asked_for = error.retry_after.total_seconds()
    if not isinstance(error, RequestDeferred):  # The endpoint itself keeps the rest of that wait.
        asked_for = min(asked_for, long_wait)
    return timedelta(seconds=max(backoff(tuning.parked_retry, longest, tries), asked_for))


def wait_in_line(turn: Turn, request: Request) -> bool:
    """Park a room's question behind anyone's earlier one that is parked, and return whether it did.

    That keeps the answers in their order.
    """
    until = inbox.parked_ahead(request.tx, turn.batch[0]) if turn.conversation.is_room else None
    if until:
        inbox.park(request.tx, turn.batch, max(until, request.now + timedelta(seconds=request.settings.turns.retry)))
    return bool(until)


def fail(turn: Turn, error: Exception) -> None:
    """Plan another try of the turn, or set it aside."""
    head = turn.batch[0]
    model_error = error if isinstance(error, ModelError) else None
    log.error("turn.failed event=%d try=%d %s", head.id, head.failures + 1, model_error or "", exc_info=not model_error)
    with turn.fenced() as request:
        tuning = request.settings.turns
        is_hopeless = isinstance(error, PromptTooLong | AnswerFiltered) and len(turn.batch) == 1
        if is_hopeless or head.failures + 1 >= MOST_FAILURES:
            set_aside(turn, request, model_error)
        else:
            inbox.retry(request.tx, turn.batch, request.now + timedelta(seconds=tuning.retry))
            if isinstance(error, TooSlow):  # Each try holds the chat up, so only one more is made.
                inbox.count_failures(request.tx, head, MOST_FAILURES - 1)


def is_last_try(turn: Turn) -> bool:
    """Return whether the model has failed on the turn so often that one more failure sets it aside."""
    head = turn.batch[0]
    return head.starts + head.parkings > 0 and head.failures >= max(MOST_FAILURES - 1, 1)


def set_aside(turn: Turn, request: Request, cause: ModelError | None = None) -> None:
    """Give up on the turn, and apologise."""
    log.error("turn.set_aside event=%d", turn.batch[0].id)
    why = _("My model failed on it: {cause}.", cause=cause.translated) if cause else _("The fault is in my log.")
    apology = _(
        "Sorry, I couldn't handle that message, so I've set it aside. {why} You could try putting it another way.",
        why=why,
    )
    has_acted = any(journal.read(request.tx, event.id).may_have_changed for event in turn.batch)
    inbox.note_for_retry(request.tx, turn.batch, has_acted=has_acted)
    is_silent = request.event.lane == "task" or request.event.kind == "capture"
    turn.finish(request, None if is_silent else Reply(apology), ending="set_aside")
    # In the history, it would make every later turn fail in the same way.
    transcript.exclude_from_prompts(request.tx, [event.message_id for event in turn.batch if event.message_id])
