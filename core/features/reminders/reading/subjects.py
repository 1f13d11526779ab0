"""Reads what follows "remind me": a time, and a subject as it should read when it rings."""

import re

from core.features.reminders.reading.likeliest import likeliest
from core.features.reminders.reading.parsed import ReminderRequest
from core.features.reminders.reading.splitting import Split, mentioned, split
from core.language.time import grammar
from core.language.time.pieces import group
from core.language.wording import Language


def read_body(body: str, before: str, language: Language, *, is_noun: bool, is_own: bool) -> ReminderRequest | None:
    """Read a request's words, and the time `before` them.

    `is_noun`: they follow "set a reminder", and so can ask for nothing else. `is_own`: they are for the asker.
    """
    parts = split(body, language, before, sets_time=True)
    if parts is None or parts.when is None:
        parts = _at_its_own_time(body, before, language, is_noun=is_noun) or parts
    if parts is None and not before and (is_noun or language.requests.connector.match(body)):
        parts = _with_its_subjects_time(body, language)
    return _request(body, parts, language, is_noun=is_noun, is_own=is_own) if parts else None


def read_likeliest(
    body: str, before: str, language: Language, *, is_noun: bool, is_own: bool
) -> ReminderRequest | None:
    """Read words that `read_body` cannot, by the likeliest of their times."""
    parts = likeliest(body, language, before, is_to_do=is_to_do(body, language))
    return _request(body, parts, language, is_noun=is_noun, is_own=is_own) if parts else None


def _request(body: str, parts: Split, language: Language, *, is_noun: bool, is_own: bool) -> ReminderRequest | None:
    """Return the request, unless its subject shows that something else is asked for."""
    words = language.requests
    if _is_a_question_to_self(body, parts, language):
        return ReminderRequest(parts.subject, parts.when)
    is_connected = bool(words.connector.match(parts.subject))
    is_task = bool(words.task.search(parts.subject))
    question = words.asks_to_be_told.match(parts.subject)
    if question and not (
        group(question, "then") and parts.when and parts.when.clocks and body.endswith(parts.when.text)
    ):
        return None
    if not (is_connected or is_noun) and words.unread.match(parts.subject):
        return None
    subject = without_connector(parts.subject, language)
    if pointer := words.pointer.fullmatch(subject) or words.pointer.fullmatch(parts.subject):
        return ReminderRequest(pointer["word"], parts.when, points_back=True)
    if parts.when is None and subject and not (is_task or is_noun):  # "Remind me about Rome" asks to be told.
        return None
    if subject and not (is_own or is_connected or is_task or words.tells_them.match(subject)):
        return None  # The words may be more of who is meant.
    return ReminderRequest(subject, parts.when)


def without_connector(subject: str, language: Language) -> str:
    connector = language.requests.connector.match(subject)
    return language.requests.tidy(subject[connector.end() :].lstrip() if connector else subject)


def is_to_do(subject: str, language: Language) -> bool:
    task = language.requests.task.search(subject)
    return bool(task and not group(task, "topic"))


def _at_its_own_time(body: str, before: str, language: Language, *, is_noun: bool) -> Split | None:
    """Take the time that ends a subject, as in "that Bo's birthday is on 3 May", since no other is given."""
    first = language.requests.stated_first.fullmatch(body)
    links = (
        link for link in language.requests.stated.finditer(body) if _gives_the_time(link, language, is_noun=is_noun)
    )
    cuts = [(body[: link.start()], body[link.end() :]) for link in links]
    for subject, time in [(first["subject"], first["time"]), *cuts] if first else cuts:
        said = ", ".join(filter(None, [before, time]))
        parts = split(subject, language, said, sets_time=True)
        if parts and parts.when and parts.when.text == said and parts.when.filled.isdisjoint({"is_vague", "holiday"}):
            return parts
    return None


def _gives_the_time(link: re.Match[str], language: Language, *, is_noun: bool) -> bool:
    """Return whether a time follows the link, and is the reminder's. In "to ask if it is on Friday" it is not."""
    subject, time = link.string[: link.start()], grammar.parse(link.string[link.end() :], language.code)
    if time is None:
        return False
    if group(link, "verb"):
        return not is_to_do(subject, language)
    if group(link, "noun"):  # "To iron a shirt for Monday" is due before then.
        is_a_deadline = is_to_do(subject, language) and not (is_noun or time.clocks)
        return not (is_a_deadline or language.requests.books.search(subject))
    return True


def _with_its_subjects_time(body: str, language: Language) -> Split | None:
    """Let the subject give some of the time, as in "about tomorrow's meeting at 10" and "my 5pm pill every day"."""
    parts = mentioned(body, language, sets_time=True)
    if parts is None or parts.when is None:
        return None
    if is_to_do(body, language):  # A task may be due long before the day that it names.
        has_clock_alone = parts.when.clocks and (parts.when.repeats or parts.when.days_ahead == 0)
        return parts if has_clock_alone and not language.requests.books.search(body) else None
    return parts


def _is_a_question_to_self(body: str, parts: Split, language: Language) -> bool:
    """Return whether a question is the reminder's text, as in "in 4h did you call the bank?"."""
    when = parts.when
    is_led_by_time = bool(when and (when.span or when.clocks) and body.startswith(when.text))
    return is_led_by_time and bool(language.requests.checks_on_them.match(parts.subject))
