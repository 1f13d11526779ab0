"""Cuts English into words, spelt the way the grammar knows them: "Tmrw, twenty-first" is "tomorrow , 21th"."""

import re
from functools import lru_cache

from core.language.en import time_words
from core.language.time.tokens import Token, Tokeniser, is_near

_ORDINAL = re.compile("([0-9]{1,2})(?:st|nd|rd|th)")
_WEEKDAYS = frozenset(time_words.WEEKDAYS)


@lru_cache(maxsize=4096)
def _spelling(word: str) -> str:
    if ordinal := _ORDINAL.fullmatch(word):
        return f"{int(ordinal[1])}th"
    word = word.removesuffix("'s")
    if word in time_words.NUMBERS:
        return str(time_words.NUMBERS[word])
    if word in time_words.ORDINALS and word != "second":  # That one may be a unit, which only the grammar can tell.
        return f"{time_words.ORDINALS[word]}th"
    if len(word) > 4 and word not in time_words.SPELLINGS and word not in time_words.NOT_TYPOS:
        word = next((known for known in time_words.OFTEN_MISTYPED if is_near(word, known)), word)
    return time_words.SPELLINGS.get(word, word)


_words = Tokeniser(_spelling, r"[0-9]{1,2}\ ?(?:st|nd|rd|th)\b | 2(?:m[or]|day\b|ni)[a-z]*")


def tokenise(text: str) -> list[Token]:
    tokens: list[Token] = []
    for token in _words(text):
        if tokens and text[tokens[-1].end : token.start] == "-" and {tokens[-1].word, token.word} <= _WEEKDAYS:
            tokens.append(Token("-", token.start - 1, token.start))  # Elsewhere a hyphen only joins: "twenty-one".
        word = _joined(tokens, token, text) if tokens else None
        if word:
            tokens[-1] = Token(word, tokens[-1].start, token.end)
        else:
            tokens.append(token)
    return tokens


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
