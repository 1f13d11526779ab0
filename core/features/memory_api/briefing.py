"""Answers a program from memory. A model is asked only if there is evidence, and the evidence stands without it."""

import re
from dataclasses import dataclass, replace

from core.db.runtime import Runtime
from core.features.memory_api import store
from core.features.memory_api.store import Space
from core.llm import budgets
from core.llm.models import Models
from core.llm.prompts import prompt
from core.llm.types import ChatMessage, ModelError, Prompt
from core.memory import index, packing, search
from core.memory.candidates import MOST_CANDIDATES
from core.memory.hits import Hit
from core.memory.packing import DEEP_SCALE
from core.memory.search import MemorySearch
from core.people.accounts import Account

_CITATION = re.compile(r" ?\[(\d{1,4})\]")


@dataclass(frozen=True)
class Briefing:
    evidence: list[Hit]
    text: str = ""
    note: str = ""
    """Why there is evidence and no text."""


def brief(runtime: Runtime, models: Models, account: Account, space: Space, query: str, *, deep: bool) -> Briefing:
    settings = runtime.settings
    now = runtime.clock.now()
    zone = account.zone(runtime.settings)
    with runtime.database.transaction() as tx:
        reader = MemorySearch(tx, store.audience(tx, account, space), settings, models.embedder, now.astimezone(zone))
        hits = search.search(reader, query, "pointed", most=MOST_CANDIDATES)
        if deep and hits:
            hits = search.deep_search(reader, query)
        hits = packing.pack(hits, scale=DEEP_SCALE if deep else 1)
        index.note_use(tx, [hit.item for hit in hits], now)
        budget = budgets.used_up(tx, settings, account, now, is_unattended=False)
    if space.app:  # Its memories bear the name of the key's holder, who only pays for them.
        hits = [hit if hit.kind == "message" else replace(hit, author=None) for hit in hits]
    if not hits:
        return Briefing([])
    if budget:
        return Briefing(hits, note=f"{budget.cause} It lifts at midnight ({budget.zone}).")
    if not models.has("reply"):
        return Briefing(hits, note="No model is set.")
    rows = (f"[{number}] {packing.label(hit, zone, 'an assistant')}: {hit.text}" for number, hit in enumerate(hits, 1))
    asked = "\n".join([f"Today is {now.astimezone(zone):%Y-%m-%d}. Evidence:", *rows, f"\nRequest: {query}"])
    try:
        lines = (ChatMessage("system", prompt("deep" if deep else "context")), ChatMessage("user", asked))
        text = models.complete("reply", Prompt(lines), account).text
    except ModelError as error:
        return Briefing(hits, note=f"The model did not answer: {error}.")
    return Briefing(hits, _CITATION.sub(lambda cited: cited[0] if 1 <= int(cited[1]) <= len(hits) else "", text))
