"""Reads a statement that comes with a request: "I have to return the books; remind me at 7"."""

from dataclasses import replace
from datetime import timedelta

from core.features.reminders.reading import leftovers
from core.features.reminders.reading.parsed import ReminderRequest
from core.features.reminders.reading.splitting import mentioned, split
from core.language.time import grammar
from core.language.time.once import times_of_day
from core.language.time.phrase import Phrase
from core.language.wording import Language

_JUST_BEFORE = timedelta(hours=3)
_HALF_A_DAY = timedelta(hours=12)


def statement_in(text: str, language: Language) -> str | None:
    """Return the statement, if the text is just one, and asks for nothing else."""
    words = language.requests
    found = words.context.fullmatch(text)
    if found is None or words.no_context.search(found["statement"]):
        return None
    return None if leftovers.are_doubtful(found["statement"], language) else found["statement"]


def gist_of(statement: str, language: Language) -> str:
    """Return a statement as a subject: "return the books"."""
    return language.requests.tidy(language.requests.gist.sub("", statement).strip())


def with_context(wanted: ReminderRequest, statement: str, language: Language) -> ReminderRequest | None:
    """Fill in from the statement the subject and the time that the request leaves out."""
    words = language.requests
    gist = gist_of(statement, language)
    parts = mentioned(statement, language)
    if parts is None:
        is_whole = wanted.subject and not wanted.points_back and wanted.when and not _lacks_a_day(wanted.when)
        return replace(wanted, subject=f"{wanted.subject} ({gist})") if is_whole else None
    is_denied = bool(words.called_off.search(gist))
    stated = None if is_denied or words.past.search(statement) else parts.when
    has_subject = bool(wanted.subject) and not wanted.points_back
    if is_denied and not has_subject:
        return None
    is_about_it = not has_subject or bool(words.pronoun.search(wanted.subject))
    when = wanted.when
    if stated and when is None:
        if has_subject and split(wanted.subject, language, stated.text, sets_time=True) is None:
            return None  # "…, remind me to leave in good time"
        when, gist = stated, _without_time(parts.subject, language)
    elif stated and when and _lacks_a_day(when) and stated.has_day:
        on_that_day = _on_the_day_of(stated, when, language)
        if not (is_about_it or _is_just_before(on_that_day, stated)):
            return None  # "My exam is tomorrow; remind me at 8 to study" may mean either day.
        when = on_that_day
        gist = gist if stated.clocks and stated.days_ahead is None else _without_time(parts.subject, language)
    elif stated and when and when.has_day and not (when.has_time or stated.has_day):
        when = grammar.complete(when, stated)  # "About the party on Friday. It starts at 7."
    if not has_subject:
        return replace(wanted, subject=gist, when=when, points_back=False)
    return replace(wanted, subject=f"{wanted.subject} ({gist})" if is_about_it else wanted.subject, when=when)


def _lacks_a_day(when: Phrase) -> bool:
    return when.has_time and not (when.has_day or when.span or when.repeats)


def _is_just_before(asked: Phrase, stated: Phrase) -> bool:
    gap = times_of_day(stated)[0] - times_of_day(asked)[0]
    return bool(stated.clocks) and timedelta() <= gap <= _JUST_BEFORE


def _without_time(rest: str, language: Language) -> str:
    """Return the gist of what is left of a statement, less a last word that led to its time."""
    links = (link for link in language.requests.stated.finditer(f"{rest} ") if link.end() > len(rest))
    link = next(links, None)
    return gist_of(rest[: link.start()] if link else rest, language)


def _on_the_day_of(stated: Phrase, asked: Phrase, language: Language) -> Phrase:
    """Put a time of day on the stated day. Ahead of a party at 9pm, "at 8" is in the evening."""
    if stated.clocks and asked.filled == {"clocks"} and len(asked.clocks) == 1 and asked.clocks[0].is_bare:
        after_noon = times_of_day(asked)[0] % _HALF_A_DAY + _HALF_A_DAY
        if after_noon <= times_of_day(stated)[0]:
            hour, minute = divmod(after_noon // timedelta(minutes=1), 60)
            asked = grammar.parse(f"{hour}:{minute:02}", language.code) or asked
    return grammar.complete(stated, asked)
