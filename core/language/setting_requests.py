"""Reads a request to change a setting, such as "no messages after ten", in any language that has words for it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from importlib import import_module

from core.base.i18n import LANGUAGES
from core.base.text import fold
from core.language import locales

_LONGEST = 100
_NOON = 12 * 60
_LATEST_BEDTIME = 3 * 60
_EARLIEST_RISING = 6 * 60
_PUNCTUATION = re.compile(r"[\s,!?¿¡。，！？]+|\.(?!\d)")
_CLOCK = re.compile(r"(\d{1,2})(?:[:.h点]?(\d\d))?")
_SLOT = re.compile(r"<(place|language|start|end|time)>")


@dataclass(frozen=True, kw_only=True)
class SettingWords:
    """A language's words for settings. All are regular expressions, matched without case, accents or punctuation."""

    requests: Mapping[str, Sequence[str]]
    """By the command line that they stand for. A slot such as `<place>` is copied from one to the other."""
    politeness: str
    """What may stand before or after a request."""
    hours: Sequence[str]
    """The words for one to twelve."""
    on_the_hour: str
    """What may follow an hour, such as "o'clock"."""
    morning: str
    evening: str
    midnight: str


@dataclass(frozen=True)
class SettingRequest:
    command: str
    words: str


def read(text: str) -> SettingRequest | None:
    if len(text) > _LONGEST:
        return None
    plain = _PUNCTUATION.sub(" ", fold(text).replace("’", "'")).strip()
    for words, line, pattern in _patterns():
        if (match := pattern.fullmatch(plain)) and (filled := _fill(line, match.groupdict(), words)):
            command, _, arguments = filled.partition(" ")
            return SettingRequest(command, arguments)
    return None


@cache
def _patterns() -> list[tuple[SettingWords, str, re.Pattern[str]]]:
    compiled = []
    for code in LANGUAGES:
        words: SettingWords = import_module(f"core.language.{code}.settings").WORDS
        polite = f"(?: ?(?:{fold(words.politeness)}) ?){{0,3}}"
        for line, requests in words.requests.items():
            for request in requests:
                slotted = _SLOT.sub(r"(?P<\1>.{1,40}?)", fold(request))
                compiled.append((words, line, re.compile(f"{polite}(?:{slotted}){polite}")))
    return compiled


def _fill(line: str, slots: Mapping[str, str], words: SettingWords) -> str | None:
    """Return the command line with its slots filled, or None if one does not hold what it should."""
    values: dict[str, str | None] = {"place": slots.get("place")}
    if "language" in slots:
        values["language"] = locales.find_by_name(slots["language"])
    readings = {name: _minutes(slots[name], words) for name in ("start", "end", "time") if name in slots}
    if not all(readings.values()):
        return None
    for name, minutes in _likeliest(readings).items():
        values[name] = f"{minutes // 60:02}:{minutes % 60:02}"
    if not all(values[name] for name in slots):
        return None
    return _SLOT.sub(lambda slot: str(values[slot[1]]), line)


def _minutes(written: str, words: SettingWords) -> list[int]:
    """Return the minutes since midnight that a time may stand for: two if it could be morning or evening."""
    if re.fullmatch(fold(words.midnight), written):
        return [0]
    written, is_morning = re.subn(fold(words.morning), " ", written)
    written, is_evening = re.subn(fold(words.evening), " ", written)
    written = re.sub(rf"(?:{fold(words.on_the_hour)})$", "", written.strip()).strip()
    for number, word in enumerate(words.hours, 1):
        if re.fullmatch(fold(word), written):
            written = str(number)
    match = _CLOCK.fullmatch(written)
    if not match or (hour := int(match[1])) > 24 or (minute := int(match[2] or 0)) > 59:
        return []
    if hour > 12 or written.startswith("0"):
        return [hour % 24 * 60 + minute]
    early = hour % 12 * 60 + minute
    if is_morning or is_evening:
        return [early + _NOON] if is_evening else [early]
    return [early, early + _NOON]


def _likeliest(readings: Mapping[str, list[int]]) -> dict[str, int]:
    """Choose among each time's readings: a morning, but an evening for the start of quiet hours.

    "From 9 to 5" is a day all the same, as no night ends so early.
    """
    chosen = {name: minutes[0] for name, minutes in readings.items()}
    if chosen.get("start", 0) < _LATEST_BEDTIME:
        return chosen
    if "end" in readings and 0 < chosen["end"] < _EARLIEST_RISING and chosen["start"] < readings["end"][-1]:
        return chosen | {"end": readings["end"][-1]}
    return chosen | {"start": readings["start"][-1]}
