"""What Bethink knows, how sure it is, and why it did something."""

from typing import Annotated, Literal

from pydantic import Field

from core.act.request import Request
from core.act.tools import Outcome, skill
from core.memory.index import Kind
from core.skills import memory, why
from core.text import counted

_KINDS: tuple[Kind, ...] = ("fact", "trait", "note", "episode", "concept", "rule")


@skill(
    "reads",
    triggers=("how sure are you", "how do you know", "why did you", "where did you get that", "how much do you know"),
)
def introspect(
    request: Request,
    about: Annotated[Literal["knowledge", "past", "last_answer"], Field(description="past: what no longer holds")],
    words: Annotated[str, Field(description="only knowledge that has these")] = "",
) -> Outcome:
    """See what you know, how surely, or why you last answered so."""
    if about == "last_answer":
        reply = why.why(request, "")
        return Outcome(reply.text, drawn_from=reply.about)
    reply = memory.memory(request, "past" if about == "past" else words)
    kinds = [known.kind for known in memory.knowledge(request).current(*_KINDS)]
    held = ", ".join(counted(kinds.count(kind), kind) for kind in _KINDS)
    return Outcome(f"You hold {held}.\n{reply.text}", drawn_from=reply.about)
