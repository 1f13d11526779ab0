"""Reminders as a tool, for the languages and wordings that the grammar does not know."""

import re
from datetime import datetime, timedelta
from typing import Annotated, Literal

from pydantic import BeforeValidator, Field, WithJsonSchema

from core.agent import own_words
from core.agent.request import Refused, Request
from core.agent.tools import ToolOutcome, internal_tool
from core.base.i18n import N_, _
from core.base.ids import Item
from core.base.replies import Reply
from core.features.reminders import cards, creating, managing, store, tool_calls
from core.features.reminders.drafts import Draft
from core.features.reminders.store import Reminder, Reminders
from core.language.time.describing import describe_repeat
from core.language.time.recurrence import Timing

_LISTED = 50
_COMPARED = 400  # times of a repeat


def _with_time_of_day(written: object) -> object:
    """Refuse a bare date, which would be read as midnight."""
    if isinstance(written, str) and re.fullmatch(r"\d{4}-\d\d-\d\d", written.strip()):
        raise ValueError(f"give the time of day too, as {written.strip()}T09:00")
    return written


LocalTime = Annotated[datetime, BeforeValidator(_with_time_of_day), WithJsonSchema({"type": "string"})]
"""JSON Schema's `date-time` must have a zone, and a server that enforces it makes the model write one."""


@internal_tool(
    "keeps",
    read_actions=("list",),
    is_everyday=True,
    titles=tool_calls.TITLES,
    labels={"text": N_("Text")},
    describe=tool_calls.describe,
    is_harmless=tool_calls.is_harmless,
    triggers=("remind me", "reminder", "snooze"),
    guide="Give at or in_seconds, never both. To change a reminder, list them first for its id. An rrule follows"
    " RFC 5545, starts from at, and may have COUNT or UNTIL. until_done repeats until they say that it is done."
    " Write at on the person's clock, with no Z. rename takes the new text. move changes a whole repeat, and snooze"
    " only its present time.",
)
def schedule(
    request: Request,
    action: Literal["set", "list", "move", "rename", "snooze", "complete", "cancel"],
    *,
    text: str = "",
    at: Annotated[LocalTime | None, Field(description="local, as 2027-01-15T08:00")] = None,
    in_seconds: int | None = None,
    rrule: Annotated[str | None, Field(description="to repeat, as FREQ=WEEKLY;BYDAY=MO")] = None,
    who: Annotated[str, Field(description="me, us or a member's name")] = "me",
    style: Annotated[Literal["until_done", "prompt"] | None, Field(description="prompt: you carry out text")] = None,
    id: Annotated[int | None, Field(description="from list")] = None,
) -> ToolOutcome:
    """Set, list or change reminders."""
    upcoming = Reminders(request.tx, request.audience).upcoming()
    if action == "list":
        rows = (f"id {each.id}, {cards.row(each, request.zone, request.asker.id)}" for each in upcoming[:_LISTED])
        return ToolOutcome(
            "\n".join(rows) or "None.", drawn_from=tuple(Item("reminder", each.id) for each in upcoming[:_LISTED])
        )
    if action != "set":
        reminder = managing.owned(request, tool_calls.bounded(id))
        if action == "cancel":
            return _confirmed(managing.cancel(request, reminder))
        if action == "complete":
            return _confirmed(managing.complete(request, reminder, managing.occurrence_of(request, reminder)))
        if action == "snooze":
            return _confirmed(_snooze(request, reminder, at, in_seconds))
        has_time = bool(at or in_seconds or rrule)
        return _confirmed(
            _change(request, reminder, text, tool_calls.timing_of(request, at, in_seconds, rrule) if has_time else None)
        )
    timing = tool_calls.timing_of(request, at, in_seconds, rrule)
    if not text.strip():
        raise Refused("Give the text to remind of.")
    for other in upcoming:
        if (other.text, other.timing, other.kind) == (text, timing, "own") and who == "me":
            return ToolOutcome(
                f"It is set already, as id {other.id}.",
                creating.confirmation(request, other, _("Reminder already set")),
            )
    nag_every = creating.nag_gap(None) if style == "until_done" else None
    draft = Draft(subject=text, who=who or "me", nag_every=nag_every, is_prompt=style == "prompt")
    reply = creating.set_or_ask(request, draft, timing)
    if own_words.is_outside(request, text):
        for reminder_set in reply.about:
            store.mark_outside(request.tx, reminder_set.id)
    return _confirmed(reply)


def _snooze(request: Request, reminder: Reminder, at: datetime | None, in_seconds: int | None) -> Reply:
    until = tool_calls.snoozed_until(request, reminder, at, in_seconds)
    occurrence = managing.occurrence_of(request, reminder)
    return managing.snooze(request, reminder, occurrence, until)


def _change(request: Request, reminder: Reminder, text: str, timing: Timing | None) -> Reply:
    """Change the text, the time or both. Models also repeat what is to stay, so that is told apart here."""
    if not (timing or text.strip()):
        raise Refused("Give a new text, or a new time.")
    if (
        timing
        and not timing.repeat
        and reminder.next_at
        and abs(timing.first - reminder.next_at) < timedelta(minutes=1)
    ):
        timing = None
    if timing and reminder.repeat and not timing.repeat:
        raise Refused(f"It repeats {describe_repeat(reminder.repeat, request.zone)}. Give its rrule too.")
    if timing and timing.fires(request.zone, _COMPARED) == reminder.timing.fires(request.zone, _COMPARED):
        timing = None
    if text.strip() not in ("", reminder.text):
        return managing.rename(request, reminder, text, timing)
    if timing is None:
        return creating.confirmation(request, reminder, _("Reminder unchanged"), can_undo=False)
    return creating.set_or_ask(request, Draft(moving=reminder.id), timing)


def _confirmed(reply: Reply) -> ToolOutcome:
    ids = "".join(f"\nid {item.id}" for item in reply.about)
    return ToolOutcome(reply.markdown + ids, reply, reply.about)
