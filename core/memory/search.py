"""The one way to read memory: gather candidates, gate them, spread along links, and rank."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import compress
from operator import attrgetter
from typing import Literal

from core.base.audience import Audience
from core.base.ids import AccountId, Item
from core.base.text import storable
from core.config.settings import Settings
from core.db.database import Tx
from core.language.recall import question
from core.language.recall.question import Question
from core.llm.embedder import Embedder, Vector, as_halfvec
from core.memory import candidates, decay, neighbours, ranking, relevance, updates
from core.memory.candidates import MOST_CANDIDATES, Candidates
from core.memory.hits import Hit
from core.memory.spreading import SPREAD_SHARE, spread_activation

Gate = Literal["sure", "strict", "pointed", "eager", "open"]
"""A turn's is strict. A sure one is for hits that are shown as the answer, with no model to judge them.
A pointed one takes every question to be about the person, and sees archived memories.
So does an eager one, for a search that was asked for, where any shared term is a clue. An open one drops nothing.
"""

_UNASKED = ("sure", "strict")
_FADED_WEIGHT = 0.3  # what is left of the score of a memory that has faded altogether
_OTHER_TIME_WEIGHT = 0.5  # a past fact's score beside a current one's; the reverse for a question about the past
_MOST_IN_DOUBT = 4  # messages for a question that may well be a general one
MOST_FOR_A_TURN = 80
"""Messages. Short ones fill their share of a prompt only if there are this many."""
_DEEP_STEPS = 2
_DEEP_LEADS = 3


@dataclass(frozen=True)
class MemorySearch:
    tx: Tx
    audience: Audience
    settings: Settings
    embedder: Embedder
    now: datetime
    """In the asker's zone, in which the question's dates are read."""
    asker_id: AccountId | None = None
    """Given in a room, where "my" picks out one speaker among several."""


def gather(
    reader: MemorySearch,
    query: str,
    gate: Gate,
    vector: Vector | None = None,
    at_least: int = 0,
    *,
    skip: Collection[int] = (),
) -> Candidates:
    """Read a query, and gather its candidates. `vector` is the query's, if the caller has it already."""
    asked = question.read(storable(query), candidates.speakers(reader.tx, reader.audience), reader.now)
    if gate == "pointed":
        asked = replace(asked, is_personal=True)
    if vector is None or asked.subject != asked.text:
        vector = reader.embedder.embed_one(asked.subject)
    return candidates.gather(
        reader.tx,
        reader.audience,
        asked,
        reader.embedder.name,
        as_halfvec(vector),
        archived=gate not in _UNASKED,
        at_least=at_least,
        skip=skip,
    )


def search(
    reader: MemorySearch, query: str, gate: Gate, *, most: int, vector: Vector | None = None, skip: Collection[int] = ()
) -> list[Hit]:
    """Return the best first: `most` messages at most, and as many memories. `skip` names messages that are in view.

    A hit also carries its neighbours and what replaced it, which `packing` shows with it.
    """
    tuning = reader.settings.memory
    pool = gather(reader, query, gate, vector, at_least=most if gate == "open" else 0, skip=skip)
    passes = relevance.are_relevant(pool, tuning, eager=gate == "eager")
    passing = _unseen(compress(pool.hits, passes), skip)
    if not (pool.hits and query.strip() and (gate == "open" or passing)):
        return []
    for hit, score in zip(pool.hits, ranking.scores(pool, tuning, reader.asker_id).tolist(), strict=True):
        hit.score = score
    is_about_memory = gate != "eager" and relevance.is_about_memory(passing, pool, tuning)
    is_in_doubt = gate in _UNASKED and not is_about_memory
    if gate == "sure":
        passing = [hit for hit in passing if relevance.is_firm(hit, pool, tuning)]
    admitted = passing
    if gate == "open":
        admitted = _unseen(pool.hits, skip)
    elif is_about_memory and gate != "sure":
        admitted = _unseen(compress(pool.hits, relevance.widened(pool, passes, tuning)), skip)
    messages = sorted((hit for hit in admitted if hit.kind == "message"), key=attrgetter("score", "id"), reverse=True)
    memories, relevant_ids = _with_linked(reader, gate, admitted, passing)
    found = messages[: min(most, _MOST_IN_DOUBT) if is_in_doubt else most] + memories[:most]
    found = _best_first(_weighted_by_validity(found, relevant_ids, pool.question, _OTHER_TIME_WEIGHT))
    if gate != "open":
        updates.attach_facts(reader.tx, reader.audience, found, is_about_past=pool.question.is_about_past)
        with_clue = _unseen((hit for hit in pool.hits if relevance.has_clue(hit, tuning)), skip)
        updates.attach_messages(found, with_clue, pool)
        neighbours.attach(found, pool.hits, skip)
    candidates.load_full_text(reader.tx, reader.audience, (each for hit in found for each in hit.with_companions))
    return found


def _with_linked(
    reader: MemorySearch, gate: Gate, admitted: Sequence[Hit], passing: Sequence[Hit]
) -> tuple[list[Hit], set[int]]:
    """Return the memories and those that their links lead to, the best first; and the ids of the relevant ones."""
    memories = {hit.id: hit for hit in admitted if hit.kind != "message"}
    seeds = [hit for hit in passing if hit.kind != "message"]
    relevant_ids = {seed.id for seed in seeds}
    for reached in spread_activation(reader.tx, reader.audience, seeds, archived=gate not in _UNASKED):
        relevant_ids.add(reached.id)
        known = memories.get(reached.id, reached)
        memories[reached.id] = replace(known, score=max(known.score, reached.score))
    return _best_first(_weakened(hit, reader) for hit in memories.values()), relevant_ids


def _unseen(hits: Iterable[Hit], skip: Collection[int]) -> list[Hit]:
    return [hit for hit in hits if hit.kind != "message" or hit.id not in skip]


def deep_search(reader: MemorySearch, query: str, *, skip: Collection[int] = ()) -> list[Hit]:
    """Search again for the rare words of the best hits, as "Mira" leads from "my sister Mira" to her street."""
    latest = search(reader, query, "eager", most=MOST_CANDIDATES, skip=skip)
    found: dict[Item, Hit] = {hit.item: hit for hit in latest}
    known = storable(query)
    for step in range(1, _DEEP_STEPS + 1):
        texts = [hit.text for hit in latest[:_DEEP_LEADS]]
        words = " ".join(candidates.rare_words(reader.tx, reader.audience, texts, known, _DEEP_LEADS))
        if not words:
            break
        known += f" {words}"
        further = search(reader, words, "eager", most=MOST_CANDIDATES, skip=skip)
        latest = [hit for hit in further if hit.matched and hit.item not in found][:_DEEP_LEADS]
        found |= {hit.item: replace(hit, score=SPREAD_SHARE**step) for hit in latest}
    return _best_first(found.values())


def _best_first(hits: Iterable[Hit]) -> list[Hit]:
    return sorted(hits, key=lambda hit: (hit.score, hit.at, hit.kind, hit.id), reverse=True)


def _weakened(hit: Hit, reader: MemorySearch) -> Hit:
    """Lower a hit's score for fading, doubt and slightness, but never to nothing."""
    touched_at = max(hit.at, hit.used_at or hit.at)
    strength = decay.strength(hit.kind, hit.category, touched_at, hit.uses, reader.now)
    weight = strength * hit.confidence * (1 + hit.salience) / 2
    return replace(hit, score=hit.score * (_FADED_WEIGHT + (1 - _FADED_WEIGHT) * weight))


def _weighted_by_validity(
    hits: Sequence[Hit], relevant_ids: Collection[int], asked: Question, factor: float
) -> list[Hit]:
    """Rank what has ended below what holds, however well it matches. A question about the past turns that round."""
    facts = [hit for hit in hits if hit.kind in ("fact", "trait", "note") and hit.id in relevant_ids]
    period = asked.period

    def is_meant(hit: Hit) -> bool:
        if hit.valid_to is None:
            return False
        if period:
            return hit.at < period.end and hit.valid_to > period.start
        return asked.is_about_past

    meant = [hit.score for hit in facts if is_meant(hit)]
    current = [hit.score for hit in facts if hit.valid_to is None]

    def placed(hit: Hit) -> Hit:
        if hit.valid_to and not is_meant(hit):
            return replace(hit, score=min([hit.score, *current]) * factor)
        if meant and hit.valid_to is None and hit in facts:
            return replace(hit, score=min(hit.score, max(meant) * factor))
        return hit

    return [placed(hit) for hit in hits]
