"""Reads a request to change a setting, such as "no messages after ten", in any language that has words for it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import product

from core.base.text import fold
from core.language import locales
from core.language.phrasebook import Words

_LONGEST = 100
_HOUR = 60
_NOON = 12 * _HOUR
_DAY = 24 * _HOUR
_ONLY_SHOWS = "timezone"
_QUESTION_MARK = re.compile("[?¿？]")
_AM = re.compile(r"a ?m\b")
_PUNCTUATION = re.compile(r"[\s,!?¿¡。，！？]+|\.(?!\d)")
_CLOCK = re.compile(r"(\d{1,2})(?:[:.h点]?(\d\d))?")
_SLOT = re.compile(r"<(place|language|start|end|time)>")


@dataclass(frozen=True, kw_only=True)
class SettingWords(Words):
    """A language's words for settings. All are regular expressions, matched without case, accents or punctuation."""

    file = "settings"

    requests: Mapping[str, Sequence[str]]
    """By the command line that they stand for. A slot such as `<place>` is copied from one to the other."""
    politeness: str
    """What may stand before or after a request."""
    can_you: str = ""
    """It makes a message a question, with or without the mark, and one that may be a polite request."""
    plea: str = ""
    """What shows that "can you speak French" asks for it to be spoken."""
    hours: Sequence[str]
    """The words for one to twelve."""
    on_the_hour: str
    """What may follow an hour, such as "o'clock"."""
    morning: str
    afternoon: str
    night: str
    """Or evening. Twelve is midnight then, and the small hours follow it."""
    noon: str
    midnight: str


@dataclass(frozen=True)
class SettingRequest:
    command: str
    words: str


@dataclass(frozen=True)
class _Time:
    readings: tuple[int, ...] = ()
    """In minutes since midnight. There are two if it could be morning or evening, the one as written first."""
    is_24_hour: bool = False


def read(text: str) -> SettingRequest | None:
    if len(text) > _LONGEST:
        return None
    plain = _PUNCTUATION.sub(" ", fold(text).replace("’", "'")).strip()
    for words, line, pattern in _patterns():
        if (match := pattern.fullmatch(plain)) and (filled := _fill(line, match.groupdict(), words)):
            command, _, arguments = filled.partition(" ")
            wanted = SettingRequest(command, arguments)
            return wanted if line == _ONLY_SHOWS or _is_meant(wanted, text, plain, words) else None
    return None


def _is_meant(wanted: SettingRequest, text: str, plain: str, words: SettingWords) -> bool:
    """Return whether the message asks for the change, and not about it."""
    if not (words.can_you and re.search(fold(words.can_you), plain)):
        return not _QUESTION_MARK.search(text)
    return wanted.command != "language" or bool(re.search(fold(words.plea), plain))


@cache
def _patterns() -> list[tuple[SettingWords, str, re.Pattern[str]]]:
    compiled = []
    for words in SettingWords.all():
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
    times = {name: _time(slots[name], words) for name in ("start", "end", "time") if name in slots}
    if (chosen := _choose(times)) is None:
        return None
    for name, minutes in chosen.items():
        values[name] = f"{minutes // 60:02}:{minutes % 60:02}"
    if not all(values[name] for name in slots):
        return None
    return _SLOT.sub(lambda slot: str(values[slot[1]]), line)


def _time(written: str, words: SettingWords) -> _Time:
    for named, minutes in ((words.midnight, 0), (words.noon, _NOON)):
        if re.fullmatch(fold(named), written):
            return _Time((minutes,))
    is_am = bool(_AM.search(written))
    written, is_morning = re.subn(fold(words.morning), " ", written)
    written, is_afternoon = re.subn(fold(words.afternoon), " ", written)
    written, is_night = re.subn(fold(words.night), " ", written)
    written = re.sub(rf"(?:{fold(words.on_the_hour)})$", "", written.strip()).strip()
    for number, word in enumerate(words.hours, 1):
        if re.fullmatch(fold(word), written):
            written = str(number)
    match = _CLOCK.fullmatch(written)
    if not match or (hour := int(match[1])) > 24 or (minute := int(match[2] or 0)) > 59:
        return _Time()
    as_written = hour % 24 * _HOUR + minute
    if hour > 12 or hour == 0 or (written.startswith("0") and not (is_afternoon or is_night)):
        return _Time((as_written,), is_24_hour=True)
    early = as_written % _NOON
    if is_night:
        return _Time((early if early < 4 * _HOUR else early + _NOON,))
    if is_afternoon:
        return _Time((early + _NOON,))
    if is_am or (is_morning and hour < 12):  # "Twelve in the morning" is said of noon too.
        return _Time((early,))
    return _Time((as_written, (as_written + _NOON) % _DAY))


def _choose(times: Mapping[str, _Time]) -> dict[str, int] | None:
    """Return the one reading of the times that makes sense, or None if there are several or none."""
    is_24_hour = any(time.is_24_hour for time in times.values())
    readings = (time.readings[:1] if is_24_hour else time.readings for time in times.values())
    choices = [dict(zip(times, minutes, strict=True)) for minutes in product(*readings)]
    if len(choices) > 1:
        is_half_known = any(len(time.readings) == 1 for time in times.values())
        choices = [choice for choice in choices if _is_usual(choice, is_half_known=is_half_known)]
    return choices[0] if len(choices) == 1 else None


def _is_usual(choice: Mapping[str, int], *, is_half_known: bool) -> bool:
    """Return whether it is what people mean when they don't say which half of the day."""
    if "start" not in choice:  # The end of quiet hours, or the brief.
        return all(_is_between(minutes, 6, 13) for minutes in choice.values())
    start = choice["start"]
    if "end" not in choice:
        return _is_between(start, 17, 2)
    end = choice["end"]
    is_short = (end - start) % _DAY <= _NOON
    is_night = _is_between(start, 19, 1) and _is_between(end, 6, 11)
    if is_half_known:
        return is_short or is_night
    is_working_day = _is_between(start, 7, 10) and _is_between(end, 15, 18)
    return is_working_day or (is_night and is_short)


def _is_between(minutes: int, first_hour: int, end_hour: int) -> bool:
    """Return whether a time is from one hour on and before the other, which may be past midnight."""
    return (minutes - first_hour * _HOUR) % _DAY < (end_hour - first_hour) * _HOUR % _DAY
