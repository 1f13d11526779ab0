"""Picks the likeliest time from a request that is surely for a reminder, when no split accounts for all its words.

Whatever else speaks of time stays in the subject, where the confirmation and the ring show it. Words that correct the
time, limit it or count from it still spoil the reading.
"""

from core.features.reminders.reading import leftovers
from core.features.reminders.reading.runs import Run, Sentence
from core.features.reminders.reading.splitting import Split, fits, is_free, is_qualified, names_a_time
from core.language.time.once import HOUR, PARTS, times_of_day
from core.language.time.phrase import Phrase
from core.language.wording import TAKEN, Language


def likeliest(text: str, language: Language, before: str, *, is_to_do: bool) -> Split | None:
    """Split a request's words. `is_to_do`: its subject is a task, which may be due long before a day that it names."""
    sentence = Sentence(text, language)
    if sentence.words.stray.search(sentence.marked([], sentence.runs)) or language.changes.noun.search(text):
        return None
    named = [run for run in sentence.runs if names_a_time(run, sentence)]
    is_led = bool(before) or any(run.start == 0 and is_free(run, sentence) for run in named)
    if is_led:  # In "tomorrow to call Bo by 5", the limit is the task's.
        named = [run for run in named if not (run.start and run.phrase.limit)]
    apart = _joined([], [run for run in named if _stands_apart(run, sentence)], sentence, before)
    lent = [run for run in named if run not in apart and _may_lend(run, apart, sentence, before, is_to_do=is_to_do)]
    taken = _joined(apart, lent, sentence, before)
    when = sentence.time_of(taken, before)
    if when is None or when.shifts or _is_past(when) or (not is_to_do and language.requests.past.search(text)):
        return None
    if any(_is_changed(run, sentence) for run in taken) or leftovers.rule_out(
        sentence, taken, when, is_led=bool(before)
    ):
        return None
    if any(_is_a_rival(run, when, sentence, is_led=is_led) for run in sentence.runs if run not in taken):
        return None
    if sentence.words.event.match(sentence.marked(apart).removeprefix(f"{TAKEN} ")):
        return None  # In "tomorrow after the meeting to call Bo", nothing shows where the subject begins.
    return Split(sentence.without(apart), when)


def _joined(taken: list[Run], more: list[Run], sentence: Sentence, before: str) -> list[Run]:
    """Add each run that fits the time so far."""
    for run in more:
        if fits(run, sentence, taken, before):
            taken = sorted([*taken, run], key=lambda each: each.start)
    return taken


def _stands_apart(run: Run, sentence: Sentence) -> bool:
    """Return whether the subject reads whole without the run."""
    words = sentence.words
    last, first = sentence.word(run.start - 1), sentence.word(run.start)
    if is_free(run, sentence):
        return True
    if _is_owned(run, sentence) or last in words.states | words.adds_another or first[0].isdigit():
        return False
    is_event_next = words.event.match("".join(f"{token.word} " for token in sentence.tokens[run.end :]))
    return first in words.opens_plainly or (last not in words.binds and bool(is_event_next))


def _is_owned(run: Run, sentence: Sentence) -> bool:
    """Return whether it is part of a noun: "the Friday meeting", "tomorrow's game", "tickets for Friday"."""
    words = sentence.words
    is_possessive = bool(words.possessive.search(sentence.typed(run.start, run.end)))
    return (
        is_possessive or sentence.word(run.start - 1) in words.owns or sentence.word(run.start) in words.opens_a_topic
    )


def _may_lend(run: Run, apart: list[Run], sentence: Sentence, before: str, *, is_to_do: bool) -> bool:
    """Return whether a time in the subject may be the reminder's too."""
    words, requests = sentence.words, sentence.language.requests
    if sentence.word(run.start - 1) in words.adds_another:
        return False
    so_far = sentence.time_of(apart, before)
    if so_far and so_far.repeats:
        return True
    if so_far and (before or apart[0].start == 0):  # "At 5 about tomorrow's game" is at the next 5.
        return False
    if run.phrase.repeats and run.phrase.is_exact:
        return True
    if sentence.word(run.start) in words.opens_a_topic and requests.books.search(sentence.text):
        return False
    if not is_to_do:
        return True
    following = sentence.word(run.end)
    ends_a_clause = not following.isalpha() or following in words.resumes
    is_in_a_name = _is_owned(run, sentence) or sentence.word(run.start).isdigit() or not ends_a_clause
    return not (is_in_a_name or requests.checks.search(sentence.text))


def _is_past(when: Phrase) -> bool:
    return (when.days_ahead or 0) < 0 or when.which == "last" or bool(when.period and when.period.number < 0)


def _is_changed(run: Run, sentence: Sentence) -> bool:
    """Return whether what follows changes the time. A day stays that day in "tomorrow after the meeting"."""
    following = sentence.word(run.end)
    is_a_day = (run.phrase.has_day or run.phrase.repeats) and not run.phrase.clocks
    is_only_told_more = following in sentence.words.states or (is_a_day and following in sentence.words.order)
    return is_qualified(run, sentence) and not is_only_told_more


def _is_a_rival(run: Run, when: Phrase, sentence: Sentence, *, is_led: bool) -> bool:
    """Return whether a run that stays in the subject shows that `when` is not all that was asked for, or too late."""
    phrase = run.phrase
    if sentence.word(run.start - 1) in sentence.words.adds_another or phrase.offset or phrase.hop or phrase.until:
        return True
    if phrase.repeats:
        return not _is_owned(run, sentence)
    if phrase.zone or (phrase.lasting and phrase.lasting.days):
        return bool(when.clocks or when.repeats)
    if phrase.clocks and when.clocks and not is_led:  # Either may be the event's.
        return is_free(run, sentence)
    if phrase.clocks and not (when.has_time or when.span or phrase.has_day):
        return times_of_day(phrase)[0] <= PARTS["morning"] * HOUR
    return False
