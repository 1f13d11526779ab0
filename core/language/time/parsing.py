"""Puts pieces together into phrases, trying every way and keeping the one that reads furthest."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, islice

from core.language.time.phrase import DATE_SLOTS, DAY_SLOTS, SECONDS, TIME_SLOTS, Phrase
from core.language.time.pieces import TimeWords
from core.language.time.tokens import Token

_LISTS = ("clocks", "parts", "weekdays", "month_days", "months")
_BOUND_SLOTS = DAY_SLOTS | TIME_SLOTS | {"span", "offset"}
_WITH_ELAPSED_TIME = {"span", "shifts", "days_ahead", "every", "until", "count", "lasting"}
_MOST_TRIES = 400


class Parser:
    def __init__(self, tokens: Sequence[Token], words: TimeWords) -> None:
        self._words = words
        self._line = "".join(f"{token.word} " for token in tokens)
        self._offsets = list(accumulate((len(token.word) + 1 for token in tokens), initial=0))
        self._found: dict[int, list[tuple[int, Phrase]]] = {}

    def whole(self) -> Phrase | None:
        readings = (phrase for end, phrase in self._tries(0) if end == len(self._line))
        return next(filter(None, map(_checked, readings)), None)

    def longest(self, start: int) -> tuple[int, Phrase] | None:
        """Return the token after the longest run of pieces from this one, and that run.

        It may be only part of a phrase.
        """
        runs = (run for run in self._tries(self._offsets[start]) if _holds_together(run[1]))
        run = max(runs, key=lambda run: run[0], default=None)
        return (self._offsets.index(run[0]), run[1]) if run else None

    def _tries(self, at: int) -> Iterator[tuple[int, Phrase]]:
        return islice(self._walk(at, Phrase(), None, is_bound=False), _MOST_TRIES)

    def _walk(self, at: int, so_far: Phrase, last: Phrase | None, *, is_bound: bool) -> Iterator[tuple[int, Phrase]]:
        separator = self._words.joins.match(self._line, at) if last else None
        at = separator.end() if separator else at
        options = self._pieces(at) if is_bound else [*self._pieces(at), *self._bounds(at, so_far)]
        for end, piece in options:
            if is_bound and not piece.filled <= _BOUND_SLOTS:
                continue
            if piece == last == Phrase():
                continue
            if merged := _merged(so_far, piece, last, separator):
                yield from self._walk(end, merged, piece, is_bound=is_bound)
                yield end, merged

    def _pieces(self, at: int) -> list[tuple[int, Phrase]]:
        if at not in self._found:
            self._found[at] = []
            for pattern, build in self._words.compiled:
                match = pattern.match(self._line, at)
                piece = build(match) if match else None
                if match and piece:
                    self._found[at].append((match.end(), piece))
        return self._found[at]

    def _bounds(self, at: int, so_far: Phrase) -> Iterator[tuple[int, Phrase]]:
        """Yield each reading of a start or an end, which holds a small phrase of its own."""
        starts = None if so_far.start else self._words.starts.match(self._line, at)
        ends = self._words.ends.match(self._line, at)
        if not ends and so_far.start:
            ends = self._words.runs_to.match(self._line, at)
        word = starts or ends
        if word:
            for end, bound in islice(self._walk(word.end(), Phrase(), None, is_bound=True), _MOST_TRIES):
                if _checked(bound):
                    yield end, Phrase(start=bound) if starts else Phrase(until=bound)


def _merged(phrase: Phrase, piece: Phrase, last: Phrase | None, separator: re.Match[str] | None) -> Phrase | None:
    """Return the phrase with a piece added.

    Return None if the piece says again what has been said, other than as the next item of a list.
    """
    had = phrase.slots
    adds = piece.slots
    is_separated = bool(separator and separator[0])
    lengthens = False
    for name in had.keys() & adds.keys() - {"is_habit"}:
        follows_an_item = name in _LISTS and last and name in last.slots
        if follows_an_item and (is_separated or name == "weekdays") and len(had[name]) < 24:
            adds[name] = had[name] + adds[name]
            lengthens = True
        elif name not in ("days_ahead", "every") or had[name] != adds[name]:
            return None
    if lengthens and (piece.which or phrase.nths or (piece.months and piece.month_days)):
        return None
    is_pair = phrase.parts and phrase.clocks and piece.has_time  # "8 in the morning and 9 at night"
    if separator and separator["and"] and not (lengthens or is_pair or piece.until):
        return None
    return replace(phrase, **adds)


def _holds_together(phrase: Phrase) -> bool:
    """Return whether its slots can belong to one time."""
    slots = phrase.filled
    on_calendar = slots & {"months", "month_days", "nths"}
    if phrase.days_ahead is not None and slots & DATE_SLOTS != {"days_ahead"}:
        return False
    if phrase.holiday is not None and on_calendar:
        return False
    if phrase.period and (on_calendar or phrase.holiday) and phrase.period.unit.startswith("week"):
        return False
    if phrase.period and ((phrase.period.unit == "month" and (phrase.months or phrase.holiday)) or phrase.year):
        return False
    if phrase.span and phrase.span.seconds:
        return slots <= _WITH_ELAPSED_TIME and not phrase.days_ahead
    if phrase.span and slots & (DATE_SLOTS | {"offset", "hop"}):
        return False
    if phrase.lasting and phrase.repeats:
        step = SECONDS[phrase.every.unit] * phrase.every.number if phrase.every else SECONDS["day"]
        return phrase.lasting.length.total_seconds() > step
    return not (phrase.nths and phrase.month_days)


def _checked(phrase: Phrase) -> Phrase | None:
    """Return the phrase, if it can stand alone."""
    slots = phrase.filled
    if slots == {"lasting"}:  # "20m", or "for an hour"
        return Phrase(span=phrase.lasting)
    if not (slots and _holds_together(phrase)) or slots == {"zone"}:
        return None
    if phrase.limit and (phrase.offset or phrase.hop or phrase.is_vague or not (phrase.has_day or phrase.has_time)):
        return None
    if phrase.repeats:
        return None if phrase.hop or phrase.offset else phrase
    if phrase.start and phrase.start.clocks and slots.isdisjoint(phrase.start.slots):  # "Friday, starting at 7"
        return _checked(replace(phrase, start=None, **phrase.start.slots))
    if slots & {"start", "until", "lasting", "count", "on_the_hour"}:
        return None
    if phrase.hop and not (slots - {"hop"}) & DAY_SLOTS:
        return None
    if phrase.offset and not (phrase.clocks or (phrase.has_day and not phrase.offset.seconds)):
        return None
    return phrase
