"""Hands what people say about memory itself to the router, with the function that carries it out."""

from core.agent.request import Request
from core.base.replies import Reply
from core.features.knowledge import forgetting, intents, remembering, rules
from core.features.knowledge.intents import MemoryRequest
from core.routing.intents import Match


def match(text: str) -> Match | None:
    if not (parsed := intents.read(text)):
        return None
    return Match(parsed, _carry_out, parsed.verb, is_certain=parsed.is_explicit, needs_mention=True)


def _carry_out(request: Request, parsed: MemoryRequest) -> Reply | None:
    match parsed.verb:
        case "remember":
            return remembering.remember(request, parsed.text)
        case "forget":
            return forgetting.offer(request, parsed.text)
        case "rule":
            return rules.add(request, parsed.text)
        case "show":
            return remembering.memory(request)
