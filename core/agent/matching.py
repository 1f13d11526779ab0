"""Which tools a text is about."""

import re
import threading
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache

import numpy as np
from cachetools import LRUCache, cached
from numpy.typing import NDArray

from core.language import patterns, tool_phrases
from core.llm.embedder import Embedder, Vector

# How plainly a tool was asked for.
_NAMED = 3
_TRIGGERED = 2
_SIMILAR = 1

_NEAR_BEST = 0.12  # Tools within this cosine of the nearest count as equally near, and their records decide.
_LONGEST_TEXT = 2000


def _words(text: str) -> str:
    spaced = re.sub(patterns.UNSPACED, r" \g<0> ", patterns.plain(text[:_LONGEST_TEXT].casefold()))
    return " " + " ".join(re.findall(r"[^\W_]+", spaced)) + " "


def by_words(text: str, triggers: Mapping[str, Sequence[str]], by_name: Collection[str]) -> dict[str, int]:
    """Score the tools whose trigger phrase is in the text, and those of `by_name` that it names."""
    text_words = _words(text)
    found = {
        name: _TRIGGERED for name, phrases in triggers.items() if any(_is_in(each, text_words) for each in phrases)
    }
    return found | {name: _NAMED for name in by_name if _is_in(name, text_words)}


def by_phrases(text: str, names: Collection[str]) -> dict[str, int]:
    """Score those of the named tools that the text asks for in another language than English."""
    return {name: _TRIGGERED for name in sorted(tool_phrases.tools_in(text)) if name in names}


_words_of_phrase = lru_cache(maxsize=4096)(_words)


def _is_in(phrase: str, text_words: str) -> bool:
    words = _words_of_phrase(phrase)
    return words in text_words and not words.isspace()


def by_meaning(
    vector: Vector | None, profiles: Mapping[str, Sequence[str]], embedder: Embedder, least: float
) -> dict[str, int]:
    """Score the tools that have a text nearest to the vector, with a cosine of at least `least`."""
    if vector is None:
        return {}
    try:
        cosines = {name: float((_embedded(embedder, tuple(texts)) @ vector).max()) for name, texts in profiles.items()}
    except _NoVectors:
        return {}
    least = max([least, *(cosine - _NEAR_BEST for cosine in cosines.values())])
    return {name: _SIMILAR for name, cosine in cosines.items() if cosine >= least}


def by_overlap(text: str, profiles: Mapping[str, Sequence[str]]) -> dict[str, int]:
    """Score the tools that share the most longer words with the text. It is for when there is no embedder."""

    def stems(text: str) -> set[str]:
        return {word[:5] for word in _words(text).split() if len(word) > 3}

    shared = {name: len(stems(text) & stems(" ".join(texts))) for name, texts in profiles.items()}
    return {name: _SIMILAR for name, count in shared.items() if count and count == max(shared.values())}


class _NoVectors(Exception):
    """The embedder gave no vectors. It is raised so that the lack is not cached."""


@cached(LRUCache(1024), key=lambda embedder, texts: (embedder.name, texts), lock=threading.Lock())
def _embedded(embedder: Embedder, texts: tuple[str, ...]) -> NDArray[np.float32]:
    if not (vectors := embedder.embed(texts)):
        raise _NoVectors
    return np.stack(vectors)
