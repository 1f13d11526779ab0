"""Whether a person's own words ask for exactly one change to one thing.

A clause counts only if every word of it is accounted for, so anything that is not understood names nothing.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from core.language import patterns
from core.language.phrasebook import Words

Change = Literal["add", "tick", "untick", "remove", "clear", "move"]

_SENTENCE_END = re.compile(r"[.!?;](?:\s+|$)|[\n。！？；]")
_LONGEST = 400  # characters. A longer message may hold pasted text.
_MOST_CLAUSES = 12
_MOST_WORDS = 40
_SPACED_LETTER = rf"(?!{patterns.UNSPACED})\w"


@dataclass(frozen=True, kw_only=True)
class Changes(Words):
    file = "changes"

    add: str
    tick: str
    untick: str
    remove: str
    clear: str
    move: str
    filler: str
    """Words that change nothing about a request: articles, prepositions and courtesies."""
    list: str
    reminder: str
    event: str
    conjunction: str
    negation: str


@dataclass(frozen=True)
class Subject:
    """What is to be changed."""

    kind: Literal["list", "reminder", "event"]
    """The noun for it may be said too, and no other."""
    texts: Sequence[str]
    place: str = ""
    """Words that may be said too, such as the name of its list."""
    may_be_shortened: bool = False
    """One word of a text is enough. The caller must see to it that no other thing is named as well."""


def is_named(said: str, change: Change, subject: Subject) -> bool:
    return any(not _has_letters(_without(words.filler, rest)) for words, rest in _rests(said, change, subject))


def times_named(said: str, subject: Subject) -> Iterator[str]:
    """Yield what may be the new time, wherever the words ask to move the subject."""
    for words, rest in _rests(said, "move", subject):
        tokens = rest.strip(" ,").split()
        while tokens:
            yield " ".join(tokens)
            if not patterns.fullmatch(words.filler, tokens.pop(0).strip(",")):
                break


def _rests(said: str, change: Change, subject: Subject) -> Iterator[tuple[Changes, str]]:
    """Yield what is left of each run of clauses that holds the verb and the subject."""
    if len(said) > _LONGEST or not subject.texts:
        return
    for words in Changes.for_text(said):
        verb = getattr(words, change)
        for sentence in _SENTENCE_END.split(patterns.plain(said)):
            if _whole(words.negation).search(sentence):
                continue
            for run in _runs_of_clauses(words, sentence):
                rest = _without_subject(words, run, subject)
                if rest is not None and _whole(verb).search(rest):
                    rest = _without(_any_word_of(subject.place), _without(verb, rest))
                    yield words, _without(getattr(words, subject.kind), rest)


def _runs_of_clauses(words: Changes, sentence: str) -> Iterator[str]:
    clauses = re.split("[,，、]", _whole(words.conjunction).sub(",", sentence))[:_MOST_CLAUSES]
    for first in range(len(clauses)):
        for last in range(first, len(clauses)):
            yield ",".join(clauses[first : last + 1])


def _without_subject(words: Changes, run: str, subject: Subject) -> str | None:
    """Return the run without the subject's words, or None if it does not name each of its texts."""
    for text in subject.texts:
        telling = _words_of(_without(f"{words.filler}|{words.conjunction}", patterns.plain(text)))
        found = [bool(_whole(re.escape(word)).search(run)) for word in telling[:_MOST_WORDS]]
        if not any(found) or not (subject.may_be_shortened or (all(found) and len(found) == len(telling))):
            return None
    return _without(_any_word_of(" ".join(subject.texts)), run)


def _words_of(text: str) -> list[str]:
    return re.findall(r"\w+", text)


def _any_word_of(text: str) -> str:
    return "|".join(map(re.escape, sorted(_words_of(patterns.plain(text)), key=len, reverse=True)))


def _whole(pattern: str) -> re.Pattern[str]:
    """Compile a pattern that matches only whole words, in the scripts that have spaces."""
    return re.compile(
        rf"(?<!{_SPACED_LETTER})(?:{patterns.plain(pattern) or '(?!)'})(?!{_SPACED_LETTER})", re.IGNORECASE
    )


def _without(pattern: str, text: str) -> str:
    return _whole(pattern).sub(" ", text)


def _has_letters(text: str) -> bool:
    return bool(re.search(r"\w", text))
