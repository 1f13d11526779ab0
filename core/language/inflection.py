"""The regular other forms of a text's words, such as a plural's singular."""

import re

from core.base.text import fold
from core.language.detection import guess_language

_WORD = re.compile(r"(?<![\w-])[^\W\d_]+(?![\w-])")
_SHORTEST_STEM = 3
# The endings of a group can replace one another. They are written as `fold` leaves them.
_PLURALS = (("", "s"), ("y", "ies"), *((end, f"{end}es") for end in ("s", "x", "h", "o")))
_ENDINGS: dict[str, tuple[tuple[str, ...], ...]] = {
    "de": (("", "e", "n", "en", "er", "es", "em"),),
    "es": (("", "es"), ("o", "a", "os", "as"), ("z", "ces")),
    "fr": (("", "e", "s", "es", "x"), ("al", "aux")),
    "pt": (("", "es"), ("o", "a", "os", "as"), ("ao", "oes"), ("l", "is"), ("m", "ns")),
    "ru": (
        ("", "а", "я", "у", "ю", "е", "ы", "и", "о", "ь", "ов", "еи", "ом", "ои", "ах", "ях", "ами"),
        ("ыи", "ии", "ая", "ое", "ее", "ые", "ие", "ых", "их", "ого", "ую"),
    ),
}


def forms_in(text: str) -> set[str]:
    """Return its words, folded, with each ending that their language gives them. Not all of these are real words."""
    guess = guess_language(text)
    groups = [*_PLURALS, *_ENDINGS.get(guess.language if guess else "", ())]
    forms: set[str] = set()
    for word in set(_WORD.findall(fold(text))):
        for endings in groups:
            stems = (word.removesuffix(ending) for ending in endings if word.endswith(ending))
            forms |= {stem + ending for stem in stems if len(stem) >= _SHORTEST_STEM for ending in endings}
    return forms
