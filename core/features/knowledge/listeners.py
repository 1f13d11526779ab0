"""Plans learning as a conversation goes on."""

from core.agent.request import Request
from core.feature import TurnEnded
from core.features.knowledge import scheduling


def plan_learning(request: Request, ended: TurnEnded) -> None:
    if ended.is_searchable:
        scope_id, chat_id = request.audience.own, request.conversation.chat_id
        scheduling.after_message(request.tx, request.settings, scope_id, chat_id, request.now)
