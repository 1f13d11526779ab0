"""Looking through memory: a command for people, and a tool for the model."""

from typing import Annotated

from pydantic import Field

from core.agent.request import Request
from core.agent.tools import ToolOutcome, internal_tool
from core.base.i18n import N_, _
from core.base.replies import Reply
from core.base.text import clip, literal
from core.memory import captions, packing, search
from core.memory.candidates import MOST_CANDIDATES
from core.memory.excerpts import excerpt
from core.memory.packing import DEEP_SCALE, EXCERPT_LENGTH

_MOST_LISTED = 8  # hits that /recall shows


def recall_command(request: Request, query: str) -> Reply | None:
    """Search, and post the answer with a record of what it quotes: forgetting a hit must reach the copy too."""
    if not query.strip():
        return Reply(_("What shall I look for? For example: /recall boiler code"))
    hits = search.search(request.memory, query, "eager", most=_MOST_LISTED)[:_MOST_LISTED]
    if not hits:
        return Reply(_('I remember nothing about "{query}".', query=literal(clip(" ".join(query.split()), 80))))
    rows = (f"{captions.caption(hit, request.zone)}: {excerpt(hit, EXCERPT_LENGTH)}" for hit in hits)
    request.say(Reply("\n".join(f"- {literal(row)}" for row in rows)), [item for hit in hits for item in hit.sources])
    return None


@internal_tool(
    "reads",
    labels={"query": N_("Looking for")},
    is_everyday=True,
    triggers=("search your memory", "search our chats", "look through our messages"),
    guide="Name the people and the dates that you know of in the query. Use deep when the answer has to be put"
    " together from several messages.",
)
def recall(
    request: Request,
    query: Annotated[str, Field(description="a question, or words that it may contain")],
    *,
    deep: Annotated[bool, Field(description="also follow leads from the first hits")] = False,
) -> ToolOutcome:
    """Search earlier messages, facts, moments and files."""
    if deep:
        hits = packing.pack(search.deep_search(request.memory, query), scale=DEEP_SCALE)
    else:
        hits = packing.pack(search.search(request.memory, query, "eager", most=MOST_CANDIDATES))
    if not hits:
        return ToolOutcome("Nothing found.")
    rows = [f"[{number}] {packing.label(hit, request.zone)}: {hit.text}" for number, hit in enumerate(hits, 1)]
    if deep:
        rows.append("Answer from these alone, and end with the number, date and speaker of each that you used.")
    return ToolOutcome("\n".join(rows), drawn_from=tuple(item for hit in hits for item in hit.sources))
