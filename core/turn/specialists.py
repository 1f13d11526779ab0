"""@notes, @agenda, @do, @patterns or @code at the start of a message hands it to that set of skills."""

import re
from dataclasses import replace

from core.agent.request import Request
from core.agent.tools import ExternalTool
from core.agent.toolset import ToolSet
from core.base.replies import Reply
from core.features.agenda import service as agenda_service
from core.turn.turn import Turn

_SKILLS = {
    "notes": ("notes", "recall", "moment", "memorize"),
    "agenda": ("agenda", "schedule", "list", "calendar"),
    "do": ("task", "schedule", "list"),
    "patterns": ("introspect", "associate", "autobiography"),
    "code": ("code",),
}
_ADDRESS = re.compile(rf"\s*@({'|'.join(_SKILLS)})(?:[:,]?\s+|$)", re.IGNORECASE)
_AS_A_COMMAND = ("", "today", "refresh", "backlog")
_MOST_TOOLS = 8


def addressed(turn: Turn) -> Turn:
    """The turn with its specialist, and without the name."""
    first = turn.batch[0]
    if not (first.origin == "member" and first.kind in ("message", "prompt") and (found := _ADDRESS.match(first.text))):
        return turn
    return replace(
        turn, specialist=found[1].lower(), batch=(replace(first, text=first.text[found.end() :]), *turn.batch[1:])
    )


def refusal(turn: Turn, request: Request) -> Reply | None:
    """Or the answer, where @agenda is used as the command is."""
    if turn.specialist == "agenda" and not turn.attachments and turn.text.strip().lower() in _AS_A_COMMAND:
        return request.attempt(lambda: agenda_service.agenda_command(request, turn.text.strip()))
    if turn.specialist == "code" and (not request.asker.runs_install or request.conversation.is_room):
        return Reply("@code is only for my owner, in a private chat.")
    if turn.specialist == "code" and not request.settings.code_specialist:
        return Reply("@code is off. Set `BETHINK_CODE_SPECIALIST=true` and restart me to use it.")
    if turn.specialist and not (turn.text.strip() or turn.attachments):
        return Reply(f"Put your request after @{turn.specialist}, in the same message.")
    return None


def equip(tool_set: ToolSet, specialist: str) -> ToolSet:
    """@do also gets the outside tools, the likely ones first. Any of them can still ask for more."""
    names = [name for name in _SKILLS[specialist] if name in tool_set.tools]
    if specialist == "do":
        names += [
            name for name in (*tool_set.likely, *tool_set.tools) if isinstance(tool_set.tools[name], ExternalTool)
        ]
    return replace(tool_set, likely=tuple(dict.fromkeys(names))[:_MOST_TOOLS])
