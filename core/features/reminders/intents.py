"""Reads what people say about reminders, with no model. Whatever it cannot wholly account for, it leaves alone.

A message's own words choose its grammar: each is tried, and only one that knows its frame and its time reads it.
"""

import unicodedata
from dataclasses import replace

from core.base.i18n import ENGLISH
from core.features.reminders.reading.changes import read_change, read_repeated_request
from core.features.reminders.reading.parsed import ReminderChange, ReminderQuery, ReminderRequest
from core.features.reminders.reading.picking import picked
from core.features.reminders.reading.queries import read_query
from core.features.reminders.reading.requests import read_prompt, read_request
from core.language.detection import detect_language
from core.language.grammars import LANGUAGES, starting_with
from core.language.time import grammar
from core.language.time.phrase import Phrase
from core.language.wording import Language

__all__ = ["ReminderChange", "ReminderQuery", "ReminderRequest", "read", "read_time"]

_LONGEST = 1000
_LONGEST_ANSWER = 80
_LONGEST_CLOSING = 40


def read(text: str) -> ReminderRequest | ReminderChange | ReminderQuery | None:
    if len(text) > _LONGEST:
        return None
    return next(filter(None, (_read_in(text, language) for language in LANGUAGES.values())), None)


def read_time(text: str, language: str = ENGLISH) -> Phrase | None:
    """Read a message that is a time and nothing else, in this language if it can be."""
    if len(text) > _LONGEST or any(each.requests.stalling.fullmatch(text.strip()) for each in LANGUAGES.values()):
        return None
    return next(filter(None, (_time_in(text, each) for each in starting_with(language))), None)


def read_names(text: str) -> list[str]:
    """Return the words by which a short answer may pick a reminder, as each language reads it."""
    languages = LANGUAGES.values() if len(text) <= _LONGEST_ANSWER else ()
    return [picked(_without_courtesies(text, language), language)[0] for language in languages]


def read_command(words: str) -> ReminderRequest | None:
    """Read what follows /remind. It has no frame to show its language, so the one that reads most of it counts."""
    if len(words) > _LONGEST:
        return None
    readings = list(filter(None, (_command_in(words, language) for language in LANGUAGES.values())))
    written_in = detect_language(words)
    if written_in in LANGUAGES:
        is_own = [each for each in readings if each.language == written_in]
        readings = is_own or readings
    if written_in not in (None, *(each.language for each in readings)):  # Only its subject may be in another language.
        readings = [each for each in readings if each.when and words.startswith(each.when.text)]
    return max(readings, key=lambda each: len(each.when.text) if each.when else 0, default=None)


def read_command_change(words: str) -> ReminderChange | None:
    """Read a change that follows /reminders, where "cancel dentist" needs no word for a reminder."""
    for language in LANGUAGES.values() if 0 < len(words) <= _LONGEST else ():
        for phrasing in (words, language.changes.named.format(words)):
            if isinstance(change := _read_in(phrasing, language), ReminderChange):
                return replace(change, is_explicit=True)
    return None


def _read_in(text: str, language: Language) -> ReminderRequest | ReminderChange | ReminderQuery | None:
    if language.changes.remark.fullmatch(text.strip()):
        return None
    bare = _without_courtesies(text, language)
    if change := read_change(bare, language) or read_repeated_request(bare, language):
        return replace(change, language=language.code)
    found = read_query(bare, language) or read_request(bare, language) or read_prompt(bare, language)
    return found or _read_correction(text.strip(), language)


def _read_correction(text: str, language: Language) -> ReminderChange | None:
    """Read a correction such as "no, 7" or "I meant tomorrow"."""
    lead = language.changes.second_thought.match(text)
    if lead is None or language.requests.stalling.fullmatch(text[lead.end() :]):
        return None
    to = _time_in(text[lead.end() :], language)
    return ReminderChange("move", to=to, language=language.code) if to and not (to.is_vague or to.limit) else None


def _time_in(text: str, language: Language) -> Phrase | None:
    text = language.requests.hedges.sub("", _without_courtesies(text, language))
    return grammar.parse(text, language.code) or grammar.parse(language.requests.at.format(text), language.code)


def _command_in(words: str, language: Language) -> ReminderRequest | None:
    for_anyone, for_asker = (
        read_request(_without_courtesies(frame.format(words), language), language)
        for frame in language.requests.commands
    )
    first_word = words.partition(" ")[0]
    if language.requests.me.fullmatch(first_word) or language.requests.us.fullmatch(first_word):
        return for_anyone
    return for_asker or for_anyone


def _without_courtesies(text: str, language: Language) -> str:
    """Return it without courtesies, and with common slips mended."""
    words = language.requests
    text = words.respell(" ".join(unicodedata.normalize("NFC", text).split()))
    opening = words.polite.match(text)
    closing = words.closing.search(text, max(0, len(text) - _LONGEST_CLOSING))
    return text[opening.end() if opening else 0 : closing.start() if closing else None]
