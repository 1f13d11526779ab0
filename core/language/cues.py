"""What a message's wording shows about its place in the conversation."""

from dataclasses import dataclass
from datetime import timedelta

from core.base.text import ends_as_question
from core.language import patterns
from core.language.phrasebook import Words

_LONGEST_READ = 2000
_LONGEST_PHRASE = 60


@dataclass(frozen=True, kw_only=True)
class Cues(Words):
    file = "cues"

    reminding: str
    first_person: str
    about_self: str
    """A question about the asker."""
    refers_back: str
    asking: str
    """How a question opens."""
    correction: str
    """How a message opens that says that the last answer was wrong."""
    bare_reference: str
    """A whole message, such as "fix it"."""
    undo: str
    choice: str
    """A whole message that picks an option by its `place`."""
    places: tuple[str, ...]
    """The first, second and third."""
    off: str = ""
    """What is typed after a command in place of "off"."""
    duration: str = ""
    """How a text ends that gives a `number` of `hours` or else minutes, for a language with no time grammar."""


def mentions_reminding(text: str) -> bool:
    return any(patterns.search(words.reminding, text[:_LONGEST_READ]) for words in Cues.all())


def languages_of_opening(text: str) -> list[str]:
    """Return the languages in which a message opens with a request to be reminded."""
    return [code for code, words in Cues.by_language().items() if patterns.match(words.reminding, text[:200])]


def is_dangling(text: str) -> bool:
    """Return whether the message is only a reference to something unnamed, such as "fix it"."""
    return any(patterns.fullmatch(words.bare_reference, _phrase(text)) for words in Cues.all())


def asks_about_self(text: str) -> bool:
    return any(patterns.search(words.about_self, text[:_LONGEST_READ]) for words in Cues.for_text(text))


def may_speak_of_self(text: str) -> bool:
    """Return whether it has a word such as "my". One in a language with no cues may, for all that can be told."""
    found = (patterns.search(words.first_person, text[:_LONGEST_READ]) for words in Cues.for_text(text))
    return any(found) or not Cues.can_read(text)


def refers_to_history(text: str) -> bool:
    """Return whether the message may refer to earlier ones. One in a language with no cues may."""
    found = (patterns.search(words.refers_back, text[:_LONGEST_READ]) for words in Cues.for_text(text))
    return any(found) or not Cues.can_read(text)


def is_question(text: str) -> bool:
    return ends_as_question(text) or any(patterns.match(words.asking, text[:200]) for words in Cues.for_text(text))


def is_correction(text: str) -> bool:
    return any(patterns.match(words.correction, text[:200]) for words in Cues.all())


def option_chosen(text: str) -> int | None:
    """Return the option that "the second one" or "2" chooses, counted from 0."""
    for words in Cues.all():
        if not ends_as_question(text) and (choice := patterns.fullmatch(words.choice, _phrase(text))):
            for index, place in enumerate(words.places):
                if patterns.fullmatch(f"{index + 1}|{place}", choice["place"]):
                    return index
    return None


def is_undo(text: str) -> bool:
    return any(patterns.fullmatch(words.undo, _phrase(text)) for words in Cues.all())


def is_switching_off(text: str) -> bool:
    return any(patterns.fullmatch(words.off, _phrase(text)) for words in Cues.all())


def split_duration(text: str) -> tuple[str, timedelta] | None:
    """Return a text without the "for 90 minutes" that ends it, and that length."""
    for words in Cues.all():
        if len(text) <= _LONGEST_READ and (found := patterns.search(words.duration, text)):
            number = int(found["number"])
            return text[: found.start()], timedelta(hours=number) if found["hours"] else timedelta(minutes=number)
    return None


def _phrase(text: str) -> str:
    """Return a short message without the marks around it, and nothing for a long one."""
    return patterns.plain(text).strip(" \n.,!?¿¡…") if len(text) <= _LONGEST_PHRASE else ""
