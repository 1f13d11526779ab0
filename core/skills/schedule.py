"""Reminders as a tool, for the languages and wordings that the grammar does not know."""

from datetime import datetime
from typing import Annotated, Literal

from pydantic import Field

from core.act.request import Refused, Request
from core.act.tools import Outcome, skill
from core.ids import Item
from core.reminders import cards
from core.reminders.drafts import Draft
from core.reminders.store import Reminders
from core.replies import Reply
from core.skills import remind, reminders
from core.when.recurrence import Timing, Unclear
from core.when.structured import from_fields

_LISTED = 50


@skill(
    "keeps",
    looks=("list",),
    triggers=("remind me", "reminder", "snooze"),
    guide="Give at or in_seconds, never both. To change a reminder, list them first for its id. An rrule follows"
    " RFC 5545, starts from at, and may have COUNT or UNTIL. until_done repeats until they say that it is done.",
)
def schedule(
    request: Request,
    action: Literal["set", "list", "move", "snooze", "complete", "cancel"],
    text: str = "",
    at: Annotated[datetime | None, Field(description="local, as 2027-01-15T08:00")] = None,
    in_seconds: int | None = None,
    rrule: Annotated[str | None, Field(description="to repeat, as FREQ=WEEKLY;BYDAY=MO")] = None,
    who: Annotated[str, Field(description="me, us or a member's name")] = "me",
    style: Annotated[Literal["until_done", "prompt"] | None, Field(description="prompt: you carry out text")] = None,
    id: Annotated[int | None, Field(description="from list")] = None,
) -> Outcome:
    """Set, list or change reminders."""
    upcoming = Reminders(request.tx, request.audience).upcoming()
    if action == "list":
        rows = (f"id {each.id}, {cards.row(each, request.zone, request.asker.id)}" for each in upcoming[:_LISTED])
        return Outcome(
            "\n".join(rows) or "None.", drawn_from=tuple(Item("reminder", each.id) for each in upcoming[:_LISTED])
        )
    if action in ("complete", "cancel"):
        change = reminders.complete if action == "complete" else reminders.cancel
        return _confirmed(change(request, reminders.owned(request, _bounded(id))))
    timing = from_fields(request.event.sent_at, request.zone, at=at, in_seconds=in_seconds, rrule=rrule)
    if isinstance(timing, Unclear):
        raise Refused(timing.question)
    if action != "set":
        return _confirmed(_put_off(request, action, _bounded(id), timing))
    if not text.strip():
        raise Refused("Give the text to remind of.")
    for other in upcoming:
        if (other.text, other.timing, other.kind) == (text, timing, "own") and who == "me":
            return Outcome(
                f"It is set already, as id {other.id}.", remind.shown(request, other, "Reminder already set")
            )
    nag_every = remind.nag_gap(request, None) if style == "until_done" else None
    draft = Draft(subject=text, who=who or "me", nag_every=nag_every, is_prompt=style == "prompt")
    return _confirmed(remind.settle(request, draft, timing))


def _bounded(id: int | None) -> int:
    return id if id and 0 < id < 2**63 else 0


def _put_off(request: Request, action: str, reminder_id: int, timing: Timing) -> Reply:
    reminder = reminders.owned(request, reminder_id)
    if action == "snooze":
        return reminders.snooze(request, reminder, timing.first)
    if reminder.repeat and not timing.repeat:
        raise Refused(f"It repeats {reminder.repeat.describe(request.zone)}. Give its rrule too.")
    return remind.settle(request, Draft(moving=reminder.id), timing)


def _confirmed(reply: Reply) -> Outcome:
    ids = "".join(f"\nid {item.id}" for item in reply.about)
    return Outcome(reply.markdown + ids, reply)
