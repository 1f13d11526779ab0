"""A turn that needs the model: its route, and the asking."""

import time
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from core.act import loop
from core.act.request import Request
from core.delivery.sources import Item
from core.delivery.transcript import VOICE_NOTE
from core.leases import LeaseLost
from core.memory import recent
from core.memory.recent import Said
from core.models.talk import NoImages, PromptTooLong
from core.replies import Action, Card, Reply
from core.routing import router, triage
from core.routing.router import Route, Situation
from core.skills import catalogue, schedule
from core.turn.direct import unread_files
from core.turn.prompt import compose
from core.turn.recalling import Recalled
from core.turn.turn import Turn

_PROGRESS_EVERY = 0.2


def route(turn: Turn, request: Request) -> tuple[Route, list[Said]]:
    history = recent.latest(request.tx, request.audience, request.event.topic_id, request.settings.memory)
    if not history and turn.conversation.listening and turn.conversation.thread == turn.batch[0].platform_id:
        history = recent.latest_in_room(
            request.tx, request.audience, turn.conversation.chat_id, request.settings.memory
        )
    last = history[-1] if history else None
    situation = Situation(
        question_pending=last is not None and last.origin == "bethink" and "?" in last.text[-200:],
        has_history=bool(history or request.event.quote),
        draft=schedule.take_draft(request),
        is_plain=all(entry.origin == "member" and set(entry.attachments) <= {VOICE_NOTE} for entry in turn.batch),
    )
    chosen = router.route(turn.text, situation)
    if len(turn.batch) > 1 and chosen.mode != "acknowledge":  # Only the model reads several messages as one.
        chosen = replace(chosen, direct=False, wish=None)
    return chosen, history


def ask_model(turn: Turn, route: Route, recalled: Recalled) -> tuple[Reply, list[Item]]:
    """The answer, and what the model was shown of memory."""
    watcher = _Watcher(turn)
    turn.show_progress("")
    mode = triage.settle(turn.models, route, turn.text, turn.asker).mode

    def ask(shown: Recalled) -> tuple[Reply, list[Item]]:
        text = loop.run(
            compose(turn, mode, shown),
            catalogue.TOOLS,
            tools_open=mode == "act",
            steps=recalled.steps,
            most_steps=turn.install.settings.turns.steps,
            ask=lambda prompt: turn.models.complete("reply", prompt, turn.asker, watcher),
            fenced=turn.fenced,
        )
        return Reply("\n\n".join(filter(None, [text, unread_files(turn)])), _private_offer(turn)), shown.sources

    try:
        return ask(recalled)
    except PromptTooLong:
        return ask(recalled.least())
    except NoImages:
        if not any(file.kind == "image" for file in turn.attachments):  # They were an earlier message's.
            return ask(replace(recalled, images=[]))
        return Reply("My model doesn't take images, so I can't see that. Its operator can choose one that does."), []


def _private_offer(turn: Turn) -> Card | None:
    """It goes by the question alone. Whether private memory has an answer is itself private."""
    if turn.conversation.is_room and router.asks_about_self(turn.text):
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
