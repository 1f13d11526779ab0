"""What is said about a reminder, always from its stored row."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from core.ids import AccountId, Item
from core.reminders.store import Reminder
from core.replies import Action, Card, Reply
from core.text import clip, counted, literal, one_line
from core.when.recurrence import Unclear
from core.when.wording import spell, spell_with_zone

_SOON = timedelta(minutes=10)
_SNOOZES = (("Snooze 10m", 10), ("Snooze 1h", 60))


def subject(reminder: Reminder) -> str:
    return reminder.text or (f'"{one_line(reminder.quote, 200)}"' if reminder.quote else "time's up")


def span(length: timedelta) -> str:
    minutes = round(length.total_seconds() / 60)
    return (counted(minutes // 60, "hour") if minutes % 60 == 0 else counted(minutes, "minute")).removeprefix("1 ")


def state(reminder: Reminder, zone: ZoneInfo, now: datetime, title: str, *, can_undo: bool = True) -> Reply:
    """A reminder as it stands. A new one is undone by cancelling it, whatever has happened to it since."""
    fields = [("What", subject(reminder))]
    if reminder.kind in ("room", "other"):
        fields.append(("For", "everyone here" if reminder.kind == "room" else reminder.whom))
    if reminder.next_at:
        when = spell_with_zone(reminder.next_at, zone, seconds=reminder.next_at - now < _SOON)
        if reminder.zone and reminder.zone.key != zone.key:
            when += f", which is {spell_with_zone(reminder.next_at, reminder.zone)}"
        fields.append(("When", when))
        if reminder.repeat:
            fields.append(("Repeats", reminder.repeat.describe(zone)))
        if reminder.nag_every:
            fields.append(
                ("Until done", f"every {span(reminder.nag_every)}, {counted(reminder.nags_left, 'time')} at most")
            )
    elif reminder.state == "cancelled" and reminder.due_at:
        fields.append(("Was for", spell_with_zone(reminder.due_at, zone)))
        fields += [("No longer repeats", reminder.repeat.describe(zone))] if reminder.repeat else []
    undo = (
        f"reminder.undo:{reminder.id}" if reminder.version == 0 else f"reminder.back:{reminder.id}:{reminder.version}"
    )
    actions = (Action("Undo", undo),) * can_undo
    return Reply(card=Card(title, tuple(fields), actions), about=(Item("reminder", reminder.id),))


def question(unclear: Unclear, draft_id: int, zone: ZoneInfo) -> Reply:
    """The readings are in the text too, since not every client shows buttons."""
    labels = [spell(reading.first, zone) for reading in unclear.readings]
    actions = tuple(Action(label, f"reminder.pick:{draft_id}:{number}") for number, label in enumerate(labels))
    text = "\n".join([literal(unclear.question), *(f"{number}. {label}" for number, label in enumerate(labels, 1))])
    return Reply(text, Card(actions=actions) if actions else None)


def row(reminder: Reminder, zone: ZoneInfo, viewer: AccountId | None = None) -> str:
    notes = [reminder.repeat.describe(zone)] if reminder.repeat else []
    if reminder.kind == "other":
        notes.append(f"from {reminder.author}" if reminder.for_id == viewer else f"for {reminder.whom}")
    notes += ["a prompt"] * (reminder.kind == "prompt")
    at = reminder.next_at or reminder.timing.first
    return f"{spell(at, zone)}: {clip(subject(reminder), 120)}" + f" ({'; '.join(notes)})" * bool(notes)


def listing(
    reminders: Sequence[Reminder],
    zone: ZoneInfo,
    *,
    viewer: AccountId,
    most: int,
    undelivered: Sequence[Reminder] = (),
    lead: str = "",
    button: tuple[str, str] = ("Cancel", "reminder.drop"),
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
    label, verb = button
    actions = tuple(Action(f"{label} {number}", f"{verb}:{reminder.id}") for number, reminder in shown if label)
    return Reply("\n\n".join(blocks), Card(actions=actions) if actions else None)


def ringing(reminder: Reminder, zone: ZoneInfo, *, late_from: datetime | None, in_room: bool) -> Reply:
    whom = "everyone" if reminder.kind == "room" else reminder.whom
    heading = (
        "⏰ Reminder"
        + f" for {literal(whom)}" * in_room
        + f" from {literal(reminder.author)}" * (reminder.kind == "other")
    )
    blocks = [f"{heading}: {literal(reminder.text or subject(reminder) * (not reminder.quote))}".strip()]
    if reminder.quote:
        blocks.append("\n".join(f"> {line}" for line in literal(reminder.quote).splitlines()))
    if late_from:
        blocks.append(f"This is late: it was due {spell_with_zone(late_from, zone)}.")
    if reminder.nag_every and not reminder.again_at:
        blocks.append("That was the last time of asking.")
    actions = [Action("Done", f"reminder.done:{reminder.id}")]
    actions += [Action(label, f"reminder.snooze:{reminder.id}:{minutes}") for label, minutes in _SNOOZES]
    if reminder.kind == "other":
        actions.append(Action("Refuse", f"reminder.undo:{reminder.id}"))
    return Reply("\n\n".join(blocks), Card(actions=tuple(actions)), about=(Item("reminder", reminder.id),))
