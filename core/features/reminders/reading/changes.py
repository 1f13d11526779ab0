"""Reads a change to a reminder that is set."""

import re
from dataclasses import replace

from core.features.reminders.reading.parsed import ME, ReminderChange
from core.features.reminders.reading.picking import is_pointer, is_wholly_read, picked
from core.features.reminders.reading.requests import read_request
from core.language.time import grammar
from core.language.time.phrase import Phrase
from core.language.time.pieces import group
from core.language.wording import Form, Language

_QUOTES = '"“”„«»'
_LONGEST_PICK = 12  # words
_LONGEST_NAME = 4  # words, in a message that does not speak of reminding


def read_change(text: str, language: Language) -> ReminderChange | None:
    words = language.changes
    change = _from_old_time(text, language) or _in_any_form(text, language)
    if change is None or not is_wholly_read(change.words, change.at, language):
        return None
    may_be_about_more = words.elsewhere.search(text) or len(change.words.split()) > _LONGEST_NAME
    if may_be_about_more and not words.reminding.search(text):
        return None
    return replace(change, is_explicit=bool(words.explicit.search(text)))


def read_repeated_request(text: str, language: Language) -> ReminderChange | None:
    """Read "remind me to pack tomorrow instead of today", or "an hour later", as a move of the one that is set."""
    request, old_time = _without_old_time(text, language)
    request, is_instead = language.changes.instead.subn("", request)
    is_shift = language.changes.shift.search(request)
    wanted = read_request(request, language) if old_time or is_instead or is_shift else None
    if wanted is None or wanted.when is None or wanted.who != ME or wanted.others or wanted.nags or wanted.lead:
        return None
    name = "" if wanted.points_back else wanted.subject
    if old_time or is_instead:  # But "every day, not on Fridays" makes an exception.
        return None if wanted.when.repeats else ReminderChange("move", name, old_time, wanted.when)
    return ReminderChange("move", name, to=wanted.when) if wanted.when.shifts and name else None


def _without_old_time(text: str, language: Language) -> tuple[str, Phrase | None]:
    """Cut an ending such as "instead of today" from the text, and return that time too."""
    found = language.changes.contrast.search(text)
    old_time = _time(found["time"], language) if found else None
    return (text[: found.start()], old_time) if found and old_time else (text, None)


def _from_old_time(text: str, language: Language) -> ReminderChange | None:
    request, old_time = _without_old_time(text, language)
    change = _in_any_form(request, language) if old_time else None
    if change is None or change.verb != "move" or change.at or (change.to and change.to.repeats):
        return None
    return replace(change, at=old_time)


def _in_any_form(text: str, language: Language) -> ReminderChange | None:
    for form in language.changes.forms:
        if (found := form.pattern.fullmatch(text)) and (change := _in_form(form, found, language)):
            return change
    return None


def _in_form(form: Form, found: re.Match[str], language: Language) -> ReminderChange | None:
    which, rest = group(found, "which"), group(found, "rest")
    if form.verb == "rename":
        return _renamed(form, *(_old_and_new(rest, language) if rest else (which, found["text"])), language)
    if rest and (moved := _to_new_time(form, rest, language, is_sooner=bool(group(found, "sooner")))):
        return moved
    if rest:  # With no time, a snooze takes its usual length.
        return _picking(replace(form, picks=("pointer",)), rest, language) if form.verb == "snooze" else None
    change = _picking(form, which, language)
    if change and group(found, "to"):
        to = _time(found["to"], language)
        return replace(change, to=to) if to else None
    return None if form.needs_day and not (change and change.at and change.at.has_day) else change


def _picking(form: Form, which: str, language: Language) -> ReminderChange | None:
    """Return the form's change to what the words pick, if they are enough to show that a reminder is meant."""
    words = language.changes
    everything = words.everything.match(which) if form.verb == "cancel" else None
    name, at = picked(which[everything.end() :] if everything else which, language)
    noun = words.noun.search(which)
    signs = {"name": name or everything, "time": at, "pointer": which}
    pick = next((kind for kind, sign in signs.items() if sign), "nothing")
    if not (noun or words.the_one.fullmatch(which) or pick in form.picks):
        return None
    is_all = form.verb == "cancel" and bool(everything or (noun and noun["plural"]))
    return ReminderChange(form.verb, name.strip(_QUOTES), at, everything=is_all)


def _old_and_new(rest: str, language: Language) -> tuple[str, str]:
    """Cut "the dentist reminder to call the vet" into the words that pick one, and its new text."""
    cuts = [(rest[: joint.start()], rest[joint.end() :]) for joint in language.changes.text_joint.finditer(rest)]
    if len(cuts) > 1 and picked(cuts[0][0], language) == ("", None) and not is_pointer(cuts[0][0], language):
        cuts = cuts[1:] if len(cuts) == 2 else []  # "my reminder to call Bo to call Al"
    return cuts[0] if cuts else (rest, "")


def _renamed(form: Form, which: str, text: str, language: Language) -> ReminderChange | None:
    if language.changes.no_text.match(text):
        return None
    words = text.split()
    endings = (language.changes.joint.fullmatch(" ".join(words[-count:])) for count in range(2, min(len(words), 5)))
    if any(ending and ending["to"] and grammar.parse(ending["time"], language.code) for ending in endings):
        return None  # "Change my reminder to say hi to 5pm"
    change = _picking(form, which, language) if text else None
    return replace(change, text=text.strip(_QUOTES)) if change else None


def _to_new_time(form: Form, rest: str, language: Language, *, is_sooner: bool) -> ReminderChange | None:
    """Cut "my 5pm to friday" where what follows is a time and what precedes picks a reminder."""
    words = rest.split()
    cuts = [
        (" ".join(words[:cut]), joint)
        for cut in range(min(len(words), _LONGEST_PICK))
        if (joint := language.changes.joint.fullmatch(" ".join(words[cut:])))
    ]
    for which, joint in sorted(cuts, key=lambda cut: not (cut[1]["to"] or cut[1]["by"] or cut[1]["later"])):
        to = _new_time(form, joint, language, is_sooner=is_sooner or bool(joint["sooner"]))
        change = _picking_by_old_time(form, which, language) if to else None
        if to is None or change is None:
            continue
        is_joined = joint.start("time") > 0
        if form.needs_joint and change.words and not is_joined:
            return None  # "Change the lunch reminder to pack dinner" gives a new text, which ends like a time.
        if form.needs_joint and joint["either"] and not (change.words or change.at):
            return None  # "Change the reminder for tomorrow" picks one, and gives no new time.
        if is_joined or to.span or not change.words or language.changes.noun.search(which):
            return replace(change, to=to)
    return None


def _picking_by_old_time(form: Form, which: str, language: Language) -> ReminderChange | None:
    """Read "the gym reminder from 6" too."""
    source = language.changes.source.search(which)
    old_time = _time(which[source.end() :], language) if source else None
    if source is None or old_time is None:
        return _picking(form, which, language)
    change = _picking(form, which[: source.start()], language)
    return change and replace(change, at=grammar.complete(change.at, old_time) if change.at else old_time)


def _new_time(form: Form, joint: re.Match[str], language: Language, *, is_sooner: bool) -> Phrase | None:
    words = language.changes
    text = joint["time"]
    if form.verb == "snooze":
        return _time(words.minutes.format(text) if text.isdecimal() and not joint["to"] else text, language)
    if not joint["to"] and (form.counts_on or joint["by"]):
        shift = grammar.parse((words.earlier if is_sooner else words.later).format(text), language.code)
        if shift and shift.shifts:
            return shift
    return _time(text, language)


def _time(text: str, language: Language) -> Phrase | None:
    phrase = grammar.parse(text, language.code) or grammar.parse(language.requests.at.format(text), language.code)
    return None if phrase and phrase.limit else phrase
