"""The gate. A ranking always has a first place; this says whether it bears on the question at all."""

from itertools import pairwise

from core.config.tuning import MemoryTuning
from core.memory.candidates import Candidates
from core.memory.hits import Hit

_RELEVANT_SHARE = 0.4  # the share of a question's weight in words that is relevant by itself


def are_relevant(pool: Candidates, tuning: MemoryTuning, *, eager: bool) -> list[bool]:
    """Return whether each hit is relevant.

    `eager` is for a search that someone asked for, where any shared term is a clue.
    """
    relevant = [_is_relevant(hit, pool, tuning, eager=eager) for hit in pool.hits]
    passes = list(relevant)
    # "Which gate?" "B12": an answer shares nothing with a later question, and goes with the one that it answered.
    for row, (before, hit) in enumerate(pairwise(pool.hits)):
        if relevant[row] and _answers(hit, before):
            passes[row + 1] = True
    return passes


def _answers(hit: Hit, before: Hit) -> bool:
    """Return whether a hit is a person's message that directly follows a question."""
    is_question = before.kind == "message" and before.text.rstrip().endswith("?")
    is_next = (hit.conversation_id, hit.seq) == (before.conversation_id, before.seq + 1)
    return is_question and is_next and hit.origin != "bethink"


def _is_relevant(hit: Hit, pool: Candidates, tuning: MemoryTuning, *, eager: bool) -> bool:
    question = pool.question
    matched = hit.matched or []
    is_personal = eager or question.is_personal
    if hit.kind == "message":
        similar = tuning.similar_message if is_personal else tuning.similar_message_general
    else:
        similar = tuning.similar if is_personal else tuning.similar_general
    if hit.similarity is not None and hit.similarity >= similar:
        return True
    # Among thousands of notes, some note has any given words.
    if hit.kind == "document" and not eager:
        share = sum(pool.rarity[term] for term in matched) / (sum(pool.rarity.values()) or 1)
        return share >= _RELEVANT_SHARE and (hit.similarity is None or hit.similarity >= tuning.similar_document)
    if matched and sum(pool.rarity[term] for term in matched) >= _RELEVANT_SHARE * sum(pool.rarity.values()):
        return True
    if not is_personal:
        return False
    if matched and (eager or hit.similarity is None or hit.similarity >= tuning.similar_with_clue):
        return True
    if question.is_broad and hit.kind in ("fact", "trait", "note"):
        return True
    # "What did I say yesterday?" has nothing to match but its date.
    period = question.period
    if period is None or not period.start <= hit.at < period.end:
        return False
    other_terms = [term for term in pool.rarity if term[:-1] not in period.words]
    return eager or len(other_terms) <= 1
