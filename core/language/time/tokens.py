"""Cuts text into words. A language says how each is spelt for its patterns."""

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

OPAQUE = "…"
"""Stands for a link, a price or a quotation, where nothing is a time."""

_OPAQUE = r"""
    (?<!\S) (?: \S*://\S+ | www\.\S+ | \S+@\w+\.\S+ | [$£€\#]\S+ | \S+\.(?:com|org|net|io|pdf|txt)\b\S* )
    | "[^"]*" | “[^”]*” | „[^“”]*[“”] | «[^»]*» | `[^`]*`
"""
_ZONE = r"""
    (?:utc|gmt)\ ?[+-]\ ?[0-9]{1,2}(?::?[0-9]{2})?\b
    | (?:africa|america|asia|atlantic|australia|europe|indian|pacific|us)(?:/[a-z_-]+)+
"""
_PLAIN = r"[0-9]+ (?:[:./-][0-9]+)* | [^\W\d_]+ (?:['’][^\W\d_]+)? | (?<=\s)-(?=\s) | [^\s.'’/-]"
_LONGEST_WORD = 40


class Token(NamedTuple):
    word: str
    start: int
    end: int


class Tokeniser:
    """Finds words, numbers and signs, and gives each to `spell` in lower case.

    `own` is a verbose pattern for what else is one word in the language, such as "3rd".
    """

    def __init__(self, spell: Callable[[str], str], own: str) -> None:
        self._spell = spell
        self._pattern = re.compile(f"(?P<opaque>{_OPAQUE}) | {_ZONE} | {own} | {_PLAIN}", re.IGNORECASE | re.VERBOSE)

    def __call__(self, text: str) -> Iterator[Token]:
        for found in self._pattern.finditer(text):
            is_opaque = found["opaque"] or len(found[0]) > _LONGEST_WORD
            word = OPAQUE if is_opaque else self._spell(found[0].lower().replace("’", "'").replace(" ", ""))
            yield Token(word, found.start(), found.end())


def is_near(word: str, known: str) -> bool:
    """Return whether a word is at most one typo from a known one, and not in the first letter."""
    if word[:1] != known[:1] or abs(len(word) - len(known)) > 1:
        return False
    while word and word[:1] == known[:1]:
        word = word[1:]
        known = known[1:]
    has_extra_letter = word[1:] == known
    has_wrong_letter = word[1:] == known[1:]
    lacks_letter = word == known[1:]
    has_swapped_letters = word == known[1::-1] + known[2:]
    return has_extra_letter or has_wrong_letter or lacks_letter or has_swapped_letters
