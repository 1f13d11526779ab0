"""The life of a message in a worker: lease, route, recall, then respond or act."""

import time
from contextlib import suppress

from core.act import approvals
from core.act.request import Request
from core.database import Outage
from core.delivery import chats, inbox, lanes
from core.ids import ConversationId
from core.install import Install
from core.leases import Lease, LeaseLost
from core.models.models import Models
from core.models.talk import ModelAway
from core.people import access, accounts
from core.signals import Lane
from core.tools.toolbox import Toolbox
from core.turn import answer, direct, setbacks, specialists, stepping, wondering
from core.turn.batch import next_batch
from core.turn.recalling import epoch_of, is_overtaken, recall
from core.turn.routing import Routed, resumed, route
from core.turn.turn import Turn
from core.turn.unpack import unpack

_MOST_STARTS = 8  # An event that keeps taking its worker down with it is set aside.
_LARGEST_BATCH = 20  # events


def drain(install: Install, models: Models, toolbox: Toolbox, conversation_id: ConversationId, lane: Lane) -> None:
    """Answers whatever is waiting in one lane of a conversation, unless another worker is at it."""
    with install.leases.hold(lanes.lease_name(conversation_id, lane)) as lease, suppress(LeaseLost):
        while lease and (turn := _take(install, models, toolbox, lease, conversation_id, lane)):
            try:
                _run(turn)
            except (LeaseLost, Outage):
                raise  # Not the event's fault. The clock hands it to another worker.
            except ModelAway as away:
                setbacks.park(turn, away)
            except Exception as error:
                setbacks.fail(turn, error)


def _run(turn: Turn) -> None:
    if turn.batch[0].starts >= _MOST_STARTS:
        with turn.fenced() as request:
            return setbacks.set_aside(turn, request)
    if turn.batch[0].has_journal:  # Its next call may be for a server that is still starting.
        turn.toolbox.wait(turn.install.settings.tools.start_timeout)
    if turn.batch[0].lane == "task":
        return stepping.run(turn) if turn.batch[0].kind == "step" else wondering.run(turn)
    turn = specialists.addressed(unpack(turn))
    with turn.fenced() as request:
        if not access.is_member(request.settings, turn.asker):  # Removed since they wrote.
            return turn.finish(request, None, ending="stopped")
        epoch = epoch_of(request)
        if not (routed := resumed(turn, request) if request.event.is_resumed else _route_or_finish(turn, request)):
            return None
        recalled = recall(turn, request, routed, epoch)
        inbox.think(request.tx, turn.batch)
    answered, shown = answer.ask_model(turn, routed.route, recalled)  # No connection is held while it writes.
    with turn.fenced() as request:
        return None if is_overtaken(request, shown) else answer.deliver(turn, request, routed, shown, answered)


def _route_or_finish(turn: Turn, request: Request) -> Routed | None:
    """Answers whatever needs no model, and returns the route of the rest."""
    if direct.is_control(request):
        turn.finish(request, request.attempt(lambda: direct.control(turn, request)))
    elif refusal := specialists.refusal(turn, request) or direct.unreadable(turn, request):
        turn.finish(request, refusal)
    elif approvals.take_words(request) or not (routed := route(turn, request)):
        turn.finish(request, None)
    elif reply := routed.reply or direct.without_model(turn, request, routed.route):
        turn.finish(request, reply)
    elif request.event.lane == "quick":
        inbox.send_back(request.tx, turn.batch)
    elif not setbacks.wait_in_line(turn, request):
        return routed
    return None


def _take(
    install: Install, models: Models, toolbox: Toolbox, lease: Lease, conversation_id: ConversationId, lane: Lane
) -> Turn | None:
    """The next turn. Finding none and giving up the lease are one step, so no event slips in between."""
    tuning = install.settings.turns
    patience = time.monotonic() + tuning.lane_wait
    while True:
        with install.database.transaction() as tx:
            lease.check(tx)
            waiting = inbox.waiting(tx, conversation_id, lane)
            batch = next_batch(waiting, install.clock.now(), _LARGEST_BATCH if lane == "turn" else 1)
            if not batch:
                lease.release(tx)
                return None
            # "/new" and then a question should happen in that order, although their lanes differ.
            if time.monotonic() > patience or not lanes.other_lane_is_ahead(tx, batch[0], lane):
                inbox.start(tx, batch)
                asker = accounts.get(tx, batch[0].account_id)
                models = models.answering(batch[-1].message_id).retrying(batch[0].parkings)
                return Turn(install, models, toolbox, lease, chats.get(tx, conversation_id), asker, tuple(batch))
        time.sleep(0.01)
