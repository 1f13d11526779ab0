"""Routes a turn: reads it, answers it if that is exact, and records the decision."""

import re
from dataclasses import dataclass, replace
from datetime import timedelta
from functools import partial

from core.agent import tool_stats
from core.agent.request import Request
from core.base.i18n import ENGLISH
from core.base.replies import Reply
from core.chat.transcript import VOICE_NOTE
from core.db import scheduled_jobs
from core.hooks import AnswerDue, Corrected, Greeted
from core.language import cues, social
from core.language.phrasebook import likely_language
from core.language.recall.question import is_personal
from core.llm.embedder import Vector
from core.memory import index, recent
from core.routing import decisions, reflection, reflexes, router
from core.routing.intents import Match
from core.routing.reflexes import Reflex
from core.routing.router import Route, Situation
from core.turn.turn import Turn

_QUESTION_MARK = re.compile("[?？؟]")
_REVIEW_AFTER = timedelta(hours=1)


@dataclass(frozen=True)
class RoutedTurn:
    route: Route
    reply: Reply | None = None
    """Set if it needs no model."""
    reflex: Reflex | None = None
    vector: Vector | None = None


def route(turn: Turn, request: Request) -> RoutedTurn | None:
    """Route the turn, or return None for what was only overheard and turned out to be no request."""
    situation = _situation(turn, request)
    is_alone = len(turn.batch) == 1
    reading = router.read(turn.text, situation)
    reply = None
    if isinstance(reading, Match):
        if is_alone and not (request.event.overheard and reading.needs_mention):
            reply = request.attempt(partial(reading.handle, request))
        reading = reading if reply else None
    if request.event.overheard and reply is None:
        return None
    lookup = ""
    if reading is None and situation.is_plain and is_alone and not (turn.specialist and turn.specialist.own_tools):
        lookup, reply = _look_up(request)
    vector = request.embedder.embed_one(turn.text)
    if vector is not None and is_alone and request.event.message_id:
        index.keep_vector(request.tx, request.event.message_id, turn.text, request.embedder.name, vector)
    chosen = router.route(turn.text, reading, situation, vector, request.settings)
    if lookup:
        chosen = replace(chosen, mode="act", intent="other", kind=lookup, direct=True, doubtful=False)
    elif turn.specialist and not chosen.direct:
        chosen = replace(chosen, mode="act", kind=f"@{turn.specialist.name}", doubtful=False)
    if chosen.mode == "acknowledge" and isinstance(reading, str):
        welcome = request.features.ask(Greeted(request)) if reading == "greeting" else None
        reply = welcome or social.answer(reading, turn.asker.greeting)
    if reply and not reply.about and isinstance(reading, Match) and reading.may_ask:
        chosen = router.as_question(chosen)
    if cues.is_correction(turn.text):
        _record_correction(request, chosen)
    reflex = _reflex(turn, request, chosen, vector)
    _record(request, chosen, reflex)
    return RoutedTurn(chosen, reply, reflex, vector)


def _look_up(request: Request) -> tuple[str, Reply | None]:
    """Return the name and the answer of the first lookup that has one."""
    for name, lookup in request.features.lookups.items():
        if reply := request.attempt(partial(lookup, request, request.text)):
            return name, reply
    return "", None


def resume(turn: Turn, request: Request) -> RoutedTurn:
    """Return the route that a turn had when it stopped to ask."""
    message_id = request.event.message_id or 0
    decision = decisions.latest(request.tx, turn.conversation.id, [message_id])
    assert decision
    return RoutedTurn(decision.route)


def _situation(turn: Turn, request: Request) -> Situation:
    last = recent.last_message(request.tx, request.audience, turn.conversation, request.event.topic_id)
    adjustments, trust = decisions.adjustments_and_trust(request.tx)
    return Situation(
        intents=request.features.intents,
        answer=None if request.event.kind == "prompt" else request.features.ask(AnswerDue(request)),
        question_pending=last is not None
        and last.origin == "bethink"
        and bool(_QUESTION_MARK.search(last.text[-200:])),
        has_history=bool(last or request.event.quote or turn.attachments),
        is_plain=all(event.origin == "member" and set(event.attachments) <= {VOICE_NOTE} for event in turn.batch),
        language=turn.language.code,
        adjustments=adjustments,
        trust=trust,
    )


def _record_correction(request: Request, correction: Route) -> None:
    """Take "No, I meant…" as a verdict on the asker's last decision, and switch its reflex off."""
    last = decisions.latest(request.tx, request.conversation.id)
    if last is None or last.account_id != request.asker.id or last.message_id == request.event.message_id:
        return
    if last.reflex_id:
        reflexes.switch_off(request.tx, last.reflex_id)
    tool_stats.record_correction(request.tx, request.asker.id, last.message_id, request.now)
    if message_id := request.event.message_id:
        if used := tool_stats.used_for(request.tx, last.message_id):
            about = used[-1]
        else:
            about = {"reminder": "schedule", "list": "list"}.get(last.route.intent.partition("_")[0], "memory")
        request.features.notify(Corrected(request, message_id, about))
    # Unless it asks for something to be done, it says nothing against a route that led to an answer.
    if correction.mode == "act":
        decisions.record_verdict(request.tx, last.message_id, request.now, "act")
    elif last.route.mode != "respond":
        decisions.record_verdict(request.tx, last.message_id, request.now, "respond")


def _reflex(turn: Turn, request: Request, chosen: Route, vector: Vector | None) -> Reflex | None:
    """Return the reflex of a question that stands by itself. A statement resets the reflexes near it."""
    if vector is None or chosen.direct:
        return None
    scope_id = request.audience.own
    if not cues.is_question(turn.text):
        reflexes.reset_near(request.tx, scope_id, request.embedder.name, vector)
        return None
    if cues.refers_to_history(turn.text) or is_personal(turn.text) or request.event.quote or turn.attachments:
        return None
    if likely_language(turn.text) != ENGLISH:  # "¿Dónde vivo?" is personal, with no word to show it.
        return None
    if chosen.mode != "respond" or chosen.doubtful:
        return None
    return reflexes.assign_cluster(
        request.tx, scope_id, request.embedder.name, vector, tuning=request.settings.reflexes, now=request.now
    )


def _record(request: Request, chosen: Route, reflex: Reflex | None) -> None:
    if message_id := request.event.message_id:
        reflex_id = reflex.id if reflex else None
        by_reflex = bool(reflex and reflex.fires)
        decisions.record(request.tx, message_id, chosen, request.now, reflex_id=reflex_id, by_reflex=by_reflex)
    if chosen.doubtful:
        scheduled_jobs.plan(request.tx, reflection.JOB_KIND, 0, request.now + _REVIEW_AFTER, sooner=True)
