"""The life of a message in a worker: lease, route, recall, then respond or act."""

import time
from contextlib import suppress

from core.agent import approvals, typed_answers
from core.agent.request import Request
from core.agent.toolbox import Toolbox
from core.base.i18n import speaking
from core.base.ids import ConversationId
from core.base.signals import Lane
from core.chat import chats, inbox, lanes, languages
from core.db.database import Outage
from core.db.leases import Lease, LeaseLost
from core.db.runtime import Runtime
from core.hooks import AnswerTyped
from core.llm.models import Models
from core.llm.types import ModelUnavailable
from core.people import access, accounts
from core.turn import answer, direct, failures, overspending, specialists
from core.turn.batch import next_batch
from core.turn.file_reading import read_attachments
from core.turn.prompt_context import build_context, discard_if_stale, epoch_of
from core.turn.routing import RoutedTurn, resume, route
from core.turn.turn import Turn

_MOST_STARTS = 8  # An event that keeps taking its worker down with it is set aside.
_LARGEST_BATCH = 20  # events


def drain(runtime: Runtime, models: Models, toolbox: Toolbox, conversation_id: ConversationId, lane: Lane) -> None:
    """Answer whatever is waiting in one lane of a conversation, unless another worker is at it."""
    with runtime.leases.hold(lanes.lease_name(conversation_id, lane)) as lease, suppress(LeaseLost):
        while lease and (
            turn := _next_turn(runtime, models, toolbox, lease, conversation_id=conversation_id, lane=lane)
        ):
            with speaking(turn.language.locale):
                _run_or_fail(turn)


def _run_or_fail(turn: Turn) -> None:
    try:
        _run(turn)
    except (LeaseLost, Outage):
        raise  # Not the event's fault. The clock hands it to another worker.
    except ModelUnavailable as error:
        failures.park(turn, error)
    except Exception as error:
        failures.fail(turn, error)


def _run(turn: Turn) -> None:
    head = turn.batch[0]
    if head.starts >= _MOST_STARTS:
        with turn.fenced() as request:
            failures.set_aside(turn, request)
        return
    if head.has_journal:  # Its next call may be for a server that is still starting.
        turn.toolbox.wait(turn.runtime.settings.tools.start_timeout)
    if head.lane == "task":
        turn.runtime.features.background_turns[head.kind](turn)
        return
    turn = specialists.with_specialist(read_attachments(turn))
    with speaking(turn.language.locale):  # A voice note may have shown another language.
        _answer(turn)


def _answer(turn: Turn) -> None:
    with turn.fenced() as request:
        if not access.is_member(request.settings, turn.asker):  # Removed since they wrote.
            turn.finish(request, None, ending="stopped")
            return
        epoch = epoch_of(request)
        routed = resume(turn, request) if request.event.is_resumed else _route_or_finish(turn, request)
        if routed is None:
            return
        context = build_context(turn, request, routed, epoch)
        inbox.mark_processing(request.tx, turn.batch)
    answered, shown = answer.ask_model(turn, routed.route, context)  # No connection is held while it writes.
    with turn.fenced() as request:
        if not discard_if_stale(request, shown):
            answer.deliver(turn, request, routed, shown, answered)


def _route_or_finish(turn: Turn, request: Request) -> RoutedTurn | None:
    """Answer whatever needs no model, and return the route of the rest."""
    typed = typed_answers.read(request, turn.language.code)
    if direct.is_control(request):
        turn.finish(request, request.attempt(lambda: direct.handle_control(turn, request)))
    elif refusal := specialists.intercept(turn, request) or direct.refuse_unreadable(turn, request):
        turn.finish(request, refusal)
    elif typed and (reply := request.features.ask(AnswerTyped(request, typed))):
        turn.finish(request, reply)
    elif (typed and approvals.answer_from_text(request, typed)) or not (routed := route(turn, request)):
        turn.finish(request, None)
    elif reply := routed.reply or direct.reply_without_model(turn, request, routed.route):
        turn.finish(request, reply)
    elif budget := overspending.budget_used_up(request):
        overspending.refuse(turn, request, budget)
    elif request.event.lane == "quick":
        inbox.move_to_turn_lane(request.tx, turn.batch)
    elif not failures.wait_in_line(turn, request):
        return routed
    return None


def _next_turn(
    runtime: Runtime, models: Models, toolbox: Toolbox, lease: Lease, *, conversation_id: ConversationId, lane: Lane
) -> Turn | None:
    """Start the next turn. Finding none and giving up the lease are one step, so no event slips in between."""
    tuning = runtime.settings.turns
    wait_until = time.monotonic() + tuning.lane_wait
    while True:
        with runtime.database.transaction() as tx:
            lease.check(tx)
            waiting = inbox.waiting(tx, conversation_id, lane)
            batch = next_batch(waiting, runtime.clock.now(), _LARGEST_BATCH if lane == "turn" else 1)
            if not batch:
                lease.release(tx)
                return None
            # "/new" and then a question should happen in that order, although their lanes differ.
            if time.monotonic() > wait_until or not lanes.other_lane_is_ahead(tx, batch[0], lane):
                inbox.start(tx, batch)
                asker = accounts.get(tx, batch[0].account_id)
                last = batch[-1]
                models = models.for_turn(last.message_id, last.topic_id, is_unattended=last.is_unattended)
                models = models.retrying(batch[0].parkings)
                conversation = chats.get(tx, conversation_id)
                language = languages.of(tx, runtime.settings, conversation)
                return Turn(runtime, models, toolbox, lease, conversation, asker, tuple(batch), language)
        time.sleep(0.01)
