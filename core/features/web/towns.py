"""The part of a place that goes to the weather service, and whether a person has written it."""

import re
import unicodedata

from core.language import patterns

_COMMA = re.compile("[,，、،]")
_LATIN_ACCENTS = re.compile("(?<=[a-z])[\u0300-\u036f]+")
_GAP = re.compile(r"\. ?|[ '’-]")
_LAST_VOWEL = re.compile("(?:[иыо]й|ая|[aeiouyаеиоыьяαη])$")
_SHORTEST_STEM = 3


def split(place: str) -> tuple[str, str]:
    """Return the town, and the region or country that follows its comma."""
    town, *regions = _COMMA.split(place)
    return town.strip(), ",".join(regions)


def as_sent(town: str) -> str:
    """Return it without the capitals, accents and spacing that a search ignores, and that could spell something."""
    bare = _LATIN_ACCENTS.sub("", unicodedata.normalize("NFKD", town).lower())
    return " ".join(unicodedata.normalize("NFC", bare).split())


def is_written_in(text: str, town: str) -> bool:
    """Return whether the text has all that would be sent, in that order. A word may have a case ending there."""
    name, written = as_sent(town), as_sent(text)
    words = _GAP.split(name.removesuffix("."))
    if not all(words):
        return False
    if patterns.is_unspaced(name):
        return name in written
    phrase = "[ .'’-]+".join(map(_with_any_ending, words))
    return bool(re.search(rf"(?<!\w){phrase}(?!\w)", written))


def _with_any_ending(word: str) -> str:
    stem = _LAST_VOWEL.sub("", word)
    return rf"{stem}[^\W\d]{{0,3}}" if stem.isalpha() and len(stem) >= _SHORTEST_STEM else re.escape(word)
