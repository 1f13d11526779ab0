"""What Bethink knows, how sure it is, and why it did something."""

from typing import Annotated, Literal

from pydantic import Field

from core.agent.request import Request
from core.agent.tools import ToolOutcome, internal_tool
from core.base.text import pluralize
from core.features.conversation import why
from core.features.knowledge import remembering
from core.memory.index import Kind

_KINDS: tuple[Kind, ...] = ("fact", "trait", "note", "episode", "concept", "rule")


@internal_tool(
    "reads",
    triggers=("how sure are you", "how do you know", "why did you", "where did you get that", "how much do you know"),
)
def introspect(
    request: Request,
    about: Annotated[Literal["knowledge", "past", "last_answer"], Field(description="past: what no longer holds")],
    words: Annotated[str, Field(description="only knowledge that has these")] = "",
) -> ToolOutcome:
    """See what you know, how surely, or why you last answered so."""
    if about == "last_answer":
        reply = why.why(request, "")
        return ToolOutcome(reply.text, drawn_from=reply.about)
    reply = remembering.memory(request, "past" if about == "past" else words)
    kinds = [known.kind for known in remembering.knowledge(request).current(*_KINDS)]
    held = ", ".join(pluralize(kinds.count(kind), kind) for kind in _KINDS)
    return ToolOutcome(f"You hold {held}.\n{reply.text}", drawn_from=reply.about)
