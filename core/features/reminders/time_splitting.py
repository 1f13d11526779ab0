"""Tells the time in a request from its subject. A time word that belongs to neither spoils the reading."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from core.features.reminders import leftovers
from core.language.time import grammar
from core.language.time.parsing import Parser
from core.language.time.phrase import Phrase
from core.language.time.pieces.terms import MONTH, PART, UNIT, WEEKDAY
from core.language.time.tokens import Token, tokenise
from core.language.time.zones import find_zone


def _any_of(words: str) -> re.Pattern[str]:
    return re.compile("|".join(map(re.escape, words.split())))


# What follows one of these is the thing spoken of, not the time of the reminder.
_BINDS = _any_of(
    "for about of from by before after until since than the a an my our your his her their its this that last next "
    "is are was be it happy merry good black to on at in around past between early late previous same mid closest"
)
_OWNS = _any_of("for about of from the a an my our your his her their")
_IS_NUMBERED = _any_of(
    "room chapter page bus gate number no line platform level floor episode season part step version unit flat "
    "apartment route channel table size item lesson week day question section buy get take order grab up"
)
_ADDS_ANOTHER = _any_of("and or then again also not except but")
_CHANGES_IT = _any_of("before after prior early earlier ahead later ago or until except unless but onwards time is -")
_RESUMES = _any_of("to about that with and so for if because regarding re i at in , : ; ( ! …")
_IS_ALSO_A_WORD = re.compile(r"sun|sat|wed|mon|mar|may|march|second|first|third|last", re.IGNORECASE)
_TIME_WORD = re.compile(
    rf"\b(?:every (?!one |thing )|(?:today|tonight|tomorrow|yesterday|noon|midnight|oclock|utc|gmt|weekdays|weekends) "
    rf"|\d\d?:\d\d|\d [ap]m |at [012]?\d |{MONTH} \d|\d(?:th)? (?:of )?{MONTH} |\d\d?[/.-]\d\d?[/.-]\d"
    rf"|{UNIT}(?<!\b\w) (?:before|after|prior|early|earlier|ahead|later|from|in advance) |(?:in|within) \S+ {UNIT} "
    rf"|(?:next|this) (?:week|month|year|{PART}|spring|summer|autumn|fall|winter) |end of (?:the |next )?{UNIT} "
    rf"|(?:except|excluding|unless|but not|skip|skipping) (?:\w+ )?(?:{WEEKDAY}|week|holiday|bank|public|{MONTH}))"
)
_UNKNOWN_ZONE = re.compile(r"\s*\(?(?:[A-Z]{1,3}[SD]?T\b|(?!to |about |that |it|the )(?:[\w'’]+ ){1,2}time\b|[+-]\d)")


class Split(NamedTuple):
    subject: str
    when: Phrase | None


class _Run(NamedTuple):
    """Tokens that read as a time, or as part of one."""

    start: int
    end: int
    phrase: Phrase


def split(text: str, before: str = "", *, sets_time: bool = False) -> Split | None:
    """Split a request into its time and its subject, or return None if the time is not wholly understood.

    `before` is a time that stood ahead of the request. With `sets_time`, a reminder will ring at that time, so nothing
    in the subject may bear on it.
    """
    tokens = tokenise(text)
    runs = list(_runs(text, tokens))
    taken: list[_Run] = []
    for run in runs:
        if _is_free(run, text, tokens) and _fits(run, _joined(before, [*taken, run], text, tokens), taken, before):
            taken.append(run)
    said = _joined(before, taken, text, tokens)
    when = grammar.parse(said) if said else None
    if (said and when is None) or any(_is_qualified(run, text, tokens) for run in taken):
        return None
    is_led = bool(before) or bool(taken and taken[0].start == 0)
    if not all(run in taken or _is_harmless(run, when, text, tokens, is_led=is_led) for run in runs):
        return None
    in_runs = {place for run in runs for place in range(run.start, run.end)}
    if _TIME_WORD.search("".join("| " if n in in_runs else f"{token.word} " for n, token in enumerate(tokens))):
        return None
    if sets_time and when and _has_leftovers(tokens, runs, taken, when, is_led=bool(before)):
        return None
    for run in reversed(taken):
        left = text[: tokens[run.start].start].rstrip(" ,")
        right = text[tokens[run.end - 1].end :].removeprefix(".")
        text = f"{left} {right.lstrip()}" if right[:1] != "," else left + right
    return Split(text.strip(" ,:;-–—"), when)


def _has_leftovers(tokens: list[Token], runs: list[_Run], taken: list[_Run], when: Phrase, *, is_led: bool) -> bool:
    def spelt(marked: list[_Run]) -> str:
        words = [token.word for token in tokens]
        for run in reversed(marked):
            words[run.start : run.end] = [leftovers.TAKEN if run in taken else leftovers.KEPT]
        return "".join(f"{word} " for word in ([leftovers.TAKEN, *words] if is_led else words))

    if any(_lacks_its_anchor(run, tokens) for run in taken) or leftovers.is_measured_from_an_event(spelt(taken)):
        return True
    return leftovers.affect_the_time(spelt(taken), when) or leftovers.affect_the_time(spelt(runs), when)


def _lacks_its_anchor(run: _Run, tokens: list[Token]) -> bool:
    """Return whether the run counts from something that is no time, as "one day before" does from "my checkup"."""
    if tokens[run.start].word == "before" and run.phrase.clocks:  # "Before dinner at 7" gives the time of dinner.
        return True
    following = tokens[run.end].word if run.end < len(tokens) else ""
    return tokens[run.end - 1].word in ("before", "after", "from", "to", "of") and following != "to"


def _runs(text: str, tokens: list[Token]) -> Iterator[_Run]:
    parser = Parser(tokens)
    place = 0
    while place < len(tokens):
        found = None if _starts_no_time(place, text, tokens) else parser.longest(place)
        if found:
            yield _Run(place, *_without_subject(place, *found, text, tokens))
        place = found[0] if found else place + 1


def _without_subject(start: int, end: int, phrase: Phrase, text: str, tokens: list[Token]) -> tuple[int, Phrase]:
    """Give the run's last token back if it only looks like part of the time.

    It does in "at 5 a parcel comes" and "tomorrow 2 pills".
    """
    is_article = tokens[end - 1].word == "a" and text[tokens[end - 1].start - 1] == " "
    is_quantity = tokens[end - 1].word.isdigit() and end < len(tokens) and re.search("[^s]s$", tokens[end].word)
    if end < len(tokens) and (is_article or (is_quantity and phrase.clocks and tokens[end - 2].word != "at")):
        return Parser(tokens[: end - 1]).longest(start) or (end, phrase) if end - start > 1 else (end, phrase)
    return end, phrase


def _starts_no_time(place: int, text: str, tokens: list[Token]) -> bool:
    """Return whether the token is the subject's, as in "room 5 tomorrow" and "movie night tomorrow"."""
    if place == 0:
        return False
    token = tokens[place]
    last = tokens[place - 1]
    following = tokens[place + 1].word if place + 1 < len(tokens) else ""
    if token.word.isdigit():
        is_attached = last.end == token.start and last.word.isalpha()
        return is_attached or bool(_IS_NUMBERED.fullmatch(last.word) and following not in ("am", "pm", "oclock"))
    if token.word == "for" and following.isdigit():  # "a table for 4 tomorrow"
        return not any(re.fullmatch(rf"{UNIT}|times", each.word) for each in tokens[place + 2 : place + 3])
    if re.fullmatch(f"{PART}s?", token.word):
        return (
            token.word == "night" or bool(_BINDS.fullmatch(last.word)) or following not in ("tomorrow", "today", "of")
        )
    is_word = _IS_ALSO_A_WORD.fullmatch(text[token.start : token.end]) and _OWNS.fullmatch(last.word)
    return bool(is_word) and not following[:1].isdigit()


def _words(run: _Run, text: str, tokens: list[Token]) -> str:
    return text[tokens[run.start].start : tokens[run.end - 1].end]


def _joined(before: str, runs: list[_Run], text: str, tokens: list[Token]) -> str:
    return ", ".join(filter(None, [before, *(_words(run, text, tokens) for run in runs)]))


def _is_free(run: _Run, text: str, tokens: list[Token]) -> bool:
    """Return whether the run stands apart from the subject."""
    first = tokens[run.start].word
    slots = run.phrase.filled
    following = tokens[run.end].word if run.end < len(tokens) else ","
    is_one_number = run.end - run.start == 1 and first.isdigit() and not run.phrase.has_day
    if _words(run, text, tokens).endswith(("'s", "’s")) and following != ",":
        return False
    if run.start == 0:
        is_loose = is_one_number or slots == {"zone"} or (first in ("the", "for", "about") and not run.phrase.clocks)
        return not is_loose or bool(_RESUMES.fullmatch(following)) or (first == "for" and not is_one_number)
    last = tokens[run.start - 1].word
    is_particle = last in ("on", "in", "to", "it", "this", "that") and (
        first in ("on", "in", "at", "every") or last in ("it", "this", "that") or run.phrase.days_ahead is not None
    )
    if (_BINDS.fullmatch(last) and not is_particle) or _ADDS_ANOTHER.fullmatch(last) or is_one_number:
        return False
    if first == "about" or slots == {"zone"} or (first == "for" and not run.phrase.lasting):
        return False
    is_bare_hour = first.isdigit() and run.phrase.clocks[:1] == ((int(first), 0, True),) and not run.phrase.parts
    if is_bare_hour and tokens[run.start + 1].word not in ("oclock", "ish"):  # "Watch Rocky 4 tomorrow"
        return False
    is_plain = first in ("at", "on", "in", "every", "tomorrow", "today", "tonight")
    return bool(_RESUMES.fullmatch(following)) or (is_plain and not tokens[run.end - 1].word[0].isdigit())


def _fits(run: _Run, said: str, taken: list[_Run], before: str) -> bool:
    """Return whether the run adds to the time so far."""
    whole = grammar.parse(said)
    if run.start and run.phrase.filled <= {"lasting", "count", "until", "start"}:
        return bool(whole and whole.repeats)
    if not (taken or before):
        return True
    if run.phrase.filled == {"is_vague"} and whole and whole.clocks:  # "At 9 to take pills after breakfast"
        return False
    is_listed = whole and any(
        len(getattr(whole, name)) > len(getattr(run.phrase, name)) > 0
        for name in ("clocks", "weekdays", "parts", "month_days")
    )
    return whole is not None and not is_listed


def _is_qualified(run: _Run, text: str, tokens: list[Token]) -> bool:
    """Return whether what follows changes the time in a way that the grammar does not know."""
    if run.end == len(tokens):
        return False
    word = tokens[run.end].word
    rest = text[tokens[run.end - 1].end :]
    if word == "-":
        return rest[0] == "-" or rest.lstrip(" -")[:1].isdigit()
    if word == "in" and run.phrase.clocks and not run.phrase.zone:  # "At 5 in London" may be London's 5 or not.
        names = [token.word for token in tokens[run.end + 1 : run.end + 3]]
        return bool(find_zone(" ".join(names)) or find_zone(" ".join(names[:1])))
    return bool(_CHANGES_IT.fullmatch(word) or (run.phrase.clocks and _UNKNOWN_ZONE.match(rest)))


def _is_harmless(run: _Run, when: Phrase | None, text: str, tokens: list[Token], *, is_led: bool) -> bool:
    """Return whether a run that stays in the subject could not have been meant to change the time."""
    phrase, slots = run.phrase, run.phrase.filled
    first = tokens[run.start].word
    last = tokens[run.start - 1].word if run.start else ""
    is_alone = run.end - run.start == 1
    is_owned = bool(_OWNS.fullmatch(last) or _OWNS.fullmatch(first) or _words(run, text, tokens).endswith("'s"))
    if slots <= {"lasting", "count"}:
        return not (when and when.repeats and phrase.lasting and phrase.lasting.days > 1)
    if slots == {"zone"}:
        return not (when and when.clocks) or (is_alone and run.end < len(tokens))
    if is_alone and (first.isdigit() or re.fullmatch(r"\d+th|\d/\d|\d+\.\d+", first)) and run.end < len(tokens):
        return last not in ("at", "by", "before", "after", "until")
    if is_alone and first.isdigit():
        return bool(when and when.has_time) or when is None
    if slots <= {"holiday", "is_vague", "months"}:
        return True
    if slots == {"month_days"} and run.end < len(tokens) and tokens[run.end].word not in ("of", ","):
        return tokens[run.end].word.isalpha()  # "on the 3rd floor"
    if phrase.repeats:
        return is_alone and is_owned and run.end < len(tokens)  # "the weekly report"
    if when is None or _ADDS_ANOTHER.fullmatch(last) or phrase.offset:
        return False
    if when.span and not phrase.span and (is_led or is_owned):
        return True
    is_said = (not phrase.has_day or when.has_day or when.repeats) and (not phrase.has_time or when.has_time)
    is_object = is_owned and (tokens[0].word == "to" or any(token.word == "to" for token in tokens[: run.start]))
    return not phrase.span and (
        (is_said and (is_led or is_owned)) or (is_object and (is_led or "for" not in (first, last)))
    )
