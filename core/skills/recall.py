"""Looking through earlier messages."""

from collections.abc import Sequence
from typing import Annotated
from zoneinfo import ZoneInfo

from pydantic import Field

from core.act.request import Request
from core.act.tools import Outcome, tool
from core.delivery.sources import Item
from core.memory.search import Hit, search
from core.text import storable


def cite(hits: Sequence[Hit], zone: ZoneInfo) -> str:
    """Each hit dated and attributed, for a model."""

    def speaker(hit: Hit) -> str:
        return {"bethink": "you", "outside": f"forwarded by {hit.author}"}.get(hit.origin, str(hit.author))

    return "\n".join(f"- {hit.at.astimezone(zone):%Y-%m-%d}, {speaker(hit)}: {hit.text}" for hit in hits)


@tool
def recall(request: Request, query: Annotated[str, Field(description="words that it may contain")]) -> Outcome:
    """Search earlier messages."""
    hits = search(request.tx, request.audience, storable(query), request.settings.memory, gated=False)
    found = tuple(Item("message", hit.id) for hit in hits)
    return Outcome(cite(hits, request.zone) or "Nothing found.", drawn_from=found)
