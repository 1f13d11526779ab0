"""Looking through earlier messages."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated
from zoneinfo import ZoneInfo

from pydantic import Field

from core.act.request import Request
from core.act.tools import Outcome, tool
from core.ids import Item
from core.memory import index
from core.memory.index import Found
from core.memory.search import Hit, search
from core.text import clip, storable


def cite(hits: Sequence[Hit], zone: ZoneInfo) -> str:
    """Each hit dated and attributed, for a model."""

    def speaker(hit: Hit) -> str:
        return {"bethink": "you", "outside": f"{hit.author}, unverified"}.get(hit.origin, str(hit.author))

    return "\n".join(f"- {hit.at.astimezone(zone):%Y-%m-%d}, {speaker(hit)}: {hit.text}" for hit in hits)


def cite_kept(found: Sequence[Found], zone: ZoneInfo) -> str:
    kinds = {"moment": "pinned moment", "passage": "from the file"}
    return "\n".join(
        f'- {item.at.astimezone(zone):%Y-%m-%d}, {kinds[item.kind]} "{item.title}": {item.text}' for item in found
    )


def kept(request: Request, question: str, *, eager: bool) -> list[Found]:
    """The moments and passages that bear on a question, within their budget."""
    tuning = request.settings.memory
    similar = tuning.similar if eager else tuning.similar_general
    packed, left = [], tuning.kept
    for item in index.find(request.tx, request.audience, request.embedder, question, similar=similar, most=5):
        if left < tuning.excerpt:
            break
        packed.append(replace(item, text=clip(item.text, left)))
        left -= len(item.text) + len(item.title)
    return packed


@tool
def recall(request: Request, query: Annotated[str, Field(description="words that it may contain")]) -> Outcome:
    """Search earlier messages, moments and files."""
    hits = search(request.tx, request.audience, storable(query), request.settings.memory, gated=False)
    found = kept(request, storable(query), eager=True)
    report = "\n".join(filter(None, [cite_kept(found, request.zone), cite(hits, request.zone)]))
    ids = [*(hit.id for hit in hits), *(item.message_id for item in found)]
    return Outcome(report or "Nothing found.", drawn_from=tuple(Item("message", each) for each in ids))
