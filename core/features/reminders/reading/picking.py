"""Reads the words that pick a reminder: "my 5pm dentist reminder"."""

from core.features.reminders.reading.splitting import split
from core.language.time import grammar
from core.language.time.phrase import Phrase
from core.language.wording import Language


def picked(which: str, language: Language) -> tuple[str, Phrase | None]:
    """Return the words and the time by which a reminder is picked."""
    words = language.changes
    if is_pointer(which, language):
        return "", None
    if (owner := words.owner.search(which)) and (day := grammar.parse(owner["day"], language.code)):
        name, time = picked(which.replace(owner[0], ""), language)
        return name, grammar.parse(f"{day.text} {time.text}", language.code) if time else day
    halves = [half.strip(" -") for half in words.noun.sub("\n", which).split("\n")]
    name = " ".join(filter(None, (words.filler.sub("", half) for half in halves)))
    if at := grammar.parse(name, language.code) or grammar.parse(
        halves[-1] if name in halves[-1] else "", language.code
    ):
        return "", at
    parts = split(name, language)
    return (words.filler.sub("", parts.subject), parts.when) if parts and parts.when else (name, None)


def is_pointer(which: str, language: Language) -> bool:
    return bool(language.changes.pointer.fullmatch(" ".join(language.changes.noun.sub("", which).split())))


def is_wholly_read(name: str, at: Phrase | None, language: Language) -> bool:
    """Return whether these can pick a reminder, with no other time or further clause left in them."""
    return not (language.changes.unread.search(name) or (at and at.limit))
