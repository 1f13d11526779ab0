"""Cuts Spanish into words, spelt the way the grammar knows them: "Mañana, treinta y uno" is "manana , 31"."""

import re

from core.base.text import fold
from core.language.es import time_words
from core.language.time.tokens import Token, Tokeniser

_TENS_AND_ONES = r"(?:treinta|cuarenta|cincuenta)\ y\ (?:uno|dos|tres|cuatro|cinco|seis|siete|ocho|nueve)\b"
_HALF_OF_DAY = re.compile(r"([ap])\.m")


def _spelling(word: str) -> str:
    word = _HALF_OF_DAY.sub(r"\1m", fold(word))
    tens, _, ones = word.partition("y")
    if tens in time_words.NUMBERS and ones in time_words.NUMBERS:
        return str(time_words.NUMBERS[tens] + time_words.NUMBERS[ones])
    return time_words.SPELLINGS.get(word, word)


_words = Tokeniser(_spelling, rf"{_TENS_AND_ONES} | [ap]\.\ ?m\b")


def tokenise(text: str) -> list[Token]:
    return list(_words(text))
