"""Searching the web."""

import re
from typing import Annotated

from pydantic import Field

from core.agent.request import Refused
from core.agent.tools import ToolContext, external_tool
from core.base.i18n import N_
from core.base.text import one_line, storable
from core.features.web import consent, engines

_EXCERPT = 400
_MOST_RESULTS = 6


@external_tool(
    "fetches",
    is_private=False,
    is_everyday=True,
    lists_addresses=True,
    labels={"query": N_("Words")},
    reason_to_ask=consent.reason_to_ask_before_searching,
    is_harmless=consent.gives_nothing_away,
    triggers=("search the web for", "google it", "look it up online", "what's the latest news on", "find a website"),
    guide="Use a few keywords, and put nothing private in them: they go to public search engines. The excerpts are"
    " short, so read a page before you rely on its details. Give the address of whatever you use.",
)
def search_web(context: ToolContext, query: Annotated[str, Field(max_length=500, description="a few keywords")]) -> str:
    """Search the web."""
    query = " ".join(re.sub(r"(?<!\S)!!+", "", query).split())  # With !! SearXNG redirects instead of answering.
    if not query:
        raise Refused("Say what to search for.")
    found = engines.search(context.settings, query, context.timeout)
    rows = [f"> {one_line(answer, _EXCERPT)}" for answer in found.answers]
    hits = {hit.url: hit for hit in found.hits if re.fullmatch(r"https?://\S+", hit.url)}
    for number, (url, hit) in enumerate(list(hits.items())[:_MOST_RESULTS], 1):
        rows.append(f"[{number}] {one_line(hit.title, 200)}\n{url}\n> {one_line(hit.excerpt, _EXCERPT)}")
    return storable("\n\n".join(row.rstrip("> \n") for row in rows)) or "Nothing found."
