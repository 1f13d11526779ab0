"""Which language a person is writing in, as far as one message shows. In doubt, it shows nothing."""

import re
from collections.abc import Callable

from core.base.i18n import LANGUAGES
from core.language import cues, patterns
from core.language.detection import guess_language
from core.language.social import Social

_QUOTED = re.compile(r'"[^"]*"|“[^”]*”|„[^“”]*[“”]|«[^»]*»|「[^」]*」|^>.*', re.MULTILINE)
_PASTED = re.compile(r"(?::\s|：|\n).*", re.DOTALL)
_ACRONYM = re.compile(r"\b[A-Z]{2,5}\b")  # In lower case, IST is a German word.
_LONGEST_READ = 300


def language_written(text: str, so_far: Callable[[], str | None]) -> str | None:
    """Return the language of a message's own words. `so_far` gives the chat's, if anything has said what it is."""
    words = _PASTED.sub("", _QUOTED.sub(" ", text[:_LONGEST_READ]).strip())
    if greeted_in := _language_of_greeting(words):
        return None if so_far() else greeted_in
    guess = guess_language(words if words.isupper() else _ACRONYM.sub(" ", words))
    if guess is None:
        return None
    if asked_in := cues.languages_of_opening(words):  # What follows "remind me to" may be in any language.
        return guess.language if guess.language in asked_in and guess.words > 1 else None
    if not guess.is_sure or (guess.runner_up and guess.runner_up == so_far()):
        return None
    return guess.language


def _language_of_greeting(text: str) -> str | None:
    phrase = patterns.plain(text).strip(" .,!¡")
    found = [code for code, words in Social.by_language().items() if patterns.fullmatch(words.greeting, phrase)]
    spoken = [code for code in found if code in LANGUAGES]
    return spoken[0] if len(spoken) == 1 else None
