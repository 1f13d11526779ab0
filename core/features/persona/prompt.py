"""What a model is told of how to speak to a person."""

from datetime import timedelta

from core.feature import PromptLine, PromptQuery
from core.features.persona import dimensions, rapport
from core.features.persona.context import LONG_ABSENCE


def tone(query: PromptQuery) -> list[PromptLine]:
    """Return the tone that suits the asker. A room hears the base voice."""
    request = query.request
    if request.conversation.is_room:
        return []
    known = rapport.get(request.tx, request.asker.person_id)
    line = dimensions.tone(known, query.rules)
    away = request.now - known.heard_at if known.heard_at else timedelta()
    if away >= LONG_ABSENCE and request.event.kind == "message":
        line += f" They are back after {away.days} days."
    return [PromptLine(line)]
