"""Finds the stretches of a text that read as a time, or as part of one."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from core.language.time import grammar
from core.language.time.parsing import Parser
from core.language.time.phrase import Phrase
from core.language.time.tokens import Token
from core.language.wording import KEPT, TAKEN, Language

_FULL_STOP = re.compile(r"(?<=[^\W\d]{3})\.$")
_A_NUMBER = "number"
"""Stands for one of the subject's own, so that no piece reads it."""


class Run(NamedTuple):
    start: int
    end: int
    """Both count tokens."""
    phrase: Phrase

    @property
    def is_one_word(self) -> bool:
        return self.end - self.start == 1


class Sentence:
    def __init__(self, text: str, language: Language) -> None:
        self.text = text
        self.language = language
        self.words = language.subjects
        own = _in_numbers(self.words.own_number, text)
        self.tokens = [
            Token(_A_NUMBER, token.start, token.end) if token.start in own else token
            for token in language.times.tokenise(text)
        ]
        self._doubtful = _in_numbers(self.words.doubtful_number, text)
        self.runs = list(self._find_runs())

    def word(self, place: int) -> str:
        """Return a token's word, or nothing beyond either end."""
        return self.tokens[place].word if 0 <= place < len(self.tokens) else ""

    def typed(self, start: int, end: int) -> str:
        return self.text[self.tokens[start].start : self.tokens[end - 1].end]

    def may_be_a_number(self, run: Run) -> bool:
        """Return whether the run stands within the subject, and ends in what may be a number of the subject's own."""
        if self.tokens[run.end - 1].start not in self._doubtful:
            return False
        in_times = {place for each in self.runs for place in range(each.start, each.end)}
        ahead = (self.word(place) for place in range(run.start) if place not in in_times)
        return any(word.isalpha() and word not in self.words.resumes for word in ahead)

    def time_of(self, runs: Sequence[Run], before: str = "") -> Phrase | None:
        """Read the runs as one time, which goes on from the words `before`."""
        said = ", ".join(filter(None, [before, *(self.typed(run.start, run.end) for run in runs)]))
        return grammar.parse(said, self.language.code)

    def without(self, runs: Sequence[Run]) -> str:
        text = self.text
        for run in reversed(runs):
            left = text[: self.tokens[run.start].start].rstrip(" ,")
            right = text[self.tokens[run.end - 1].end :].removeprefix(".")
            text = f"{left} {right.lstrip()}" if right[:1] != "," else left + right
        return _FULL_STOP.sub("", text.strip(" ,:;-–—"))

    def marked(self, taken: Sequence[Run], kept: Sequence[Run] = ()) -> str:
        """Return the words, each followed by a space, with a mark in place of each of these runs."""
        words = [token.word for token in self.tokens]
        for run in reversed(self.runs):
            if run in taken or run in kept:
                words[run.start : run.end] = [TAKEN if run in taken else KEPT]
        return "".join(f"{word} " for word in words)

    def _find_runs(self) -> Iterator[Run]:
        parser = Parser(self.tokens, self.language.times)
        place = 0
        while place < len(self.tokens):
            found = None if self._starts_no_time(place) else parser.longest(place)
            run = self._parted(Run(place, *found)) if found else None
            if run:
                yield self._without_subject(run)
            place = run.end if run else place + 1

    def _around(self, first: int, count: int) -> str:
        return " ".join(self.word(place) for place in range(first, first + count))

    def _starts_no_time(self, place: int) -> bool:
        """Return whether the token is the subject's, as in "room 5 tomorrow" and "movie night tomorrow"."""
        if place == 0:
            return False
        last, token = self.tokens[place - 1 : place + 1]
        if token.word.isdigit() and last.end == token.start and last.word.isalpha():  # "B12"
            return True
        if self.words.also_a_word.fullmatch(self.typed(place, place + 1)):
            return last.word in self.words.owns and not self.word(place + 1)[:1].isdigit()
        return bool(self.words.no_time.match(f"{self._around(place - 1, 4)} "))

    def _without_subject(self, run: Run) -> Run:
        """Give the run's last token back if it only looks like part of the time, as in "at 5 a parcel comes"."""
        last = run.end - 1
        if self._is_a_plain_weekday(run):
            return self._cut(run, last) or run
        if run.is_one_word or not run.phrase.clocks or self.tokens[last - 1].end == self.tokens[last].start:
            return run
        if not self.words.subjects_own.fullmatch(self._around(last - 1, 3)):
            return run
        return self._cut(run, last) or run

    def _is_a_plain_weekday(self, run: Run) -> bool:
        """Return whether it is "Sunday after church", and not "the Sunday after the wedding"."""
        if run.phrase.hop is None or abs(run.phrase.hop[0]) != 1 or self.word(run.end - 1) not in self.words.order:
            return False
        if not self.words.owns.isdisjoint(self._around(run.start, run.end - run.start).split()):
            return False
        return self.word(run.start) in self.words.opens_plainly or self.word(run.end) not in self.words.owns

    def _parted(self, run: Run) -> Run:
        """Part a time from the task's length or occasion: "run for 30 minutes at 6", "gifts for Easter on Friday"."""
        phrase = run.phrase
        if first_day := self._first_of_two_days(run):
            return first_day
        has_length = phrase.lasting and phrase.lasting.seconds and not phrase.every
        is_for_a_period = phrase.period and self.word(run.start) in self.words.opens_a_topic
        has_occasion = (
            (phrase.holiday is not None or is_for_a_period) and phrase.weekdays and run.start and not phrase.hop
        )
        if not ((has_length and (phrase.has_day or phrase.has_time)) or has_occasion):
            return run
        for each in filter(None, (self._cut(run, end) for end in range(run.end - 1, run.start, -1))):
            is_other_next = self.word(each.end) in self.words.opens_a_topic
            is_time_alone = each.phrase.lasting is None and each.phrase.holiday is None
            is_other_alone = each.phrase.filled in ({"lasting"}, {"holiday"}, {"period"})
            if is_other_alone or (is_time_alone and is_other_next):
                return each
        return run

    def _first_of_two_days(self, run: Run) -> Run | None:
        """Part weekdays that are no list: "on Monday for Tuesday's test", "for Sunday on Saturday"."""
        inner = range(run.start + 1, run.end)
        if len(run.phrase.weekdays) < 2 or any(self.word(place) in self.words.adds_another for place in inner):
            return None
        is_topic = self.word(run.start) in self.words.opens_a_topic
        opens_the_other = self.words.opens_plainly if is_topic else self.words.opens_a_topic
        cuts = (self._cut(run, place) for place in inner if self.word(place) in opens_the_other)
        return next((cut for cut in cuts if cut and len(cut.phrase.weekdays) == 1), None)

    def _cut(self, run: Run, end: int) -> Run | None:
        shorter = Parser(self.tokens[:end], self.language.times).longest(run.start)
        return Run(run.start, *shorter) if shorter else None


def _in_numbers(pattern: re.Pattern[str], text: str) -> set[int]:
    """Return the places of the characters that the pattern finds as its group `number`."""
    return {place for found in pattern.finditer(text) for place in range(*found.span("number"))}
