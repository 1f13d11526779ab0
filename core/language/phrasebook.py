"""Finds the words of each language: `WORDS` in the file of one name, in every folder that has it."""

from collections.abc import Mapping
from functools import cache
from importlib import import_module
from importlib.resources import files
from typing import Any, ClassVar, Self

from core.base.i18n import ENGLISH, current_locale
from core.language.detection import guess_language

_LIKELY = 0.6


class Words:
    """What one language says on one subject. Its fields are regular expressions, unless they say otherwise."""

    file: ClassVar[str]

    @classmethod
    def by_language(cls) -> Mapping[str, Self]:
        """Return the words of every language that has them, English first."""
        return _load(cls.file)

    @classmethod
    def all(cls) -> list[Self]:
        return list(cls.by_language().values())

    @classmethod
    def for_text(cls, text: str) -> list[Self]:
        """Return those of English, the chat's language and the text's. A short word may mean anything in the rest."""
        guess = guess_language(text)
        wanted = (ENGLISH, current_locale().language, guess.language if guess else ENGLISH)
        return [words for language, words in cls.by_language().items() if language in wanted]

    @classmethod
    def can_read(cls, text: str) -> bool:
        return likely_language(text) in cls.by_language()


def likely_language(text: str) -> str:
    """Return the language of a text, or the chat's if there is too little to go by."""
    guess = guess_language(text)
    is_likely = guess is not None and guess.words > 1 and guess.confidence >= _LIKELY
    has_other_letters = any(letter.isalpha() and not letter.isascii() for letter in text[:200])
    return guess.language if guess and (is_likely or has_other_letters) else current_locale().language


@cache
def _load(file: str) -> Mapping[str, Any]:
    folders = [each for each in files("core.language").iterdir() if len(each.name) <= len("yue") and each.is_dir()]
    languages = sorted(each.name for each in folders if (each / f"{file}.py").is_file())
    languages.sort(key=lambda language: language != ENGLISH)
    return {language: import_module(f"core.language.{language}.{file}").WORDS for language in languages}
