"""Answers a question from memory alone, for an install that has no model."""

from core.agent.request import Request
from core.base.i18n import _
from core.base.replies import Reply
from core.base.text import literal
from core.language.recall import question
from core.memory import captions, packing, search
from core.memory.candidates import MOST_CANDIDATES
from core.memory.hits import Hit

_MOST_SHOWN = 3  # hits, each with its neighbours
_NEAR_BEST = 0.1  # the share of the best score below which a hit is left out
_SCALE = 0.5  # of a prompt's shares, which keeps the answer to about one message
_BARE_QUESTION = 120  # characters. A longer message may tell something before it asks.


def reply(request: Request) -> Reply | None:
    """Return the best hits, if the message is a question and something remembered surely bears on it."""
    if not question.is_asking(request.text):
        return None
    found = search.search(request.memory, request.text, "sure", most=MOST_CANDIDATES)
    telling = [hit for hit in found if not _only_asks(hit)][:_MOST_SHOWN]
    best = [hit for hit in telling if hit.score >= _NEAR_BEST * telling[0].score]
    if not best:
        return None
    hits = packing.pack(best, scale=_SCALE)
    rows = (f"{captions.caption(hit, request.zone)}: {hit.text}" for hit in hits)
    text = "\n".join([_("This is the closest that I remember:"), *(f"- {literal(row)}" for row in rows)])
    return Reply(text, about=tuple(item for hit in hits for item in hit.sources))


def _only_asks(hit: Hit) -> bool:
    return hit.kind == "message" and len(hit.text) <= _BARE_QUESTION and question.is_one_question(hit.text)
