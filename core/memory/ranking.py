"""Scores candidates: a weighted sum of features, the same for the same pool. benchmarks/recall_fit.py fits it."""

import json
import re
import string
from collections.abc import Mapping
from datetime import timedelta
from functools import cache
from importlib.resources import files
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from core.base.ids import AccountId
from core.base.text import ends_as_question
from core.config.tuning import MemoryTuning
from core.language.recall.choice import ENGLISH
from core.language.recall.wording import Wording
from core.memory.candidates import REACH, TOLD_WITHIN, Candidates
from core.memory.hits import Hit

Column = NDArray[np.float64]

# BM25's constants
_K1 = 1.2
_B = 0.4
_TYPICAL_TERMS = 12
_LEAST_SPREAD = 0.05  # A few near-equal cosines must not be stretched into large differences.
_PUNCTUATION = bytes.maketrans(string.punctuation.encode(), b" " * len(string.punctuation))
_FIRST_PERSON = frozenset(b"i my we our".split())
_TIME_WORDS = frozenset(ENGLISH.time_words.encode().split(b"|"))
_NAME = re.compile(r' ["A-Z](?<=[a-z] .)[A-Za-z]')  # A capital or a quotation within a sentence.

_SESSION_GAP = timedelta(hours=3)  # A longer pause ends a session, which the stored weights call a sitting.
_OWN_WORDS_WEIGHT = 0.3  # what Bethink's own messages score, beside a person's
_PASSAGES_PENALTY = 0.5


@cache
def load_weights(path: str) -> dict[str, dict[str, float]]:
    """Load the two sets of weights: "meaning", and "words" for a pool with no vectors."""
    source = Path(path) if path else files("configs") / "recall.json"
    return dict(json.loads(source.read_text(encoding="utf-8")))


def scores(pool: Candidates, tuning: MemoryTuning, asker_id: AccountId | None) -> Column:
    """Return a score for each hit; the best has 1."""
    has_meaning = any(hit.similarity is not None for hit in pool.hits)
    weights = load_weights(tuning.weights)["meaning" if has_meaning else "words"]
    return _weighed(features(pool, asker_id), weights, pool)


def _weighed(columns: Mapping[str, Column], weights: Mapping[str, float], pool: Candidates) -> Column:
    total = np.sum([weight * columns[name] for name, weight in weights.items()], axis=0)
    # What Bethink said is weaker evidence than what it was told.
    total += np.log([_OWN_WORDS_WEIGHT if (hit.kind, hit.origin) == ("message", "bethink") else 1 for hit in pool.hits])
    # The more passages a message has, the likelier that one matches by chance.
    total -= _PASSAGES_PENALTY * np.log([hit.passage_count for hit in pool.hits])
    return np.asarray(np.exp(total - total.max()))


def features(pool: Candidates, asker_id: AccountId | None = None) -> dict[str, Column]:
    """Return a column for each feature, with a row for each hit.

    A memory stands alone, so it is its own neighbour and session, and has the priors of a plain statement.
    """
    hits = pool.hits
    question = pool.question
    is_memory = np.array([hit.kind != "message" for hit in hits])
    has_term = np.array([[term in (hit.matched or ()) for term in pool.rarity] for hit in hits], dtype=float)
    share = np.array(list(pool.rarity.values())) / (sum(pool.rarity.values()) or 1)
    terms = np.array([hit.terms for hit in hits], dtype=float)
    words = _relative_to_best(has_term @ share / (1 + _K1 * (1 - _B + _B * terms / _TYPICAL_TERMS)))
    meaning = _standardised(pool, words)
    at = np.array([hit.at.timestamp() for hit in hits])
    session = _sessions(pool, at)
    texts = [hit.text for hit in hits]
    asks = np.array([ends_as_question(text) for text in texts]) & ~is_memory
    is_first_person, has_time = _first_person_and_time(texts, question.wording)

    # One row past the end stands for a neighbour that is not in the pool.
    places = (session << 32) + [hit.seq for hit in hits]
    near = {step: _rows_of(np.where(is_memory, places, places + step), places) for step in range(-REACH, REACH + 1)}
    near_words = np.append(words, 0)
    near_meaning = np.append(np.maximum(meaning, 0), 0)
    after_question = np.append([("?" in text or "？" in text) for text in texts] & ~is_memory, False)[near[-1]]
    in_window = np.vstack([has_term, np.zeros(len(share))])[list(near.values())].max(axis=0)
    starts = np.flatnonzero(np.diff(session, prepend=-1))

    def best_of_session(column: Column) -> Column:
        return np.asarray(np.maximum.reduceat(column, starts)[session])

    def is_by_asker(hit: Hit) -> bool:
        return hit.origin == "member" if asker_id is None else hit.author_id == asker_id

    by_speaker = [
        hit.author in question.speakers
        or (question.is_first_person and is_by_asker(hit))
        or (hit.kind != "message" and any(name.split()[0] in hit.text for name in question.speakers))
        for hit in hits
    ]
    start, end = (question.period.start.timestamp(), question.period.end.timestamp()) if question.period else (0, 0)
    columns = {
        "words": words,
        "meaning": meaning,
        "words_before": near_words[near[-1]],
        "words_after": near_words[near[1]],
        "words_two_away": np.maximum(near_words[near[-2]], near_words[near[2]]),
        "meaning_before": near_meaning[near[-1]],
        "meaning_after": near_meaning[near[1]],
        "meaning_two_away": np.maximum(near_meaning[near[-2]], near_meaning[near[2]]),
        "words_of_question_before": np.where(after_question, near_words[near[-1]], 0),
        "meaning_of_question_before": np.where(after_question, near_meaning[near[-1]], 0),
        "words_of_window": _relative_to_best(in_window @ share),
        "words_of_sitting": _relative_to_best(best_of_session(has_term) @ share),
        "meaning_of_sitting": best_of_session(meaning),
        "speaker": np.array(by_speaker),
        "in_period": (at >= start) & (at < end),
        "told_of_period": (at >= start) & (at < end + TOLD_WITHIN.total_seconds()) & bool(question.period),
        "length": np.log1p(np.where(is_memory, 2 * _TYPICAL_TERMS, np.minimum(terms, 3 * _TYPICAL_TERMS))),
        "first_person": is_first_person | is_memory,
        "names": np.array([bool(_NAME.search(text)) for text in texts]),
        "time_words": has_time,
        "time_words_if_asked": has_time & question.asks_when,
        "is_question": asks,
    }
    return {name: np.asarray(column, dtype=float) for name, column in columns.items()}


def _first_person_and_time(texts: list[str], wording: Wording) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """Return whether each text is in the first person, and whether it has a time, by the question's language."""
    if wording is not ENGLISH:
        return (
            np.array([wording.has(wording.first_person, text) for text in texts]),
            np.array([wording.has(wording.time_words, text) for text in texts]),
        )
    spoken = [text.encode("ascii", "replace").lower().translate(_PUNCTUATION).split() for text in texts]  # Quicker.
    return (
        np.array([not _FIRST_PERSON.isdisjoint(each) for each in spoken]),
        np.array([not _TIME_WORDS.isdisjoint(each) for each in spoken]),
    )


def _rows_of(wanted: NDArray[np.int64], places: NDArray[np.int64]) -> NDArray[np.intp]:
    """Return the row of each wanted place in `places`, which ascends. One that it lacks gets the row past its end."""
    rows = np.searchsorted(places, wanted)
    return np.where(places.take(rows, mode="clip") == wanted, rows, len(places))


def _relative_to_best(column: Column) -> Column:
    return np.asarray(column / (column.max() or 1))


def _standardised(pool: Candidates, words: Column) -> Column:
    """Return the cosines as z-scores, so that the weights suit any model's range.

    Words stand in for a vector still to come.
    """
    cosines = np.array([hit.similarity for hit in pool.hits], dtype=float)
    is_known = ~np.isnan(cosines)
    if not is_known.any():
        return np.zeros(len(cosines))
    known = cosines[is_known]
    standard = (cosines - known.mean()) / max(known.std(), _LEAST_SPREAD)
    filled: Column = np.where(is_known, standard, words * standard[is_known].max())
    return filled


def _sessions(pool: Candidates, at: Column) -> NDArray[np.int64]:
    """Return each hit's session, by number: a stretch of one conversation that has no long pause."""
    places = np.array([hit.conversation_id or -1 - row for row, hit in enumerate(pool.hits)])
    begins = (np.diff(places) != 0) | (np.abs(np.diff(at)) > _SESSION_GAP.total_seconds())
    return np.append(0, np.cumsum(begins))
