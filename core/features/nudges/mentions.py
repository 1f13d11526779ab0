"""Whether later words are about a follow-up's subject, and what they say of it. Pure."""

import re

from core.features.nudges.patterns import AMBIGUOUS_EVENTS, MOVED, PLAIN_EVENTS
from core.memory.knowledge import words_of

CALLED_OFF = re.compile(
    r"cancel|called (it )?off|call it off|postpon|not happening|no longer|never ?mind|fell through|(\bis|'s) off\b"
    r"|not going\b(?! (to|well))",
    re.IGNORECASE,
)
_POINTING_BACK = re.compile(r"^\W*(cancelled|canceled)\b|\b(it|that|they|never ?mind)\b", re.IGNORECASE)
_CHANGED = re.compile(rf"\b({MOVED}|now|actually|instead|changed|i meant)\b", re.IGNORECASE)
_ANOTHER = r"\b(an?|another|other|second|next|return|\d|two|three)"
_LIGHT = re.compile(
    r"an?|the|my|our|your|to|of|in|on|at|for|with|and|s|new|big|first|last|day|going|seeing|birthday|b|bday"
)
_VERDICT = r"(?:\w+ )?(?:well|great|good|fine|ok(?:ay)?|alright|amazing|bad(?:ly)?|awful|terribl[ey]|disaster|wrong)\b"
_OUTCOME = rf"(?:went|was) (?:an? )?{_VERDICT}|(?:is|'s) (?:over|done)\b"
_TELLING_OUTCOME = re.compile(
    rf"{_OUTCOME}|\b(passed|failed|nailed|aced|smashed|just (had|finished|got (out|back)))\b", re.IGNORECASE
)
_HOW_IT_WENT = re.compile(rf"^\W*((\w+\W+)?it )?went {_VERDICT}|\b(nailed|aced|smashed) it\b", re.IGNORECASE)
_OTHER_TIME = re.compile(r"\b(last (time|year|one)|if|hope|ago)\b", re.IGNORECASE)
_SHORTEST_STEM = 5  # letters
_LONGEST_ENDING = 2


def distinctive_words(subject: str) -> set[str]:
    """Return the words that set it apart from others of its kind."""
    return {word for word in words_of(subject) if not _LIGHT.fullmatch(word)}


def is_about(subject: str, text: str, shared: float) -> bool:
    """Return whether the text is about the subject. `shared` is the share of the subject's stems that the text has.

    One common word is not enough: "a unit test" is not the driving test, though "the test" is.
    """
    words = distinctive_words(subject)
    plain = {word for word in words if re.fullmatch(PLAIN_EVENTS, word)}
    if (shared == 1 and len(words_of(subject)) > 1) or plain & set(words_of(text)):
        return True
    named = "|".join(map(re.escape, words or words_of(subject)))
    return bool(named and re.search(rf"\b(my|our|the|that) ({named})\b", text, re.IGNORECASE))


def _is_in(word: str, text: str) -> bool:
    """Return whether the text has the word in any inflection or compound. The search index stems only English."""
    if len(word) < _SHORTEST_STEM:
        return word in words_of(text)
    return word[: max(len(word) - _LONGEST_ENDING, _SHORTEST_STEM)] in text.casefold()


def _unambiguous_words(subject: str) -> set[str]:
    return {word for word in distinctive_words(subject) if not re.fullmatch(AMBIGUOUS_EVENTS, word)}


def names(subject: str, text: str, shared: float) -> bool:
    """Return whether the text is about the subject, or has all of its words, in whichever language."""
    if is_about(subject, text, shared):
        return True
    has_all = shared == 1 or all(_is_in(word, text) for word in distinctive_words(subject))
    return has_all and bool(_unambiguous_words(subject))


def bears_on(subject: str, text: str, shared: float) -> bool:
    """Return whether the text may be about the subject. One long word of it is enough, as a model reads the rest."""
    long_words = (word for word in _unambiguous_words(subject) if len(word) >= _SHORTEST_STEM)
    return names(subject, text, shared) or any(_is_in(word, text) for word in long_words)


def tells_outcome(text: str) -> bool:
    """Return whether it says how something went, as "I passed" does."""
    return bool(_TELLING_OUTCOME.search(text.replace("’", "'"))) and not _OTHER_TIME.search(text)


def says_how_it_went(text: str) -> bool:
    """Return whether it says so of nothing but "it", which is then the event of the day."""
    return bool(_HOW_IT_WENT.search(text)) and not _OTHER_TIME.search(text)


def calls_off(text: str, *, names_it: bool, is_next: bool) -> bool:
    """Return whether it calls the event off.

    The message right after the telling need not name it, but "how do I cancel Netflix?" is about something else.
    """
    return bool(CALLED_OFF.search(text)) and (names_it or (is_next and points_back(text)))


def points_back(text: str) -> bool:
    return bool(_POINTING_BACK.search(text)) and not text.rstrip().endswith("?")


def is_alike(one: str, other: str) -> bool:
    """Return whether two subjects on one day are one thing under two names."""
    ones = distinctive_words(one)
    others = distinctive_words(other)
    return bool(ones & others) or ones == others


def moves(earlier: str, subject: str, said: str) -> bool:
    """Return whether telling of `subject` on another day gives `earlier` a new date. "A meeting" is a further one."""
    ones = distinctive_words(earlier)
    others = distinctive_words(subject)
    if ones == others and not re.search(rf"{_ANOTHER} {re.escape(subject)}", said, re.IGNORECASE):
        return True
    return bool(ones and others and (ones <= others or others <= ones) and _CHANGED.search(said))
