"""A specialist's name at the start of a message, such as @notes, hands the message to that set of tools."""

import re
from dataclasses import replace

from core.agent.request import Request
from core.agent.tools import ExternalTool
from core.agent.toolset import ToolSet
from core.base.i18n import _
from core.base.replies import Reply
from core.feature import Specialist
from core.turn.turn import Turn

_ADDRESS = re.compile(r"\s*@(\w+)(?:[:,]?\s+|$)")
_MOST_TOOLS = 8


def with_specialist(turn: Turn) -> Turn:
    """Return the turn with its specialist, and without the name."""
    first = turn.batch[0]
    if first.origin != "member" or first.kind not in ("message", "prompt"):
        return turn
    found = _ADDRESS.match(first.text)
    if not (found and (specialist := turn.runtime.features.specialists.get(found[1].lower()))):
        return turn
    first = replace(first, text=first.text[found.end() :])
    return replace(turn, specialist=specialist, batch=(first, *turn.batch[1:]))


def intercept(turn: Turn, request: Request) -> Reply | None:
    """Return a refusal if the sender may not use the specialist, or its answer if that needs no model."""
    if not (specialist := turn.specialist):
        return None
    if reply := request.attempt(lambda: specialist.intercept(request)):
        return reply
    if not (turn.text.strip() or turn.attachments):
        return Reply(_("Put your request after @{name}, in the same message.", name=specialist.name))
    return None


def select_tools(tool_set: ToolSet, specialist: Specialist) -> ToolSet:
    """Offer the specialist's tools. The model can still ask for more."""
    names = [name for name in specialist.tools if name in tool_set.tools]
    if specialist.with_external_tools:
        likely_first = (*tool_set.likely, *tool_set.tools)
        names += [name for name in likely_first if isinstance(tool_set.tools[name], ExternalTool)]
    return replace(tool_set, likely=tuple(dict.fromkeys(names))[:_MOST_TOOLS])
