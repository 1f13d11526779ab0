"""Finds when an event is, among the reminders and the memory that a chat may read."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from core.agent.request import Request
from core.base.i18n import _
from core.base.ids import Item
from core.base.text import fold, one_line
from core.features.lists import names
from core.features.reminders import cards, intents, occurrences, planning
from core.features.reminders.reading.parsed import Lead
from core.features.reminders.reading.splitting import mentioned
from core.features.reminders.store import Reminder, Reminders
from core.language.grammars import LANGUAGES
from core.language.time import grammar
from core.language.time.formatting import format_local_date
from core.language.time.phrase import Phrase
from core.language.time.recurrence import Timing
from core.language.wording import Language
from core.memory.hits import Hit
from core.memory.search import search

_SENTENCE = re.compile(r"(?:[^.!?\n]|(?<=\d)\.(?= ?\w)|\.(?=\S))+[.!?]*")
_GIVES_ITS_OWN_TIME = re.compile(r"\(.*\d.*\)$")
_MOST_HITS = 10
_LONGEST_READ = 2000
_LONGEST_SENTENCE = 200


@dataclass(frozen=True)
class Event:
    at: datetime
    source: str
    """Where its time came from, in words for the asker."""
    drawn_from: tuple[Item, ...] = ()


def find(request: Request, lead: Lead, when: Phrase | None, language: Language) -> list[Event]:
    """Return the times that the event may have, the soonest first. `when` is as much of its time as was given."""
    name = _without_opening(lead.event, language)
    found = [*_in_reminders(request, name, when)] or [*_in_memory(request, name, lead)]
    return sorted(
        {each.at: each for each in found if _is_at(request, each.at, when)}.values(), key=lambda each: each.at
    )


def of_reminder(reminder: Reminder, at: datetime) -> Event:
    return Event(at, _('your reminder "{text}"', text=one_line(cards.subject(reminder), 80)))


def _is_at(request: Request, at: datetime, when: Phrase | None) -> bool:
    return at > request.now and (when is None or grammar.covers(when, at, request.event.sent_at, request.zone))


def _in_reminders(request: Request, name: str, when: Phrase | None) -> Iterator[Event]:
    """Yield the asker's reminders of the event itself. One that names a time rings ahead of that, and says nothing."""
    for reminder in Reminders(request.tx, request.audience).upcoming():
        is_theirs = reminder.kind == "room" or (reminder.kind != "prompt" and _is_for_asker(request, reminder))
        languages = [each for each in LANGUAGES.values() if is_theirs and _is_about(reminder.text, name, each)]
        if not languages or _GIVES_ITS_OWN_TIME.search(reminder.text):
            continue
        if all((parts := mentioned(reminder.text, each)) and parts.when is None for each in languages):
            coming = (each.at for each in occurrences.waiting(reminder, request.zone) if _is_at(request, each.at, when))
            if at := next(coming, None):
                yield of_reminder(reminder, at)


def _is_for_asker(request: Request, reminder: Reminder) -> bool:
    return reminder.for_id == request.asker.id or (reminder.kind == "own" and not request.conversation.is_room)


def _in_memory(request: Request, name: str, lead: Lead) -> Iterator[Event]:
    """Yield the time that the asker last gave for it, unless they have called it off or changed it since."""
    hits = [hit for hit in search(request.memory, name, "open", most=_MOST_HITS) if _is_the_askers(request, hit)]
    for hit in sorted(hits, key=lambda hit: (hit.at, hit.id), reverse=True):
        for sentence in reversed(_SENTENCE.findall(hit.text[:_LONGEST_READ])):
            sentence = sentence.strip()
            if not names.is_within(fold(name), fold(sentence)) or sentence.endswith("?") or intents.read(sentence):
                continue
            languages = [each for each in LANGUAGES.values() if _is_about(sentence, name, each)]
            if any(each.requests.called_off.search(sentence) for each in languages):
                return
            times = (_time_stated(request, sentence, hit, lead, each) for each in languages)
            if at := next(filter(None, times), None):
                day = format_local_date(hit.at, request.zone)
                yield Event(at, _('"{text}", from {date}', text=one_line(sentence, 120), date=day), tuple(hit.sources))
                return


def _is_the_askers(request: Request, hit: Hit) -> bool:
    is_theirs = hit.author_id == request.asker.id or not request.conversation.is_room
    is_bethinks = hit.kind == "message" and hit.origin == "bethink"
    return is_theirs and hit.origin != "outside" and not is_bethinks and hit.valid_to is None


def _time_stated(request: Request, sentence: str, hit: Hit, lead: Lead, language: Language) -> datetime | None:
    parts = mentioned(sentence.rstrip(".!"), language) if len(sentence) <= _LONGEST_SENTENCE else None
    if parts is None or parts.when is None or parts.when.limit or not planning.is_exact_enough(parts.when, lead):
        return None
    timing = grammar.resolve(parts.when, hit.at, request.zone)
    if not isinstance(timing, Timing):
        return None
    return timing.repeat.next_after(request.now, request.zone) if timing.repeat else timing.first


def _is_about(text: str, name: str, language: Language) -> bool:
    """Return whether a text opens with the event, as "my late flight is…" does and "pack for my flight" does not."""
    parts = mentioned(text.rstrip(".!"), language) if names.is_within(fold(name), fold(text)) else None
    text = parts.subject if parts else text
    rest = _without_opening(text, language)
    room = len(name.split()) + (1 if rest != text else 0)
    return names.is_within(fold(name), fold(" ".join(rest.split()[:room])))


def _without_opening(text: str, language: Language) -> str:
    opening = language.requests.event_opening.match(text)
    return text[opening.end() :] if opening else text
