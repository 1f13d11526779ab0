"""Reminders by plain words, command, button and tool call. All four end in the same functions."""

from dataclasses import replace
from datetime import datetime, timedelta
from typing import Annotated, Literal

from pydantic import Field

from core.act.request import Request
from core.act.tools import Outcome, tool
from core.delivery import sources
from core.delivery.sources import Item
from core.reminders import cards, reading
from core.reminders.reading import Wish
from core.reminders.store import Reminder, Reminders
from core.replies import Reply
from core.text import storable
from core.when import grammar
from core.when.wording import spell_with_zone
from core.when.zones import instant

HOW_TO_ASK = (
    'Try "remind me in 90 seconds to stir", "remind me at 18:00 to leave" or "remind me tomorrow at 9 to call Bo".'
)
_FURTHEST = timedelta(days=36500)


class Refused(Exception):
    """Says why, in words for the person."""


def _store(request: Request) -> Reminders:
    return Reminders(request.tx, request.audience)


def _add(request: Request, text: str, due_at: datetime | None) -> Reminder | None:
    """Returns the stored row, unless it is only a draft."""
    store, limits = _store(request), request.settings.reminders
    if len(text) > limits.longest_text:
        raise Refused(f"A reminder can hold {limits.longest_text:,} characters. Could you shorten it?")
    if store.count_open(request.asker) >= limits.open_per_person:
        raise Refused(f"You have {limits.open_per_person} reminders waiting, which is the limit. See /reminders.")
    reminder_id = store.add(request.asker, request.conversation.id, storable(text), due_at, request.now)
    sources.record(request.tx, Item("reminder", reminder_id), request.sources)
    return store.get(reminder_id)


def _cancel(request: Request, reminder_id: int) -> Reminder:
    reminder = _store(request).get(reminder_id)
    if reminder is None:
        raise Refused("I can't find that reminder. /reminders shows the ones that are waiting.")
    if request.conversation.is_room and reminder.author_id != request.asker.id:
        raise Refused("Only the person who set that reminder can cancel it.")
    if reminder.state != "scheduled":
        raise Refused(
            f"That reminder {'has already gone off' if reminder.state == 'fired' else 'is already cancelled'}."
        )
    _store(request).cancel(reminder)
    return reminder


def grant(request: Request, wish: Wish, title: str = "Reminder set") -> Reply:
    """Sets the reminder, or asks for its time. Relative times count from when the message was sent."""
    due = grammar.resolve(wish.when, request.event.sent_at, request.zone) if wish.when else None
    try:
        reminder = _add(request, wish.subject, due if isinstance(due, datetime) else None)
    except Refused as refusal:
        return Reply(str(refusal))
    if reminder:
        return cards.confirmation(reminder, request.zone, request.now, title)
    return Reply(due.question if isinstance(due, grammar.Unclear) else "When should I remind you?")


def take_draft(request: Request) -> str | None:
    """The subject of the reminder whose time the asker was just asked for."""
    since = request.event.sent_at - timedelta(seconds=request.settings.reminders.draft_lifetime)
    draft = _store(request).take_draft(request.asker, request.conversation.id, since)
    return draft.text if draft else None


def follow_edit(request: Request, text: str) -> Reply | None:
    """Brings a reminder in line with the edited message that asked for it."""
    store = _store(request)
    made = [store.get(id) for id in sources.derived_from(request.tx, request.sources[0], "reminder")]
    latest = max(filter(None, made), key=lambda reminder: reminder.id, default=None)
    if latest and latest.state != "scheduled":
        return None
    wish = reading.read(text)
    if not (wish and wish.when):
        return cards.confirmation(latest, request.zone, request.now, "Reminder unchanged") if latest else None
    if latest:
        due = grammar.resolve(wish.when, request.event.sent_at, request.zone)
        if (latest.text, latest.due_at) == (wish.subject, due):
            return None
        store.cancel(latest)
    return grant(request, wish, "Reminder changed" if latest else "Reminder set")


def remind(request: Request, words: str) -> Reply:
    wish = reading.read(f"remind {words}") or reading.read(f"remind me {words}")
    return grant(request, wish) if wish else Reply(f"I couldn't read a time and a subject in that. {HOW_TO_ASK}")


def reminders(request: Request, _: str = "") -> Reply:
    store = _store(request)
    undelivered = store.undelivered()
    return cards.listing(store.upcoming(), undelivered, request.zone, request.settings.reminders.listed)


def undo(request: Request, reminder_id: int) -> Reply:
    try:
        return replace(cards.cancellation(_cancel(request, reminder_id), request.zone), in_place=True)
    except Refused as refusal:
        return Reply(str(refusal))


def drop(request: Request, reminder_id: int) -> Reply:
    """Cancels from the list, and shows the list as it is then."""
    cancelled = undo(request, reminder_id)
    if not cancelled.in_place:
        return cancelled
    left = reminders(request)
    return Reply(f"{cancelled.markdown}\n\n{left.text}", left.card, in_place=True)


@tool
def schedule(
    request: Request,
    action: Literal["set", "list", "cancel"],
    text: Annotated[str, Field(description="what to remind of")] = "",
    at: Annotated[datetime | None, Field(description="local time, as 2027-01-15T08:00")] = None,
    in_seconds: Annotated[int | None, Field(description="instead of at", gt=0, lt=10**9)] = None,
    id: Annotated[int | None, Field(description="from list; to cancel", ge=0, lt=10**15)] = None,
) -> Outcome:
    """Set, list or cancel reminders. Each goes off once; they cannot repeat."""
    try:
        if action == "set":
            return _set_by_tool(request, text, _due(request, at, in_seconds))
        if action == "cancel":
            cancelled = _cancel(request, id or 0)
            return Outcome(f"Cancelled {_row(request, cancelled)}", cards.cancellation(cancelled, request.zone))
    except Refused as refusal:
        return Outcome(f"Error: {refusal}")
    upcoming = _store(request).upcoming()[:50]
    listed = "\n".join(_row(request, reminder) for reminder in upcoming)
    return Outcome(listed or "None.", drawn_from=tuple(Item("reminder", reminder.id) for reminder in upcoming))


def _due(request: Request, at: datetime | None, in_seconds: int | None) -> datetime:
    sent_at = request.event.sent_at
    if in_seconds and not at:
        return sent_at + timedelta(seconds=in_seconds)
    if in_seconds or not at:
        raise Refused("Give either at or in_seconds.")
    if abs(at.replace(tzinfo=sent_at.tzinfo) - sent_at) > _FURTHEST:
        raise Refused("That is more than a century away.")
    due = at if at.tzinfo else instant(at, request.zone)
    if due <= sent_at:
        raise Refused("That time has passed.")
    return due


def _set_by_tool(request: Request, text: str, due: datetime) -> Outcome:
    if not text.strip():
        raise Refused("Give the text to remind of.")
    for other in _store(request).upcoming():
        if (other.text, other.due_at, other.author_id) == (text, due, request.asker.id):
            return Outcome(f"Already set: {_row(request, other)}")
    reminder = _add(request, text, due)
    assert reminder
    return Outcome(f"Set {_row(request, reminder)}", cards.confirmation(reminder, request.zone, request.now))


def _row(request: Request, reminder: Reminder) -> str:
    return f"id {reminder.id}, {spell_with_zone(reminder.due_at, request.zone)}: {reminder.text}"
