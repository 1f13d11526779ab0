"""What is said about a reminder, always from its stored row."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from core.base.ids import AccountId, Item
from core.base.replies import Action, Card, Reply
from core.base.text import clip, literal, one_line, pluralize
from core.features.reminders.store import Occurrence, Reminder
from core.language.time.formatting import format_time, format_time_with_zone
from core.language.time.recurrence import Unclear

_SNOOZES = (("10m", 10), ("1h", 60))


@dataclass(frozen=True)
class Ring:
    reminder: Reminder
    due_at: datetime
    zone: ZoneInfo
    """Its person's."""
    is_late: bool


def subject(reminder: Reminder) -> str:
    return reminder.text or (f'"{one_line(reminder.quote, 200)}"' if reminder.quote else "time's up")


def span(length: timedelta) -> str:
    minutes = round(length.total_seconds() / 60)
    return (pluralize(minutes // 60, "hour") if minutes % 60 == 0 else pluralize(minutes, "minute")).removeprefix("1 ")


def state(reminder: Reminder, zone: ZoneInfo, now: datetime, title: str, *, can_undo: bool = True) -> Reply:
    """Render a reminder as it stands. A new one is undone by cancelling it, whatever has happened to it since."""
    fields = [("What", subject(reminder))]
    if reminder.kind in ("room", "other"):
        fields.append(("For", "everyone here" if reminder.kind == "room" else reminder.whom))
    if reminder.next_at:
        when = format_time_with_zone(reminder.next_at, zone)
        if reminder.zone and reminder.zone.key != zone.key:
            when += f", which is {format_time_with_zone(reminder.next_at, reminder.zone)}"
        fields.append(("When", when))
        if reminder.repeat:
            fields.append(("Repeats", reminder.repeat.describe(zone)))
        if reminder.nag_every:
            fields.append(
                ("Until done", f"every {span(reminder.nag_every)}, {pluralize(reminder.nags_left, 'time')} at most")
            )
    elif reminder.state == "cancelled" and reminder.due_at:
        fields.append(("Was for", format_time_with_zone(reminder.due_at, zone)))
        fields += [("No longer repeats", reminder.repeat.describe(zone))] if reminder.repeat else []
    undo = (
        f"reminder.undo:{reminder.id}" if reminder.version == 0 else f"reminder.back:{reminder.id}:{reminder.version}"
    )
    actions = (Action("Undo", undo),) if can_undo else ()
    return Reply(card=Card(title, tuple(fields), actions), about=(Item("reminder", reminder.id),))


def question(unclear: Unclear, draft_id: int, zone: ZoneInfo) -> Reply:
    """Render a question about the time. The readings are in the text too, since not every client shows buttons."""
    labels = [format_time(reading.first, zone) for reading in unclear.readings]
    rows = [
        f"{label} ({reading.repeat.describe(zone)})" if reading.repeat else label
        for label, reading in zip(labels, unclear.readings, strict=True)
    ]
    actions = tuple(Action(label, f"reminder.pick:{draft_id}:{number}") for number, label in enumerate(labels))
    text = "\n".join([literal(unclear.question), *(f"{number}. {row}" for number, row in enumerate(rows, 1))])
    return Reply(text, Card(actions=actions) if actions else None)


def row(reminder: Reminder, zone: ZoneInfo, viewer: AccountId | None = None) -> str:
    notes = [reminder.repeat.describe(zone)] if reminder.repeat else []
    if reminder.kind == "other":
        notes.append(f"from {reminder.author}" if reminder.for_id == viewer else f"for {reminder.whom}")
    if reminder.kind == "prompt":
        notes.append("a prompt")
    at = reminder.next_at or reminder.timing.first
    return f"{format_time(at, zone)}: {clip(subject(reminder), 120)}" + (f" ({'; '.join(notes)})" if notes else "")


def _drop_button(number: int, reminder: Reminder) -> Action:
    return Action(f"Cancel {number}", f"reminder.drop:{reminder.id}")


def cancel_button(number: int, reminder: Reminder) -> Action:
    return Action(f"Cancel {number}", f"reminder.undo:{reminder.id}")


def done_button(number: int, reminder: Reminder, occurrence: Occurrence) -> Action:
    return Action(f"Done {number}", f"reminder.done:{reminder.id}:{int(occurrence.key.timestamp())}")


def listing(
    reminders: Sequence[Reminder],
    zone: ZoneInfo,
    *,
    viewer: AccountId,
    most: int,
    undelivered: Sequence[Reminder] = (),
    lead: str = "",
    button: Callable[[int, Reminder], Action] | None = _drop_button,
) -> Reply:
    shown = list(enumerate(reminders[:most], 1))
    blocks = ['No reminders are waiting. Try "remind me tomorrow at 9 to call Bo".']
    if shown:
        rows = (f"{number}. {literal(row(reminder, zone, viewer))}" for number, reminder in shown)
        blocks = [lead or f"**Reminders** ({zone.key})", "\n".join(rows)]
    if len(reminders) > most:
        blocks.append(f"And {len(reminders) - most} later ones.")
    if undelivered:
        rows = (f"- {literal(row(reminder, zone, viewer))}" for reminder in undelivered[-most:])
        blocks += ["**I could not deliver**", "\n".join(rows)]
    actions = tuple(button(number, reminder) for number, reminder in shown) if button else ()
    return Reply("\n\n".join(blocks), Card(actions=actions) if actions else None)


def ringing(rings: Sequence[Ring], *, in_room: bool) -> Reply:
    """Return one message for the rings. Several are numbered, and each has its own buttons."""
    about = tuple(Item("reminder", ring.reminder.id) for ring in rings)
    if len(rings) == 1:
        [ring] = rings
        text = f"⏰ Reminder{_whose(ring.reminder, in_room=in_room)}: {_ring_text(ring)}"
        return Reply(text, Card(actions=ring_actions(ring.reminder)), about=about)
    blocks = [f"⏰ {len(rings)} reminders"]
    actions: list[Action] = []
    for number, ring in enumerate(rings, 1):
        whose = _whose(ring.reminder, in_room=in_room)
        blocks.append(f"**{number}**{whose}: {_ring_text(ring)}")
        actions += ring_actions(ring.reminder, number)
    return Reply("\n\n".join(blocks), Card(actions=tuple(actions)), about=about)


def _whose(reminder: Reminder, *, in_room: bool) -> str:
    words = ""
    if in_room:
        words += f" for {literal('everyone' if reminder.kind == 'room' else reminder.whom)}"
    if reminder.kind == "other":
        words += f" from {literal(reminder.author)}"
    return words


def _ring_text(ring: Ring) -> str:
    reminder = ring.reminder
    blocks = [literal(reminder.text if reminder.quote else subject(reminder))]
    if reminder.quote:
        blocks.append("\n".join(f"> {line}" for line in literal(reminder.quote).splitlines()))
    if ring.is_late:
        blocks.append(f"This is late: it was due {format_time_with_zone(ring.due_at, ring.zone)}.")
    if reminder.nag_every and not reminder.nags_left:
        blocks.append("That was the last time of asking.")
    return "\n\n".join(blocks)


def ring_actions(reminder: Reminder, number: int | None = None) -> tuple[Action, ...]:
    """Return a ring's buttons. With its `number` among several, they end in 1, which keeps the message as it is."""
    key = int(reminder.rang_for.timestamp()) if reminder.rang_for else 0
    place, shared = ("", "") if number is None else (f" {number}", ":1")
    actions = [Action(f"Done{place}", f"reminder.done:{reminder.id}:{key}{shared}")]
    for length, minutes in _SNOOZES:
        label = f"Snooze {length}" if number is None else f"Snooze {number}: {length}"
        actions.append(Action(label, f"reminder.snooze:{reminder.id}:{minutes}:{key}{shared}"))
    if reminder.kind == "other":
        actions.append(Action(f"Refuse{place}", f"reminder.undo:{reminder.id}{shared}"))
    return tuple(actions)
