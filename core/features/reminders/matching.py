"""Hands what the reminder grammars have read to the router, with the function that carries it out."""

from functools import partial

from core.agent.request import Request
from core.base.replies import Reply
from core.features.reminders import creating, intents, managing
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
            return Match(parsed, managing.apply_change, parsed.verb, "reminder_query", is_certain=parsed.is_explicit)
        case ReminderQuery():
            return Match(parsed, managing.look_up, "list", "reminder_query")
    return None


def to_set(wanted: ReminderRequest) -> Match:
    kind = "prompt" if wanted.is_prompt else "set"
    return Match(wanted, creating.create, kind, "reminder_set", lacks_time=wanted.when is None, may_ask=True)


def match_answer(draft: Draft, text: str) -> Match | None:
    """Match the time that Bethink has asked for, or the place of one of the readings that it offered."""
    place = cues.option_chosen(text)
    when = place if place is not None and place < len(draft.readings) else intents.read_time(text)
    if when is None:
        return None
    return Match(when, partial(_complete, draft), "set", "reminder_set", may_ask=True)


def _complete(draft: Draft, request: Request, when: Phrase | int) -> Reply:
    return creating.complete_draft(request, draft, when)
