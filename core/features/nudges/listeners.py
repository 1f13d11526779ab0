"""Has a person's activity looked at, once it has settled."""

from core.agent.request import Request
from core.feature import TurnEnded
from core.features.nudges import store
from core.features.persona.context import STABLE_AFTER


def plan_attention(request: Request, _: TurnEnded) -> None:
    if request.event.lane != "task" and request.event.kind != "prompt":
        store.attend(request.tx, request.asker.person_id, request.now + STABLE_AFTER, request.conversation.chat_id)
