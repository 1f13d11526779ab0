"""Whether later words are about a follow-up's subject, and what they say of it. Pure."""

import re
from collections.abc import Callable

from core.base.text import ends_as_question
from core.features.nudges.patterns import AMBIGUOUS_EVENTS, PLAIN_EVENTS
from core.language import patterns
from core.language.follow_ups import FollowUps
from core.memory.knowledge import words_of

_ANOTHER = r"\b(an?|another|other|second|next|return|\d|two|three)"
_SHORTEST_STEM = 5  # letters
_LONGEST_ENDING = 2


def _has(text: str, field: Callable[[FollowUps], str]) -> bool:
    return any(patterns.search(field(words), text) for words in FollowUps.all())


def is_long_event(subject: str) -> bool:
    return _has(subject, lambda words: words.long_events)


def is_grievous(text: str) -> bool:
    return _has(text, lambda words: words.grief)


def is_own_birthday(subject: str) -> bool:
    return any(patterns.fullmatch(words.own_birthday, subject) for words in FollowUps.all())


def is_called_off(text: str) -> bool:
    return _has(text, lambda words: words.called_off)


def distinctive_words(subject: str) -> set[str]:
    """Return the words that set it apart from others of its kind."""
    light = "|".join(words.light for words in FollowUps.all())
    return {word for word in words_of(subject) if not patterns.fullmatch(light, word)}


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
    """Return whether the text has the word in any inflection or compound."""
    if patterns.is_unspaced(word):
        return word in text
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
    return _has(text, lambda words: words.outcome) and not _has(text, lambda words: words.other_time)


def says_how_it_went(text: str) -> bool:
    """Return whether it says so of nothing but "it", which is then the event of the day."""
    return _has(text, lambda words: words.how_it_went) and not _has(text, lambda words: words.other_time)


def calls_off(text: str, *, names_it: bool, is_next: bool) -> bool:
    """Return whether it calls the event off.

    The message right after the telling need not name it, but "how do I cancel Netflix?" is about something else.
    """
    return is_called_off(text) and (names_it or (is_next and points_back(text)))


def points_back(text: str) -> bool:
    return _has(text, lambda words: words.pointing_back) and not ends_as_question(text)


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
    return bool(ones and others and (ones <= others or others <= ones) and _has(said, lambda words: words.changed))
