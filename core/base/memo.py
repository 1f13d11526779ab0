"""Remembers what was worked out from a text, since each turn's prompt repeats most of the last one's."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar

Result = TypeVar("Result")

_MOST = 50_000


def by_hash(function: Callable[[str], Result]) -> Callable[[str], Result]:
    """Cache a function of one text. Unlike `lru_cache`, it keeps no text alive, however long or private."""
    results: dict[int, Result] = {}

    @wraps(function)
    def cached(text: str) -> Result:
        key = hash(text)
        try:
            return results[key]
        except KeyError:
            if len(results) >= _MOST:
                results.clear()
            result = results[key] = function(text)
            return result

    return cached
