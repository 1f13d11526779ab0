"""What a model is told of how to speak to a person, and of where they are."""

from datetime import timedelta

from core.feature import PromptLine, PromptQuery
from core.features.persona import dimensions, places, rapport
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


def whereabouts(query: PromptQuery) -> list[PromptLine]:
    """Return the location that the asker has just shared. A room is never told of it."""
    request = query.request
    spot = None if request.conversation.is_room else places.latest(request.tx, request.asker.id, request.now)
    if spot is None:
        return []
    return [PromptLine(f"They have just shared their location: latitude {spot[0]:.2f}, longitude {spot[1]:.2f}.")]
