"""A turn that needs the model."""

from dataclasses import replace

from core.agent import approvals, exposure, loop, toolset
from core.agent.calls import Pause
from core.agent.request import Request
from core.base.i18n import N_, _, format_number
from core.base.replies import Action, Card, Reply
from core.base.text import literal
from core.chat import chats
from core.hooks import AnswerWritten, Chatted
from core.language import cues
from core.llm.tokens import estimate_text
from core.llm.types import NoImages
from core.routing import decisions, reflexes, triage
from core.routing.router import Route
from core.routing.scoring import Mode
from core.turn import failures, fitting, summarizing
from core.turn.budget import budget_for
from core.turn.direct import unread_files_notice
from core.turn.previews import Previewer
from core.turn.prompt import compose
from core.turn.prompt_context import PromptContext, note_use
from core.turn.routing import RoutedTurn
from core.turn.turn import Turn

_NO_IMAGES = N_("My model doesn't take images, so I can't see that. Its operator can choose one that does.")


def ask_model(turn: Turn, route: Route, context: PromptContext) -> tuple[str | Pause, PromptContext]:
    """Return the model's answer, and as much of the context as it could be shown."""
    turn.show_progress("")
    mode = None if context.journal.steps else _triage_mode(turn, route)
    previewer = Previewer(turn, context.journal, expects_action=(mode or route.mode) == "act")

    def ask(shown: PromptContext) -> tuple[str | Pause, PromptContext]:
        answer = loop.run(
            replace(turn.loop_context(shown.tool_set, shown.journal), in_view=shown.in_view(turn.batch)),
            compose(turn, mode or route.mode, shown),
            fitting.completer(turn, "reply", shown, previewer),
            is_tainted=shown.is_tainted,
        )
        ending = answer if isinstance(answer, Pause) else answer.text
        return ending, context if shown.journal.steps else shown  # An earlier step may have been shown more.

    whole = fitting.without_history(turn, context) if failures.is_last_try(turn) else context
    try:
        return fitting.fit(turn, "reply", whole, ask)
    except NoImages:
        if not any(file.kind == "image" for file in turn.attachments):  # They were an earlier message's.
            return fitting.fit(turn, "reply", replace(whole, images=[]), ask)
        return _cannot_see(turn), replace(context, standing=[], hits=[], remembered={})


def _cannot_see(turn: Turn) -> str:
    scans = {literal(file.name) for file in turn.attachments if file.kind == "image" and file.mime == "application/pdf"}
    return " ".join([*(_("{name} is a scan.", name=name) for name in sorted(scans)), _(_NO_IMAGES)])


def deliver(turn: Turn, request: Request, routed: RoutedTurn, shown: PromptContext, answer: str | Pause) -> None:
    """End the turn with its answer, or with a question about its next call."""
    _learn(request, routed, shown)
    note_use(request, shown)
    if (tools := toolset.to_keep(shown.tool_set, shown.journal)) != shown.kept_tools:
        chats.set_tools_of_topic(request.tx, request.event.topic_id, tools)
    if shown.conversation:
        added = estimate_text(turn.text) + (0 if isinstance(answer, Pause) else estimate_text(answer))
        budget = budget_for(turn.models, "reply", request.settings)
        summarizing.plan(request, shown.conversation.history, budget, added=added)
    if isinstance(answer, Pause):
        turn.finish(request, None)
        approvals.ask(request, shown.journal, answer, shown.sources)
        _note_exposure(request, shown)
        return
    limit = request.settings.turns.longest_message
    if len(answer) > limit:  # Some servers ignore the cap on tokens.
        note = _("(My model went on past {limit} characters, so I cut it short.)", limit=format_number(limit))
        answer = f"{answer[:limit]}\n\n{note}"
    drawn_from = [*shown.sources, *shown.journal.drawn_from]
    footnotes = request.features.notify(AnswerWritten(request, answer, drawn_from, shown.journal))
    reply = Reply("\n\n".join(filter(None, [answer, *footnotes, unread_files_notice(turn)])), _private_offer(turn))
    turn.finish(request, reply, drawn_from=shown.sources, searchable=True, is_tainted=shown.is_tainted, is_traced=True)
    _note_exposure(request, shown)
    if not shown.journal.steps and (aside := request.features.ask(Chatted(request, routed.vector))):
        request.say(replace(aside, is_aside=True))


def _note_exposure(request: Request, shown: PromptContext) -> None:
    if shown.is_tainted or shown.journal.is_tainted:
        exposure.mark_if_public(request, shown.in_view(request.batch), shown.journal, shown.tool_set)


def _triage_mode(turn: Turn, route: Route) -> Mode | None:
    """Return triage's choice in a near tie. It counts only while triage has proved at least as good as the router."""
    if not route.doubtful:
        return None
    mode = triage.ask(turn.models, turn.text, turn.asker)
    if mode is None:
        return None
    with turn.fenced() as request:
        if request.event.message_id:
            decisions.note_triage(request.tx, request.event.message_id, mode)
        _, trust = decisions.adjustments_and_trust(request.tx)
    return mode if trust.triage >= trust.router else None


def _learn(request: Request, routed: RoutedTurn, context: PromptContext) -> None:
    """Record what a finished turn shows about its route."""
    steps = context.journal.steps
    if routed.reflex and (steps or not routed.reflex.fires):
        reflexes.observe(request.tx, routed.reflex, is_clean=not (steps or context.was_needed))
    acted = any(each.confirmation and each.call.name in ("schedule", "list") for each in context.journal.results)
    if acted and (routed.route.doubtful or routed.route.mode != "act") and request.event.message_id:
        decisions.record_verdict(request.tx, request.event.message_id, request.now, "act")


def _private_offer(turn: Turn) -> Card | None:
    """Return a card that offers to answer in private, if a room's question is about the asker.

    It goes by the question alone. Whether private memory has an answer is itself private.
    """
    if turn.conversation.is_room and cues.asks_about_self(turn.text):
        return Card(actions=(Action(_("Answer in private"), f"question.private:{turn.batch[-1].message_id}"),))
    return None
