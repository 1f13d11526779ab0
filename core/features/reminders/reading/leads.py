"""Reads a time that counts back from an event: "30 minutes before my 3pm meeting"."""

from itertools import accumulate
from typing import NamedTuple

from core.features.reminders.reading import leftovers
from core.features.reminders.reading.context import gist_of
from core.features.reminders.reading.parsed import Lead, ReminderRequest
from core.features.reminders.reading.splitting import mentioned, split
from core.features.reminders.reading.subjects import is_to_do, without_connector
from core.language.time import grammar
from core.language.time.loose import AHEAD_OF_A_DAY, AHEAD_OF_A_TIME
from core.language.time.pieces import group
from core.language.wording import Language


class _Cut(NamedTuple):
    head: str
    lead: Lead
    tail: str
    is_event_next: bool
    may_be_how: bool
    """The words may be the task's own, as in "leave 20 minutes early"."""
    is_measured: bool
    """Otherwise it is only "before", which is taken as a lead if the event has a time of day."""


def read_lead(body: str, before: str, statement: str, language: Language) -> ReminderRequest | None:
    """Read a request's words, with the time `before` them or the `statement` that came first."""
    cut = _cut(body, language)
    if cut is None or leftovers.are_doubtful(f"{cut.head} {cut.tail}", language):
        return None
    event, task = _event_and_task(cut, statement, language)
    named = mentioned(event, language)
    to_do = split(task, language, sets_time=True) or (None if is_to_do(task, language) else mentioned(task, language))
    if named is None or to_do is None or _cut(f"{event} {task}", language):
        return None
    if not (cut.is_measured or (named.when and named.when.clocks)):
        return None
    said = ", ".join(filter(None, [before, *(each.when.text for each in (to_do, named) if each.when)]))
    when = grammar.parse(said, language.code)
    if said and (when is None or when.offset or when.limit or (when.repeats and not cut.lead.span.seconds)):
        return None
    if not cut.is_event_next and is_to_do(event, language) and not (when and when.clocks and not cut.may_be_how):
        return None  # It says nothing of what it is ahead of.
    name = _name(named.subject, language)
    subject = without_connector(to_do.subject, language)
    if language.requests.pointer.fullmatch(subject):
        subject = ""
    if when and not (name or subject):
        return None
    lead = Lead(cut.lead.span, name, cut.lead.in_the_evening)
    return ReminderRequest(subject or name, when, lead=lead)


def is_only_a_lead(text: str, language: Language) -> bool:
    cut = _cut(text, language)
    return cut is not None and not (cut.head or cut.tail)


def _cut(text: str, language: Language) -> _Cut | None:
    tokens = language.times.tokenise(text)
    found = language.requests.lead.search("".join(f"{token.word} " for token in tokens))
    if found is None:
        return None
    offsets = list(accumulate((len(token.word) + 1 for token in tokens), initial=0))
    first, last = tokens[offsets.index(found.start())], tokens[offsets.index(found.end()) - 1]
    length = grammar.parse(found["span"], language.code) if found["span"] else None
    usual = AHEAD_OF_A_TIME if group(found, "just") else AHEAD_OF_A_DAY
    span = usual if not found["span"] else length and length.span
    if not span:
        return None
    lead = Lead(span, "", in_the_evening=bool(group(found, "eve")))
    head, tail = text[: first.start].strip(" ,"), text[last.end :].strip(" ,")
    return _Cut(
        head,
        lead,
        tail,
        is_event_next=not found["last"],
        may_be_how=bool(group(found, "how")),
        is_measured=not group(found, "just"),
    )


def _event_and_task(cut: _Cut, statement: str, language: Language) -> tuple[str, str]:
    """Return the words about the event, and those about what to do ahead of it."""
    words = language.requests
    rest = f"{cut.head} {cut.tail}".strip()
    if statement and not cut.is_event_next:
        return gist_of(statement, language), rest
    text, head = (cut.tail, cut.head) if cut.is_event_next else (rest, "")
    opening = words.event_opening.match(text)
    joint = words.then_task.search(text, opening.end() if opening else 0)
    event, task = (text[: joint.start()], text[joint.end() :]) if joint else (text, "")
    if statement and words.pointer.fullmatch(event):
        event = gist_of(statement, language)
    return event, f"{head} {task}".strip()


def _name(words: str, language: Language) -> str:
    """Return an event's name with no more than its article, or nothing if it is only pointed at."""
    requests = language.requests
    opening = requests.event_opening.match(words)
    name = words[opening.start("name") :] if opening else words
    link = next((link for link in requests.stated.finditer(f"{name} ") if link.end() > len(name)), None)
    name = without_connector(name[: link.start()] if link else name, language)
    return "" if requests.pointer.fullmatch(name) or requests.pointer.fullmatch(words) else name
