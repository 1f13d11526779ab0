"""Hands what the reminder grammars have read to the router, with the function that carries it out."""

from collections.abc import Sequence
from functools import partial

from core.agent.request import Request
from core.base.replies import Reply
from core.features.lists import names
from core.features.reminders import changing, creating, intents, managing
from core.features.reminders.drafts import Draft
from core.features.reminders.intents import ReminderChange, ReminderQuery, ReminderRequest
from core.language import cues
from core.language.time.grammar import Phrase
from core.routing.intents import Match


def match(text: str) -> Match | None:
    match parsed := intents.read(text):
        case ReminderRequest():
            return to_set(parsed)
        case ReminderChange():
            return Match(parsed, changing.apply_change, parsed.verb, "reminder_query", is_certain=parsed.is_explicit)
        case ReminderQuery():
            return Match(parsed, managing.look_up, "list", "reminder_query")
    return None


def to_set(wanted: ReminderRequest) -> Match:
    if wanted.follows_the_last:
        return Match(wanted, creating.create_ahead_of_last, "set", "reminder_set", is_certain=False, may_ask=True)
    kind = "prompt" if wanted.is_prompt else "set"
    lacks_time = wanted.when is None and wanted.lead is None
    return Match(wanted, creating.create, kind, "reminder_set", lacks_time=lacks_time, may_ask=True)


def match_answer(draft: Draft, text: str, subjects: Sequence[str] = ()) -> Match | None:
    """Match the time that Bethink has asked for, or one of the options that it offered.

    `subjects` are those of the reminders that it asked to choose among.
    """
    place = cues.option_chosen(text)
    if draft.choice:
        if place is None:
            place = int(text) - 1 if text.isdecimal() and len(text) < 3 else _place_named(text, subjects)
        if place is None or not 0 <= place < len(draft.choice.among):
            return None
        return Match(place, _choose, draft.choice.verb, "reminder_query", may_ask=True)
    when = place if place is not None and place < len(draft.readings) else intents.read_time(text, draft.language)
    if when is None:
        return None
    return Match(when, partial(_complete, draft), "set", "reminder_set", may_ask=True)


def _place_named(text: str, subjects: Sequence[str]) -> int | None:
    """Return the place of the one subject that "the dentist one" names."""
    for name in intents.read_names(text):
        places = [place for place, subject in enumerate(subjects) if names.is_within(name, subject)]
        if len(places) == 1:
            return places[0]
    return None


def _choose(request: Request, place: int) -> Reply:
    return changing.choose(request, None, place)


def _complete(draft: Draft, request: Request, when: Phrase | int) -> Reply:
    return creating.complete_draft(request, draft, when)
