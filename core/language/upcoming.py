"""Reads the plainest way to tell of an event in the next week, such as "meine Prüfung ist am Donnerstag".

English has a fuller grammar, among the nudges.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, time, timedelta

from core.language import patterns
from core.language.phrasebook import Words

_SENTENCE = re.compile(r"[^.!?\n。！？]+[.!?。！？]*")
_QUOTING = re.compile(r'["“„«「`>：]|:\s')
_LONGEST = 300
_FIRST_HOUR = 7  # Nobody means the night by "at 3".


@dataclass(frozen=True, kw_only=True)
class UpcomingWords(Words):
    file = "upcoming"

    shapes: tuple[str, ...]
    """Whole sentences, with an event as `subject`, a `day`, and perhaps its `hour` and `minute`."""
    tomorrow: str
    weekdays: tuple[str, ...]
    """From Monday."""
    afternoon: str = ""


@dataclass(frozen=True)
class ToldEvent:
    subject: str
    said: str
    day: date
    time: time | None


def events_in(text: str, today: date) -> Iterator[ToldEvent]:
    """Yield the events that a short message tells of, unless it may be quoting someone."""
    if len(text) > _LONGEST or _QUOTING.search(text):
        return
    for sentence in _SENTENCE.findall(text):
        said = sentence.strip().rstrip(".!。！ ")
        for words in UpcomingWords.all():
            found = next(filter(None, (patterns.fullmatch(shape, said) for shape in words.shapes)), None)
            if found and (day := _day(words, found["day"], today)):
                yield ToldEvent(said[slice(*found.span("subject"))], said, day, _clock(words, found))
                break


def _day(words: UpcomingWords, named: str, today: date) -> date | None:
    """Return the day, unless it is today's weekday, which may mean next week's."""
    if patterns.fullmatch(words.tomorrow, named):
        return today + timedelta(days=1)
    for weekday, name in enumerate(words.weekdays):
        if patterns.fullmatch(name, named) and weekday != today.weekday():
            return today + timedelta(days=(weekday - today.weekday()) % 7)
    return None


def _clock(words: UpcomingWords, found: re.Match[str]) -> time | None:
    if found["hour"] is None:
        return None
    hour = int(found["hour"])
    minute = int(found["minute"] or 0)
    if hour < 12 and (hour < _FIRST_HOUR or patterns.search(words.afternoon, found[0])):
        hour += 12
    return time(hour, minute) if hour < 24 and minute < 60 else None
