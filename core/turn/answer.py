"""A turn that needs the model."""

import re
import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from core.act import loop
from core.act.request import Request
from core.ids import Item
from core.leases import LeaseLost
from core.models.talk import NoImages, PromptTooLong
from core.replies import Action, Card, Reply
from core.routing import cues, decisions, reflexes, triage
from core.routing.router import Route
from core.routing.scoring import Mode
from core.skills import catalogue
from core.turn.direct import unread_files
from core.turn.prompt import compose
from core.turn.recalling import Recalled
from core.turn.routing import Routed
from core.turn.turn import Turn

_PROGRESS_EVERY = 0.2
_PROMISE = re.compile(
    r"\b(i(?:'|’| wi)ll (remind|ping|nudge) you|reminder set|i(?:'|’| ha)ve set (a|the|your) reminder)\b", re.I
)
_NOT_SET = 'I haven\'t actually set a reminder. Tell me again with the time, such as "remind me at 17:00 to leave".'


def ask_model(turn: Turn, route: Route, recalled: Recalled) -> tuple[Reply, list[Item]]:
    """The answer, and what the model was shown of memory."""
    watcher = _Watcher(turn)
    turn.show_progress("")
    mode = _settled(turn, route)
    # A near tie that triage has not settled gets the likely tools, whichever way it fell.
    likely = (
        catalogue.tools_for(route)
        if mode == "act" or (mode is None and (route.doubtful or route.mode == "act"))
        else ()
    )

    def ask(shown: Recalled) -> tuple[Reply, list[Item]]:
        text = loop.run(
            compose(turn, mode or route.mode, shown),
            catalogue.TOOLS,
            opened=likely,
            steps=recalled.steps,
            most_steps=turn.install.settings.act.steps,
            ask=lambda prompt: turn.models.complete("reply", prompt, turn.asker, watcher),
            fenced=turn.fenced,
        )
        is_asked_for = route.intent == "reminder_set" or route.signals.mentions_reminding
        if (
            is_asked_for
            and _PROMISE.search(text)
            and "?" not in text
            and not any(step.confirmation or step.drawn_from for step in recalled.steps)
        ):
            text = _NOT_SET
        return Reply("\n\n".join(filter(None, [text, unread_files(turn)])), _private_offer(turn)), shown.sources

    try:
        return ask(recalled)
    except PromptTooLong:
        return ask(recalled.least())
    except NoImages:
        if not any(file.kind == "image" for file in turn.attachments):  # They were an earlier message's.
            return ask(replace(recalled, images=[]))
        return Reply("My model doesn't take images, so I can't see that. Its operator can choose one that does."), []


def _settled(turn: Turn, route: Route) -> Mode | None:
    """Triage's word on a near tie. It counts only while triage has proved at least as good as the router."""
    if not (route.doubtful and (mode := triage.ask(turn.models, turn.text, turn.asker))):
        return None
    with turn.fenced() as request:
        if request.event.message_id:
            decisions.note_triage(request.tx, request.event.message_id, mode)
        _, trust = decisions.learned(request.tx)
    return mode if trust.triage >= trust.router else None


def learn(request: Request, routed: Routed, recalled: Recalled) -> None:
    """What a finished turn shows about its route."""
    if routed.reflex and (recalled.steps or not routed.reflex.fires):
        reflexes.observe(request.tx, routed.reflex, is_clean=not (recalled.steps or recalled.was_needed))
    acted = any(step.confirmation for step in recalled.steps)
    if acted and (routed.route.doubtful or routed.route.mode != "act") and request.event.message_id:
        decisions.judge(request.tx, request.event.message_id, request.now, "act")


def _private_offer(turn: Turn) -> Card | None:
    """It goes by the question alone. Whether private memory has an answer is itself private."""
    if turn.conversation.is_room and cues.asks_about_self(turn.text):
        return Card(actions=(Action("Answer in private", f"question.private:{turn.batch[-1].message_id}"),))
    return None


@dataclass
class _Watcher:
    """Passes the text so far to the gateway, and ends the call once the turn has been stopped."""

    turn: Turn
    _told_at: float = field(default=float("-inf"))

    def __call__(self, preview: Callable[[], str], /) -> None:
        if self.turn.lease.over.is_set():
            raise LeaseLost(self.turn.lease.name)
        if time.monotonic() - self._told_at >= _PROGRESS_EVERY and (text := preview()):
            self._told_at = time.monotonic()
            self.turn.show_progress(text)
