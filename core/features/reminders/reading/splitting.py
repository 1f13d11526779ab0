"""Tells the time in a request from its subject. A time word that belongs to neither spoils the reading."""

import re
from typing import NamedTuple

from core.features.reminders.reading import leftovers
from core.features.reminders.reading.runs import Run, Sentence
from core.language.time.phrase import ClockTime, Phrase
from core.language.time.zones import find_zone
from core.language.wording import Language

_PAUSES = frozenset({"", ",", ":", ";", "(", "!", "…"})
_LISTS = ("clocks", "weekdays", "parts", "month_days")
_NEEDS_A_DAY = ("week", "month", "year")
_A_FIGURE = re.compile(r"\d+[^\W\d]*|\d+\.\d*|\d/\d")


class Split(NamedTuple):
    subject: str
    when: Phrase | None


def split(text: str, language: Language, before: str = "", *, sets_time: bool = False) -> Split | None:
    """Split a request into its time and its subject, or return None if the time is not wholly understood.

    `before` is a time that stood ahead of the request. With `sets_time`, a reminder will ring at that time, so nothing
    in the subject may bear on it.
    """
    sentence = Sentence(text, language)
    taken: list[Run] = []
    for run in sentence.runs:
        if is_free(run, sentence) and fits(run, sentence, taken, before):
            taken.append(run)
    when = sentence.time_of(taken, before)
    if ((taken or before) and when is None) or not _is_all_read(sentence, taken):
        return None
    is_led = bool(before) or bool(taken and taken[0].start == 0)
    leads_on = sentence.words.opens_a_task | sentence.words.opens_a_topic
    is_settled = is_led or any(sentence.word(run.end) in leads_on for run in taken)
    if not all(run in taken or _is_harmless(run, when, sentence, is_led=is_settled) for run in sentence.runs):
        return None
    if is_led and when and not when.repeats and any(run.phrase.limit and run.start for run in taken):
        return None  # In "tomorrow to call Bo by 5", the limit may be only the task's.
    if sets_time and when and leftovers.bear_on_time(sentence, taken, when, is_led=bool(before)):
        return None
    return Split(sentence.without(taken), when)


def mentioned(text: str, language: Language, *, sets_time: bool = False) -> Split | None:
    """Split a text into the time that it speaks of, wherever that stands, and the rest: "my 3pm meeting on Friday".

    Return None if it speaks of several times, or of one that is not wholly understood. With `sets_time`, a reminder
    will ring then, so some of it must stand apart or be exact, and none come first: "at 5 about tomorrow's game".
    """
    sentence = Sentence(text, language)
    taken = [run for run in sentence.runs if names_a_time(run, sentence)]
    when = sentence.time_of(taken)
    if not _is_all_read(sentence, taken) or (taken and (when is None or (len(taken) > 1 and _has_a_list(when, taken)))):
        return None
    if sets_time and (
        when is None
        or taken[0].start == 0
        or not any(is_free(run, sentence) or _is_an_events_hour(run, sentence) for run in taken)
        or any(sentence.word(run.start - 1) in sentence.words.adds_another for run in taken)
        or leftovers.bear_on_time(sentence, taken, when, is_led=False)
    ):
        return None
    if sets_time and not any(is_free(run, sentence) for run in taken):
        return Split(text, when)  # Its time is part of its name.
    return Split(sentence.without([_with_its_link(run, sentence) for run in taken]), when)


def _is_an_events_hour(run: Run, sentence: Sentence) -> bool:
    """Return whether it stands between an article and a noun, as in "my 4pm appointment"."""
    articles = sentence.words.owns - sentence.words.opens_a_topic
    return run.phrase.is_exact and sentence.word(run.start - 1) in articles and sentence.word(run.end).isalpha()


def _with_its_link(run: Run, sentence: Sentence) -> Run:
    """Return the run with the word that ties it to a noun, as "for" does in "dinner for Friday"."""
    return run._replace(start=run.start - 1) if sentence.word(run.start - 1) in sentence.words.opens_a_topic else run


def names_a_time(run: Run, sentence: Sentence) -> bool:
    if run.phrase.filled <= {"lasting", "count", "zone", "is_vague", "holiday", "months"}:
        return False
    return not (run.is_one_word and _A_FIGURE.fullmatch(sentence.word(run.start)))


def _is_all_read(sentence: Sentence, taken: list[Run]) -> bool:
    has_stray_words = sentence.words.stray.search(sentence.marked([], sentence.runs))
    return not (has_stray_words or any(is_qualified(run, sentence) for run in taken))


def is_free(run: Run, sentence: Sentence) -> bool:
    """Return whether the run stands apart from the subject."""
    words, phrase = sentence.words, run.phrase
    last, first, following = (sentence.word(place) for place in (run.start - 1, run.start, run.end))
    resumes = following in _PAUSES or following in words.resumes
    is_one_number = run.is_one_word and first.isdigit() and not phrase.has_day
    if words.possessive.search(sentence.typed(run.start, run.end)) and following not in ("", ","):
        return False
    if run.start == 0:
        is_loose = is_one_number or phrase.filled == {"zone"} or (first in words.opens_loosely and not phrase.clocks)
        return resumes or not is_loose
    is_bound = last in words.binds and not words.particle.fullmatch(f"{last} {first}")
    if is_bound or last in words.adds_another or is_one_number or phrase.filled == {"zone"}:
        return False
    if first in words.opens_a_topic and not phrase.lasting:
        return False
    is_bare_hour = first.isdigit() and phrase.clocks[:1] == (ClockTime(int(first), is_bare=True),) and not phrase.parts
    if is_bare_hour and sentence.word(run.start + 1) not in words.after_a_clock:  # "Watch Rocky 4 tomorrow"
        return False
    may_count = sentence.word(run.end - 1)[0].isdigit() and not words.ends_in_a_number
    return resumes or (first in words.opens_plainly and not may_count)


def fits(run: Run, sentence: Sentence, taken: list[Run], before: str) -> bool:
    """Return whether the run adds to the time so far."""
    whole = sentence.time_of([*taken, run], before)
    if run.start and run.phrase.filled <= {"lasting", "count", "until", "start"}:
        return bool(whole and whole.repeats)
    if not (taken or before):
        return True
    if run.phrase.filled == {"is_vague"} and whole and whole.has_time:  # "At 9 to take pills after breakfast"
        return False
    if (earlier := sentence.time_of(taken, before)) and _is_another_time(run.phrase, earlier):
        return False
    return whole is not None and not _has_a_list(whole, [run])


def _is_another_time(later: Phrase, earlier: Phrase) -> bool:
    """Return whether it is the subject's own, as in "Friday about the sale next week" or "tonight for a 9am bus"."""
    if later.filled == {"period"}:
        return earlier.has_day
    if earlier.days_ahead is not None and later.weekdays:
        return True
    is_morning = earlier.parts == ("morning",)
    return bool(earlier.parts) and any(not clock.is_bare and (clock.hour < 12) != is_morning for clock in later.clocks)


def _has_a_list(whole: Phrase, runs: list[Run]) -> bool:
    """Return whether runs that stand apart were read as items of one list."""
    return any(len(getattr(whole, name)) > len(getattr(run.phrase, name)) > 0 for name in _LISTS for run in runs)


def is_qualified(run: Run, sentence: Sentence) -> bool:
    """Return whether what follows changes the time in a way that the grammar does not know, or may make it none."""
    if sentence.may_be_a_number(run):
        return True
    words = sentence.words
    following = sentence.word(run.end)
    rest = sentence.text[sentence.tokens[run.end - 1].end :]
    if following == "-":
        return rest[0] == "-" or rest.lstrip(" -")[:1].isdigit()
    if following in words.in_a_place and run.phrase.clocks and not run.phrase.zone:
        name, more = sentence.word(run.end + 1), sentence.word(run.end + 2)
        return bool(find_zone(f"{name} {more}") or find_zone(name))  # "At 5 in London" may be London's 5 or not.
    if run.phrase.is_exact and following in words.order and sentence.word(run.end + 1).isalpha():
        return False  # "At 5pm before I leave"
    return following in words.changes_it or bool(run.phrase.clocks and words.unknown_zone.match(rest))


def _is_harmless(run: Run, when: Phrase | None, sentence: Sentence, *, is_led: bool) -> bool:
    """Return whether a run that stays in the subject could not have been meant to change the time."""
    words, phrase, slots = sentence.words, run.phrase, run.phrase.filled
    last, first, following = (sentence.word(place) for place in (run.start - 1, run.start, run.end))
    is_possessive = words.possessive.search(sentence.typed(run.start, run.end))
    is_owned = last in words.owns or first in words.owns or bool(is_possessive)
    if slots <= {"lasting", "count"}:
        return not (when and when.repeats and phrase.lasting and phrase.lasting.days > 1)
    if slots == {"zone"}:
        return not (when and when.clocks) or (run.is_one_word and bool(following))
    if run.is_one_word and _A_FIGURE.fullmatch(first) and following:
        return last not in words.before_a_clock
    if run.is_one_word and first.isdigit():  # "To pay invoice 7"
        return when is None or when.has_time or (last.isalpha() and last not in words.binds | words.adds_another)
    if slots <= {"holiday", "is_vague", "months"}:
        return True
    if slots == {"month_days"} and following.isalpha() and following not in words.needs_an_object:
        return True  # "On the 3rd floor"
    if phrase.repeats:
        return run.is_one_word and is_owned and bool(following)  # "The weekly report"
    if when is None or last in words.adds_another or phrase.offset:
        return False
    if (when.span and not phrase.span and (is_led or is_owned)) or (is_led and last in words.states):
        return True
    if phrase.has_day and when.every and when.every.unit in _NEEDS_A_DAY and not when.has_day:
        return False  # "Weekly about the Monday meeting" is on Mondays.
    if phrase.clocks and when.repeats and not when.has_time:
        return False  # So is "my 5pm pill every day" at 5.
    if is_led and phrase.has_day and when.has_day and not phrase.limit:
        return True
    is_said = (not phrase.has_day or when.has_day or when.repeats) and (not phrase.has_time or when.has_time)
    is_in_task = any(token.word in words.opens_a_task for token in sentence.tokens[: run.start])
    is_object = is_owned and is_in_task and (is_led or words.opens_a_topic.isdisjoint((first, last)))
    return not phrase.span and ((is_said and (is_led or is_owned)) or is_object)
