"""The gate. A ranking always has a first place; this says whether it bears on the question at all."""

from collections.abc import Sequence
from itertools import pairwise

from core.base.text import ends_as_question
from core.config.tuning import MemoryTuning
from core.memory.candidates import Candidates
from core.memory.hits import Hit

_RELEVANT_SHARE = 0.4  # the share of a question's weight in words that is relevant by itself
# A hit's strength is its cosine and half its share of the words. These are added to the cosine that passes the gate.
_PERSONAL_MARGIN = 0.15
_GENERAL_MARGIN = 0.2
_LEAST_GENERAL_SHARE = 0.3  # To an embedder that does not know a language, all texts in it are alike.
_MEANING_OF_WORDS = 0.6  # the cosine that all of the words stand for, where there is no vector
_NEAREST = 4  # of a person's statements, for a question about themselves
_NEAREST_MARGIN = 0.15  # how much less near in meaning those may be
_LEAST_CLUE = 0.2  # the share of the words, in a language whose stop words may be among them
_WIDENED_ONE_IN = 3  # of the candidates, by score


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
    for row in _nearest_statements(pool, tuning):
        passes[row] = True
    return passes


def _nearest_statements(pool: Candidates, tuning: MemoryTuning) -> list[int]:
    """Return the rows of what may answer a question about the asker, though it is put in quite other words.

    "What sport do I do?" is not very near to "I swim on Fridays", but little else is nearer.
    """
    if not pool.question.is_about_asker:
        return []
    least = tuning.similar_message - _NEAREST_MARGIN
    near = [
        (hit.similarity, row)
        for row, hit in enumerate(pool.hits)
        if hit.similarity is not None and hit.similarity >= least and _is_statement(hit)
    ]
    return [row for _, row in sorted(near, reverse=True)[:_NEAREST]]


def _is_statement(hit: Hit) -> bool:
    if hit.kind == "message":
        return hit.origin != "bethink" and not ends_as_question(hit.text)
    return hit.kind in ("fact", "trait", "note")


def is_about_memory(passing: Sequence[Hit], pool: Candidates, tuning: MemoryTuning) -> bool:
    """Return whether the question is plainly about something remembered, given the hits that passed the gate.

    "How do I boil an egg?" is worded as a personal question, so the wording is not enough: some hit must be strong.
    """
    question = pool.question
    if question.speakers or question.looks_back or (question.is_personal and question.period):
        return bool(passing)
    # To the multilingual model, any two short texts in the first person are somewhat alike.
    needs_words = question.asks_advice and question.wording.language != "en"
    for hit in passing:
        if needs_words and not hit.matched:
            continue
        share = pool.share_of(hit.matched or ())
        strength = (_MEANING_OF_WORDS * share if hit.similarity is None else hit.similarity) + share / 2
        if question.is_personal and strength >= tuning.similar_message + _PERSONAL_MARGIN:
            return True
        is_strong = share >= _LEAST_GENERAL_SHARE and strength >= tuning.similar_message_general + _GENERAL_MARGIN
        if is_strong and not _is_earlier_exchange(hit):
            return True
    return False


def _is_earlier_exchange(hit: Hit) -> bool:
    """Return whether a hit may only be the same question asked before, or an answer to one like it."""
    return hit.kind == "message" and (hit.origin == "bethink" or hit.terms <= len(hit.matched or ()))


def is_firm(hit: Hit, pool: Candidates, tuning: MemoryTuning) -> bool:
    """Return whether a hit that passed the gate did so on more than a clue."""
    is_near = hit.similarity is not None and hit.similarity >= tuning.similar_message
    question = pool.question
    is_in_period = question.period is not None and question.period.start <= hit.at < question.period.end
    is_singled_out = question.is_broad or is_in_period or hit.author in question.speakers
    return is_near or is_singled_out or pool.share_of(hit.matched or ()) >= _RELEVANT_SHARE


def has_clue(hit: Hit, tuning: MemoryTuning) -> bool:
    """Return whether a hit has anything in common with the question."""
    return bool(hit.matched) or (hit.similarity or 0) >= tuning.similar_with_clue


def widened(pool: Candidates, passes: Sequence[bool], tuning: MemoryTuning) -> list[bool]:
    """Let more scored messages pass, for a question that is known to be about something remembered.

    Not all do, even where there is room: a reply is erased with whatever it was shown.
    """
    scores = sorted((hit.score for hit in pool.hits if hit.kind == "message"), reverse=True)
    least = scores[len(scores) // _WIDENED_ONE_IN] if scores else 0

    def may_help(hit: Hit) -> bool:
        return hit.kind == "message" and hit.score > least and (hit.similarity is None or has_clue(hit, tuning))

    return [passed or may_help(hit) for hit, passed in zip(pool.hits, passes, strict=True)]


def _answers(hit: Hit, before: Hit) -> bool:
    """Return whether a hit is a person's message that directly follows a question."""
    is_question = before.kind == "message" and ends_as_question(before.text)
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
        share = pool.share_of(matched)
        return share >= _RELEVANT_SHARE and (hit.similarity is None or hit.similarity >= tuning.similar_document)
    if matched and pool.share_of(matched) >= _RELEVANT_SHARE:
        return True
    if not is_personal:
        return False
    is_clue = bool(matched) and (bool(question.wording.language) or pool.share_of(matched) >= _LEAST_CLUE)
    if (matched and eager) or (is_clue and (hit.similarity is None or hit.similarity >= tuning.similar_with_clue)):
        return True
    if question.is_broad and hit.kind in ("fact", "trait", "note"):
        return True
    # "What did I say yesterday?" has nothing to match but its date.
    period = question.period
    if period is None or not period.start <= hit.at < period.end:
        return False
    other_terms = [term for term in pool.rarity if term[:-1] not in period.words]
    return eager or len(other_terms) <= 1
