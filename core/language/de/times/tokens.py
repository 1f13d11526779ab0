"""Cuts German into words, spelt the way the grammar knows them: "naechsten Montagabend" is "nächste montag abend"."""

import re

from core.language.de import time_words
from core.language.time.pieces import one_of
from core.language.time.tokens import Token, Tokeniser

_COMPOUND = re.compile(
    rf"({one_of(time_words.WEEKDAYS)})(?=(?:morgen|vormittag|mittag|nachmittag|abend|nacht|früh)s?$)"
    r"|(viertel|dreiviertel)(?=stunde$)|(\w{3,6})(?=mal$)(?<=ein|wei|rei|ier|ünf)"
)


def _spelling(word: str) -> str:
    return time_words.SPELLINGS.get(word, word)


# A day keeps its dot, which tells "3.4." from "3.40" and "am 3." from "um 3".
_words = Tokeniser(_spelling, r"[0-9]{1,2}\.(?:[0-9]{1,2}\.)?(?![0-9]) | [0-9]{1,3},[0-9]\b")


def tokenise(text: str) -> list[Token]:
    tokens = []
    for token in _words(text):
        if head := _COMPOUND.match(token.word):
            cut = token.start + head.end()
            tokens += [Token(_spelling(head[0]), token.start, cut), Token(token.word[head.end() :], cut, token.end)]
        else:
            tokens.append(token)
    return tokens
