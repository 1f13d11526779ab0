"""Chooses whose words to read a text by."""

import re
from functools import cache

from babel import Locale, localedata

from core.base.text import fold
from core.language.detection import guess_language, prose_of
from core.language.recall.wording import PeriodWords, Wording

WORDINGS = Wording.by_language()
ENGLISH = WORDINGS["en"]

_WORD = re.compile(r"[^\W\d_]+")
_CYRILLIC = re.compile("[а-я]")
_HAN = re.compile(r"[\u4e00-\u9fff]")
_LIKELY = 0.5  # the detector's confidence
_GUESS_WEIGHT = 1.5  # function words that a certain guess is worth
_SHORT = 4  # words
_ENGLISH_SHARE = 0.3  # of function words, at which a text is English whatever the detector says


def wording_of(text: str) -> Wording:
    """Return the words of a text's language.

    The detector is often wrong about a short text, so function words count too. With no sign at all, it is English.
    """
    guess = guess_language(text)
    if guess is None:
        return ENGLISH
    words = _WORD.findall(fold(prose_of(text)))
    counts = _function_words_in(words)
    commonest = max(counts, key=counts.__getitem__)
    guessed = WORDINGS.get(guess.language) or _neutral(guess.language)
    if guessed is ENGLISH and counts[commonest] > max(counts[ENGLISH], 1):
        return commonest
    if (
        commonest is ENGLISH
        and counts[ENGLISH] > _ENGLISH_SHARE * len(words)
        and (text.isascii() or counts[ENGLISH] > 1)
    ):
        return ENGLISH
    if guess.is_sure:
        return guessed
    if _HAN.search("".join(words)) and guess.language != "ja":
        return WORDINGS["zh"]
    if _CYRILLIC.search("".join(words)):
        return WORDINGS["ru"]
    is_likely = guess.confidence >= _LIKELY and (guess.words > 1 or not text.isascii())
    if not counts[commonest]:
        return guessed if is_likely else ENGLISH
    is_believed = is_likely or guess.language in WORDINGS
    support = counts.get(guessed, 0) + _GUESS_WEIGHT * guess.confidence
    return guessed if is_believed and support > counts[commonest] else commonest


def wordings_of(text: str) -> tuple[Wording, ...]:
    """Return those of the text's language, and English's too unless the text is surely not English."""
    wording = wording_of(text)
    guess = guess_language(text)
    if wording is ENGLISH or guess is None:
        return (ENGLISH,)
    is_sure = guess.is_sure and guess.language != "en" and guess.words > _SHORT
    return (wording,) if is_sure else (wording, ENGLISH)


def _function_words_in(words: list[str]) -> dict[Wording, int]:
    return {each: sum(word in each.telltales for word in words) for each in WORDINGS.values()}


def everyday_words(texts: list[str]) -> str:
    """Return the words that say nothing of where a text came from, in English and in these texts' languages."""
    others = {wording_of(text) for text in texts} - {ENGLISH}
    return " ".join([ENGLISH.everyday_words, *(f"{each.function_words} {each.everyday_words}" for each in others)])


@cache
def _neutral(language: str) -> Wording:
    """Return what serves a language that has no folder: its dates, by the months' names that Babel has."""
    if not localedata.exists(language):
        return Wording("")
    names = Locale(language).months
    forms = [names[context]["wide"] for context in ("format", "stand-alone")]
    months = ["|".join(re.escape(form[month].lower()) for form in forms) for month in range(1, 13)]
    dates = (r"<day>\.? <month>(?:,? <year>)?", "<month> <year>")
    return Wording("", periods=PeriodWords(months=months, dates=dates))
