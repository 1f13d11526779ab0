"""Reads a question about the reminders that are set."""

from core.features.reminders.reading.parsed import ReminderQuery
from core.features.reminders.reading.picking import is_wholly_read, picked
from core.features.reminders.reading.splitting import mentioned
from core.language.wording import Language


def read_query(text: str, language: Language) -> ReminderQuery | None:
    words = language.changes
    if not words.noun.search(text):
        return None
    parts = mentioned(text, language) if words.asks_for_list.match(text) else None
    if parts and words.listing_words.fullmatch(parts.subject):
        return ReminderQuery(at=parts.when) if is_wholly_read("", parts.when, language) else None
    for look in words.looks:
        if found := look.fullmatch(text):
            name, at = picked(found["which"], language)
            return ReminderQuery(name, at) if is_wholly_read(name, at, language) else None
    return None
