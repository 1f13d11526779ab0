"""A turn that needs the model: route, recall, ask."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from core.act import journal, loop
from core.act.journal import Step
from core.act.request import Request
from core.delivery.sources import Item
from core.leases import LeaseLost
from core.memory import recent
from core.memory.recent import Said
from core.memory.search import Hit, search
from core.models.talk import PromptTooLong
from core.routing import router, triage
from core.routing.router import Route, Situation
from core.signals import Progress
from core.skills import catalogue, schedule
from core.turn.prompt import compose
from core.turn.turn import Turn

_PROGRESS_EVERY = 0.2


@dataclass(frozen=True)
class Recalled:
    history: list[Said]
    hits: list[Hit]
    steps: list[Step]


def route(turn: Turn, request: Request) -> tuple[Route, list[Said]]:
    history = recent.latest(request.tx, request.audience, request.event.topic_id, request.settings.memory)
    last = history[-1] if history else None
    situation = Situation(
        question_pending=last is not None and last.origin == "bethink" and "?" in last.text[-200:],
        has_history=bool(history or request.event.quote),
        draft=schedule.take_draft(request),
        is_plain=all(entry.origin == "member" and not entry.attachments for entry in turn.batch),
    )
    chosen = router.route(turn.text, situation)
    if len(turn.batch) > 1 and chosen.mode != "acknowledge":  # Only the model reads several messages as one.
        chosen = replace(chosen, direct=False, wish=None)
    return chosen, history


def recall(turn: Turn, request: Request, history: list[Said]) -> Recalled:
    tuning = request.settings.memory
    budget = tuning.history_follow_up if router.leans_on_history(turn.text) else tuning.history
    shown = recent.window(history, budget, tuning)
    whole = [said.id for said in shown if not said.text.endswith("…")]
    hits = search(request.tx, request.audience, turn.text, tuning, skip=whole)
    return Recalled(shown, hits, journal.read(request.tx, turn.batch[0].id))


def ask_model(turn: Turn, route: Route, recalled: Recalled) -> tuple[str, list[Item]]:
    """The answer, and the recalled messages that the model was shown."""
    watcher = _Watcher(turn)
    watcher.tell("")
    mode = triage.settle(turn.models, route, turn.text, turn.asker).mode

    def ask(history: list[Said], hits: list[Hit]) -> tuple[str, list[Item]]:
        text = loop.run(
            compose(turn, mode, history, hits),
            catalogue.TOOLS,
            tools_open=mode == "act",
            steps=recalled.steps,
            most_steps=turn.install.settings.turns.steps,
            ask=lambda prompt: turn.models.complete("reply", prompt, turn.asker, watcher),
            fenced=turn.fenced,
        )
        return text, [Item("message", hit.id) for hit in hits]

    try:
        return ask(recalled.history, recalled.hits)
    except PromptTooLong:
        return ask([], [])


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
            self.tell(text)

    def tell(self, text: str) -> None:
        conversation, event = self.turn.conversation, self.turn.batch[-1]
        progress = Progress(conversation.chat_id, conversation.id, event.id, event.platform_id, text)
        self.turn.install.signals.tell_gateway(conversation.platform, progress)
