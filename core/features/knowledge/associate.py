"""What is connected with something, by the links of the concept graph."""

from dataclasses import dataclass

from core.agent.request import Request
from core.agent.tools import ToolOutcome, internal_tool
from core.memory import packing, search
from core.memory.candidates import MOST_CANDIDATES
from core.memory.excerpts import excerpt
from core.memory.packing import EXCERPT_LENGTH

_MOST = 15


@dataclass(frozen=True)
class _Link:
    from_id: int
    to_id: int
    relation: str


@internal_tool(
    "reads", triggers=("connected to", "related to what", "what do you associate", "see a connection", "what links")
)
def associate(request: Request, subject: str) -> ToolOutcome:
    """Find what memory connects with a subject."""
    found = search.search(request.memory, subject, "eager", most=MOST_CANDIDATES)
    hits = [hit for hit in found if hit.kind != "message"][:_MOST]
    if not hits:
        return ToolOutcome("Memory connects nothing with that. recall searches the messages themselves.")
    numbers = {hit.id: number for number, hit in enumerate(hits, 1)}
    links = request.tx.all(
        _Link,
        "SELECT * FROM memory_links WHERE from_id = ANY(%(ids)s) AND to_id = ANY(%(ids)s) ORDER BY from_id, to_id",
        ids=list(numbers),
    )
    rows = [f"[{numbers[hit.id]}] {packing.label(hit, request.zone)}: {excerpt(hit, EXCERPT_LENGTH)}" for hit in hits]
    rows += [f"[{numbers[link.from_id]}] {link.relation} [{numbers[link.to_id]}]" for link in links]
    return ToolOutcome("\n".join(rows), drawn_from=tuple(item for hit in hits for item in hit.sources))
