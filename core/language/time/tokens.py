"""Cuts text into words, spelt the way the grammar knows them: "Tmrw, twenty-first" is "tomorrow , 21th"."""

import re
from collections.abc import Iterator
from functools import lru_cache
from typing import NamedTuple

from core.language.en import time_words

_TOKEN = re.compile(
    r"""
      (?P<opaque> (?<!\S) (?: \S*://\S+ | www\.\S+ | \S+@\w+\.\S+ | [$£€\#]\S+ | \S+\.(?:com|org|net|io|pdf|txt)\b\S* )
                | "[^"]*" | “[^”]*” | `[^`]*` )
    | (?P<zone> (?:utc|gmt)\ ?[+-]\ ?[0-9]{1,2}(?::?[0-9]{2})?\b
              | (?:africa|america|asia|atlantic|australia|europe|indian|pacific|us)(?:/[a-z_-]+)+ )
    | (?P<ordinal> [0-9]{1,2} ) \ ?(?:st|nd|rd|th)\b
    | 2(?:m[or]|day\b|ni)[a-z]*
    | [0-9]+ (?:[:./-][0-9]+)*
    | [^\W\d_]+ (?:['’][^\W\d_]+)?
    | (?<=\s)-(?=\s) | [^\s.'’/-]
    """,
    re.IGNORECASE | re.VERBOSE,
)
_WEEKDAYS = frozenset(time_words.WEEKDAYS)
OPAQUE = "…"
"""Stands for a link, a price or a quotation, where nothing is a time."""


class Token(NamedTuple):
    word: str
    start: int
    end: int


def tokenise(text: str) -> list[Token]:
    tokens: list[Token] = []
    for token in _normalised_tokens(text):
        if tokens and text[tokens[-1].end : token.start] == "-" and {tokens[-1].word, token.word} <= _WEEKDAYS:
            tokens.append(Token("-", token.start - 1, token.start))  # Elsewhere a hyphen only joins: "twenty-one".
        word = _joined(tokens, token, text) if tokens else None
        if word:
            tokens[-1] = Token(word, tokens[-1].start, token.end)
        else:
            tokens.append(token)
    return tokens


def _normalised_tokens(text: str) -> Iterator[Token]:
    for found in _TOKEN.finditer(text):
        if found["opaque"] or len(found[0]) > 40:
            word = OPAQUE
        elif found["ordinal"]:
            word = f"{int(found['ordinal'])}th"
        else:
            word = _spelling(found[0].lower().replace("’", "'").replace(" ", ""))
        yield Token(word, found.start(), found.end())


@lru_cache(maxsize=4096)
def _spelling(word: str) -> str:
    word = word.removesuffix("'s")
    if word in time_words.NUMBERS:
        return str(time_words.NUMBERS[word])
    if word in time_words.ORDINALS and word != "second":  # That one may be a unit, which only the grammar can tell.
        return f"{time_words.ORDINALS[word]}th"
    if len(word) > 4 and word not in time_words.SPELLINGS and word not in time_words.NOT_TYPOS:
        word = next((known for known in time_words.OFTEN_MISTYPED if is_near(word, known)), word)
    return time_words.SPELLINGS.get(word, word)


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


def _joined(tokens: list[Token], token: Token, text: str) -> str | None:
    """Return the one word that this token makes with the one before it, if any."""
    last = tokens[-1]
    if word := time_words.JOINED.get((last.word, token.word)):
        return word
    said = text[token.start : token.end].lower()
    value = time_words.NUMBERS.get(said) or time_words.ORDINALS.get(said)
    if last.word in ("oh", "o", "0") and said in time_words.NUMBERS and value and value < 10:
        return f"0{value}"
    if not (last.word.isascii() and last.word.isdigit() and text[last.start].isalpha()):
        return None
    so_far = int(last.word)
    if said in ("hundred", "thousand") and so_far < 100:
        return str(so_far * (100 if said == "hundred" else 1000))
    if said == "and" and so_far >= 100 and so_far % 100 == 0:
        return last.word
    if value and so_far >= 20 and so_far % (10 if value < 10 else 100) == 0:
        is_duration = said == "second" and len(tokens) > 1 and tokens[-2].word == "in"
        if is_duration:
            return None
        return f"{so_far + value}th" if said in time_words.ORDINALS else str(so_far + value)
    return None
