"""Tells whether a text is beyond the English model.

A language detector is often wrong about a few words, so the English model's vocabulary gives a second opinion.
"""

import re
from collections.abc import Callable
from typing import Literal

from core.language.detection import guess_language, prose_of

Foreignness = Literal["no", "maybe", "surely"]

_LATIN_WORD = re.compile(r"[a-zß-öø-ɏḀ-ỿ]{2,}")
_OTHER_LETTER = re.compile(r"[^\W\d_\x00-˿Ḁ-ỿ]")
_IDEOGRAPH = re.compile(r"[\u3040-\u30ff\u4e00-\u9fff\uac00-\ud7a3]")
_LETTERS_IN_IDEOGRAPH = 3
_LEAST_OTHER_SCRIPT = 0.25  # the share of the letters
_LEAST_UNKNOWN = 0.2  # the share of the words
_MOSTLY_UNKNOWN = 0.4
_CONFIDENT = 0.6


def foreignness(text: str, is_english_word: Callable[[str], bool]) -> Foreignness:
    """Return how sure it is that a text is not English. A name, a typo or "merci beaucoup" is never sure."""
    prose = prose_of(text)
    words = _LATIN_WORD.findall(prose)
    other_letters = len(_OTHER_LETTER.findall(prose)) + (_LETTERS_IN_IDEOGRAPH - 1) * len(_IDEOGRAPH.findall(prose))
    if other_letters > _LEAST_OTHER_SCRIPT * (other_letters + sum(map(len, words))):
        return "surely" if other_letters >= _LETTERS_IN_IDEOGRAPH else "maybe"
    unknown = sum(not is_english_word(word) for word in words)
    guess = guess_language(text)
    if guess is None:
        return "no"
    if guess.language == "en":
        return "maybe" if guess.confidence < _CONFIDENT and unknown >= _MOSTLY_UNKNOWN * len(words) else "no"
    has_unknown = unknown >= _LEAST_UNKNOWN * len(words)
    if guess.is_sure and has_unknown and unknown > 1:
        return "surely"
    return "maybe" if has_unknown or guess.confidence >= _CONFIDENT else "no"
