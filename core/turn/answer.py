"""A turn that needs the model."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from core.act import approvals, loop
from core.act.calling import Pause
from core.act.request import Request
from core.leases import LeaseLost
from core.models.talk import NoImages, PromptTooLong
from core.replies import Action, Card, Reply
from core.routing import cues, decisions, reflexes, triage
from core.routing.router import Route
from core.routing.scoring import Mode
from core.skills import catalogue, focus, notes
from core.turn.direct import unread_files
from core.turn.prompt import compose
from core.turn.recalling import Recalled, note_use
from core.turn.routing import Routed
from core.turn.turn import Turn

_PROGRESS_EVERY = 0.2
_NO_IMAGES = "My model doesn't take images, so I can't see that. Its operator can choose one that does."


def ask_model(turn: Turn, route: Route, recalled: Recalled) -> tuple[str | Pause, Recalled]:
    """The answer, and as much of what was recalled as the model could be shown."""
    watcher = Watcher(turn)
    turn.show_progress("")
    mode = None if recalled.journal.steps else _settled(turn, route)
    kit = recalled.kit
    if mode and mode != "act":  # A near tie gets the likely tools, unless triage has settled it the other way.
        kit = replace(kit, likely=tuple(name for name in kit.likely if name not in catalogue.skills_for(route)))

    def ask(shown: Recalled) -> tuple[str | Pause, Recalled]:
        answer = loop.run(
            turn.acting(kit, recalled.journal),
            compose(turn, mode or route.mode, shown),
            lambda prompt: turn.models.complete("reply", prompt, turn.asker, watcher),
            is_tainted=shown.is_tainted,
        )
        return answer, shown

    try:
        return ask(recalled)
    except PromptTooLong:
        return ask(recalled.least())
    except NoImages:
        if not any(file.kind == "image" for file in turn.attachments):  # They were an earlier message's.
            return ask(replace(recalled, images=[]))
        return _NO_IMAGES, replace(recalled.least(), standing=[])


def deliver(turn: Turn, request: Request, routed: Routed, shown: Recalled, answer: str | Pause) -> None:
    """Ends the turn with its answer, or with a question about its next call."""
    _learn(request, routed, shown)
    note_use(request, shown)
    if isinstance(answer, Pause):
        turn.finish(request, None)
        return approvals.ask(request, shown.journal, answer, shown.sources)
    if len(answer) > (limit := request.settings.turns.longest_message):  # Some servers ignore the cap on tokens.
        answer = f"{answer[:limit]}\n\n(My model went on past {limit:,} characters, so I cut it short.)"
    citation = notes.citation(request, answer, turn.text, [*shown.sources, *shown.journal.drawn_from])
    reply = Reply("\n\n".join(filter(None, [answer, citation, unread_files(turn)])), _private_offer(turn))
    turn.finish(request, reply, drawn_from=shown.sources, searchable=True, is_tainted=shown.is_tainted)
    if not shown.journal.steps and (aside := focus.note_drift(request, turn.text, routed.vector)):
        request.say(aside)
    return None


def _settled(turn: Turn, route: Route) -> Mode | None:
    """Triage's word on a near tie. It counts only while triage has proved at least as good as the router."""
    if not (route.doubtful and (mode := triage.ask(turn.models, turn.text, turn.asker))):
        return None
    with turn.fenced() as request:
        if request.event.message_id:
            decisions.note_triage(request.tx, request.event.message_id, mode)
        _, trust = decisions.learned(request.tx)
    return mode if trust.triage >= trust.router else None


def _learn(request: Request, routed: Routed, recalled: Recalled) -> None:
    """What a finished turn shows about its route."""
    steps = recalled.journal.steps
    if routed.reflex and (steps or not routed.reflex.fires):
        reflexes.observe(request.tx, routed.reflex, is_clean=not (steps or recalled.was_needed))
    acted = any(each.confirmation and each.call.name in ("schedule", "list") for each in recalled.journal.results)
    if acted and (routed.route.doubtful or routed.route.mode != "act") and request.event.message_id:
        decisions.judge(request.tx, request.event.message_id, request.now, "act")


def _private_offer(turn: Turn) -> Card | None:
    """It goes by the question alone. Whether private memory has an answer is itself private."""
    if turn.conversation.is_room and cues.asks_about_self(turn.text):
        return Card(actions=(Action("Answer in private", f"question.private:{turn.batch[-1].message_id}"),))
    return None


@dataclass
class Watcher:
    """Passes the text so far to the gateway, and ends the call once the turn has been stopped."""

    turn: Turn
    _told_at: float = field(default=float("-inf"))

    def __call__(self, preview: Callable[[], str], /) -> None:
        if self.turn.lease.over.is_set():
            raise LeaseLost(self.turn.lease.name)
        install = self.turn.install
        tuning = install.settings.delivery
        every = tuning.typing_every if install.leases.held > tuning.crowd else _PROGRESS_EVERY
        if time.monotonic() - self._told_at >= every and (text := preview()):
            self._told_at = time.monotonic()
            self.turn.show_progress(text[: self.turn.install.settings.turns.longest_message])
