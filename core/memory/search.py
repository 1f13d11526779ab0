"""Lexical search of earlier messages. PostgreSQL finds candidates; BM25 ranks them here."""

import math
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import datetime

from core.audience import Audience, Origin
from core.database import Tx
from core.ids import MessageId
from core.tuning import MemoryTuning

_PERSONAL = re.compile(r"\b(i|my|mine|we|our|us|remember|said|told|mentioned|earlier)\b", re.IGNORECASE)
_MOST_TERMS = 32
_TYPICAL_TERMS = 12
_OWN_WORDS = 0.6  # What Bethink said is weaker evidence than what it was told.
_OVERHEAD = 30


@dataclass(frozen=True)
class Hit:
    id: MessageId
    origin: Origin
    author: str | None
    text: str
    at: datetime
    length: int
    matched: list[str]


@dataclass(frozen=True)
class _Term:
    term: str
    messages: int
    total: int

    @property
    def weight(self) -> float:
        return math.log(1 + (self.total - self.messages + 0.5) / (self.messages + 0.5))


_VISIBLE = "m.scope_id = ANY(%(scopes)s) AND m.searchable AND m.seq IS NOT NULL"
# A stem is quoted as a tsvector would quote it, which tsquery reads back unchanged.
_AS_QUERY = "array_to_tsvector(ARRAY[term])::text::tsquery"


def is_personal(question: str) -> bool:
    return bool(_PERSONAL.search(question))


def search(
    tx: Tx, audience: Audience, query: str, tuning: MemoryTuning, *, skip: Sequence[MessageId] = (), gated: bool = True
) -> list[Hit]:
    """The relevant messages that fit the recall budget, oldest first."""
    scopes = list(audience.readable)
    terms = tx.all(
        _Term,
        f"""
        SELECT term, (SELECT count(*) FROM messages m WHERE {_VISIBLE} AND m.terms @@ {_AS_QUERY}) AS messages,
               (SELECT count(*) FROM messages m WHERE {_VISIBLE}) AS total
        FROM unnest(tsvector_to_array(to_tsvector('english', left(%(query)s, 2000)))) term
        ORDER BY length(term) DESC LIMIT {_MOST_TERMS}
        """,
        scopes=scopes,
        query=query,
    )
    present = [term.term for term in terms if term.messages]
    if not present:
        return []
    candidates = tx.all(
        Hit,
        f"""
        WITH found AS (
            SELECT DISTINCT hit.id FROM unnest(%(terms)s::text[]) term, LATERAL (
                SELECT m.id FROM messages m WHERE {_VISIBLE} AND m.terms @@ {_AS_QUERY} AND m.id <> ALL(%(skip)s)
                ORDER BY m.id DESC LIMIT %(most)s
            ) hit
        )
        SELECT m.id, m.origin, coalesce(a.name, m.speaker) AS author, m.text, m.at, length(m.terms) AS length,
               ARRAY(SELECT unnest(tsvector_to_array(m.terms)) INTERSECT SELECT unnest(%(terms)s::text[])) AS matched
        FROM found JOIN messages m USING (id) LEFT JOIN accounts a ON a.id = m.author_id
        """,
        scopes=scopes,
        terms=present,
        skip=list(skip),
        most=tuning.candidates,
    )
    weights = {term.term: term.weight for term in terms}
    # A question about the person is worth any clue. A general one needs a close match.
    least = 0 if not gated or is_personal(query) else tuning.relevance * sum(weights.values())
    return _pack(_rank(candidates, weights, least), weights, tuning)


def _rank(hits: list[Hit], weights: dict[str, float], least: float) -> list[Hit]:
    def score(hit: Hit) -> float:
        shortness = 2.2 / (1 + 1.2 * (0.5 + 0.5 * hit.length / _TYPICAL_TERMS))
        is_weak = hit.origin == "bethink" or hit.text.endswith("?")
        return sum(weights[term] for term in hit.matched) * shortness * (_OWN_WORDS if is_weak else 1)

    relevant = [hit for hit in hits if sum(weights[term] for term in hit.matched) >= least]
    return sorted(relevant, key=lambda hit: (score(hit), hit.id), reverse=True)


def _pack(ranked: list[Hit], weights: dict[str, float], tuning: MemoryTuning) -> list[Hit]:
    packed: dict[str, Hit] = {}
    left = tuning.recall
    for hit in ranked:
        text = _excerpt(hit.text, max(hit.matched, key=lambda term: weights[term]), tuning.excerpt)
        if text not in packed:
            left -= len(text) + _OVERHEAD
            if left < 0:
                break
            packed[text] = replace(hit, text=text)
    return sorted(packed.values(), key=lambda hit: (hit.at, hit.id))


def _excerpt(text: str, stem: str, size: int) -> str:
    text = " ".join(text.split())
    # A stem's last letter is often not the word's: "citi" for "city".
    start = max(0, min(text.lower().find(stem[:-1] or stem) - size // 3, len(text) - size))
    return "…" * (start > 0) + text[start : start + size] + "…" * (start + size < len(text))
