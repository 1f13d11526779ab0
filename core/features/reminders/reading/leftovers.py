"""Finds words that are left in a request's subject although they bear on its time."""

import re

from core.features.reminders.reading.runs import Run, Sentence
from core.language.foreign import has_foreign_time
from core.language.time.phrase import Phrase
from core.language.wording import TAKEN, Language, SubjectWords


def bear_on_time(sentence: Sentence, taken: list[Run], when: Phrase, *, is_led: bool) -> bool:
    """Return whether what is not taken corrects, limits or shifts `when`. `is_led`: some of that stood ahead of it."""
    lead = f"{TAKEN} " if is_led else ""
    as_typed, with_marks = lead + sentence.marked(taken), lead + sentence.marked(taken, sentence.runs)
    if any(_lacks_its_anchor(run, sentence) for run in taken) or sentence.words.distance.search(as_typed):
        return True
    return any(_affect_the_time(line, when, sentence.language) for line in (as_typed, with_marks))


def rule_out(sentence: Sentence, taken: list[Run], when: Phrase, *, is_led: bool) -> bool:
    """Return whether what is not taken leaves `when` no fair default.

    Unlike `bear_on_time`, this lets an event on the day be: "Friday after the meeting" can ring on Friday morning.
    """
    words = sentence.words
    lead = f"{TAKEN} " if is_led else ""
    as_typed, with_marks = lead + sentence.marked(taken), lead + sentence.marked(taken, sentence.runs)
    if any(_lacks_its_anchor(run, sentence) for run in taken) or words.distance.search(as_typed):
        return True
    if any(_limit_the_time(line, when, sentence.language) for line in (as_typed, with_marks)):
        return True
    return any(_is_the_events(event, when) for event in words.event.finditer(as_typed))


def _is_the_events(event: re.Match[str], when: Phrase) -> bool:
    """Return whether an event limits a repeat, or may own the clock, as in "after the meeting at 3"."""
    if when.repeats and not (event["order"] or event["then"]):
        return True
    return bool(when.clocks) and not event["then"] and TAKEN in event.string[event.end() :]


def are_doubtful(text: str, language: Language) -> bool:
    """Return whether a text holds a correction, an exception, a condition, or a time in another language."""
    return _are_doubtful("".join(f"{token.word} " for token in language.times.tokenise(text)), language)


def _lacks_its_anchor(run: Run, sentence: Sentence) -> bool:
    """Return whether the run counts from something that is no time, as "one day before" does from "my checkup"."""
    words = sentence.words
    if sentence.word(run.start) in words.ahead_of and run.phrase.is_vague and run.phrase.clocks:
        return True  # "Before dinner at 7" gives the time of dinner.
    return sentence.word(run.end - 1) in words.needs_an_object and sentence.word(run.end) not in words.opens_a_task


def _are_doubtful(line: str, language: Language) -> bool:
    words = language.subjects
    if words.spoils.search(line) or has_foreign_time(line.split(), language.code):
        return True
    return any(not words.asks.search(line[: found.start()]) for found in words.condition.finditer(line))


def _limit_the_time(line: str, when: Phrase, language: Language) -> bool:
    words = language.subjects
    if _are_doubtful(line, language) or (when.repeats and words.limits_a_repeat.search(line)):
        return True
    is_day_open = when.repeats or not (when.has_day or when.span)
    return bool(is_day_open and words.own_day.search(line))


def _affect_the_time(line: str, when: Phrase, language: Language) -> bool:
    words = language.subjects
    if _limit_the_time(line, when, language):
        return True
    return any(_is_timed_by(event, when, words) for event in words.event.finditer(line))


def _is_timed_by(event: re.Match[str], when: Phrase, words: SubjectWords) -> bool:
    """Return whether an event sets the time.

    In "at 5 to stretch before dinner" it does not: an exact time came first.
    """
    ahead, behind = event.string[: event.start()], event.string[event.end() :]
    if event["question"] and words.asks.search(ahead):
        return TAKEN in behind
    if when.parts and not when.clocks and (event["then"] or event["order"]):  # "Tonight when I get home"
        return False
    if when.repeats and not event["order"]:
        return True
    if event["then"] and when.clocks and TAKEN in behind:  # "When I leave work at 5"
        return False
    has_instant = bool(when.clocks or (when.span and when.span.seconds))
    may_count_from_it = ahead.endswith(f"{TAKEN} ") and not (when.is_exact and (event["order"] or event["then"]))
    return not has_instant or TAKEN in behind or may_count_from_it
