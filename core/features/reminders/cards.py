"""What is said about a reminder, always from its stored row."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from zoneinfo import ZoneInfo

from core.base.i18n import _, format_list, ngettext, pgettext
from core.base.ids import AccountId, Item
from core.base.replies import Action, Card, Reply
from core.base.text import clip, literal, one_line
from core.features.reminders.store import Occurrence, Reminder
from core.language.time.describing import describe_gap, describe_repeat
from core.language.time.formatting import format_time, format_time_with_zone, format_zone
from core.language.time.recurrence import Unclear


@dataclass(frozen=True)
class Ring:
    reminder: Reminder
    due_at: datetime
    zone: ZoneInfo
    """Its person's."""
    is_late: bool


def subject(reminder: Reminder) -> str:
    # Translators: what a reminder says if it was given no text.
    return reminder.text or (f'"{one_line(reminder.quote, 200)}"' if reminder.quote else _("time's up"))


def state(reminder: Reminder, zone: ZoneInfo, now: datetime, title: str, *, can_undo: bool = True) -> Reply:
    """Render a reminder as it stands. A new one is undone by cancelling it, whatever has happened to it since."""
    fields = [(pgettext("reminder field", "What"), subject(reminder))]
    if reminder.kind in ("room", "other"):
        whom = _("everyone here") if reminder.kind == "room" else reminder.whom
        fields.append((pgettext("reminder field", "For"), whom))
    if reminder.next_at:
        fields += _coming(reminder, reminder.next_at, zone)
    elif reminder.state == "cancelled" and reminder.due_at:
        fields.append((pgettext("reminder field", "Was for"), format_time_with_zone(reminder.due_at, zone)))
        if reminder.repeat:
            fields.append((pgettext("reminder field", "No longer repeats"), describe_repeat(reminder.repeat, zone)))
    undo = (
        f"reminder.undo:{reminder.id}" if reminder.version == 0 else f"reminder.back:{reminder.id}:{reminder.version}"
    )
    actions = (Action(pgettext("button", "Undo"), undo),) if can_undo else ()
    return Reply(card=Card(title, tuple(fields), actions), about=(Item("reminder", reminder.id),))


def together(reminders: Sequence[Reminder], zone: ZoneInfo, now: datetime, title: str) -> Reply:
    """Render reminders that were set at once, for one person each."""
    if len(reminders) == 1:
        return state(reminders[0], zone, now, title)
    first = reminders[0]
    people = [_("everyone here") if each.kind == "room" else each.whom for each in reminders]
    fields = [
        (pgettext("reminder field", "What"), min(map(subject, reminders), key=len)),
        (pgettext("reminder field", "For"), format_list(people)),
        *_coming(first, first.timing.first, zone),
    ]
    actions = tuple(
        Action(pgettext("button", "Undo for {name}", name=name)[:60], f"reminder.undo:{each.id}:1")
        for name, each in zip(people, reminders, strict=True)
    )
    return Reply(card=Card(title, tuple(fields), actions), about=tuple(Item("reminder", each.id) for each in reminders))


def _coming(reminder: Reminder, next_at: datetime, zone: ZoneInfo) -> list[tuple[str, str]]:
    when = format_time_with_zone(next_at, zone)
    if reminder.zone and reminder.zone.key != zone.key:
        # Translators: one instant, in two time zones.
        when = _("{here}, which is {there}", here=when, there=format_time_with_zone(next_at, reminder.zone))
    fields = [(pgettext("reminder field", "When"), when)]
    if reminder.repeat:
        fields.append((pgettext("reminder field", "Repeats"), describe_repeat(reminder.repeat, zone)))
    if reminder.nag_every:
        every = describe_gap(reminder.nag_every)
        # Translators: "every 30 minutes, 12 times at most".
        pace = ngettext(
            "{every}, {count} time at most", "{every}, {count} times at most", reminder.nags_left, every=every
        )
        fields.append((pgettext("reminder field", "Until done"), pace))
    return fields


def several_changed(replies: Sequence[Reply]) -> Reply:
    heading = ngettext("{count} reminder changed:", "{count} reminders changed:", len(replies))
    about = tuple(item for each in replies for item in each.about)
    return Reply("\n\n".join([heading, *(each.markdown for each in replies)]), about=about)


def with_field(reply: Reply, name: str, value: str) -> Reply:
    assert reply.card
    return replace(reply, card=replace(reply.card, fields=(*reply.card.fields, (name, value))))


def question(unclear: Unclear, draft_id: int, zone: ZoneInfo) -> Reply:
    """Render a question about the time. The readings are in the text too, since not every client shows buttons."""
    labels = [format_time(reading.first, zone) for reading in unclear.readings]
    rows = [
        f"{label} ({describe_repeat(reading.repeat, zone)})" if reading.repeat else label
        for label, reading in zip(labels, unclear.readings, strict=True)
    ]
    if len(set(labels)) < len(labels):  # Only their repeats tell them apart.
        labels = [
            describe_repeat(reading.repeat, zone) if reading.repeat else label
            for label, reading in zip(labels, unclear.readings, strict=True)
        ]
    actions = tuple(Action(label, f"reminder.pick:{draft_id}:{number}") for number, label in enumerate(labels))
    text = "\n".join([literal(unclear.question), *(f"{number}. {row}" for number, row in enumerate(rows, 1))])
    return Reply(text, Card(actions=actions) if actions else None)


def row(reminder: Reminder, zone: ZoneInfo, viewer: AccountId | None = None) -> str:
    notes = [describe_repeat(reminder.repeat, zone)] if reminder.repeat else []
    if reminder.kind == "other":
        if reminder.for_id == viewer:
            notes.append(pgettext("a reminder is", "from {name}", name=reminder.author))
        else:
            notes.append(pgettext("a reminder is", "for {name}", name=reminder.whom))
    if reminder.kind == "prompt":
        # Translators: a request that Bethink carries out at that time.
        notes.append(_("a prompt"))
    at = reminder.next_at or reminder.timing.first
    return f"{format_time(at, zone)}: {clip(subject(reminder), 120)}" + (f" ({'; '.join(notes)})" if notes else "")


def _drop_button(number: int, reminder: Reminder) -> Action:
    return Action(pgettext("button", "Cancel {number}", number=number), f"reminder.drop:{reminder.id}")


def cancel_button(number: int, reminder: Reminder) -> Action:
    return Action(pgettext("button", "Cancel {number}", number=number), f"reminder.undo:{reminder.id}")


def done_button(number: int, reminder: Reminder, occurrence: Occurrence) -> Action:
    return Action(
        pgettext("button", "Done {number}", number=number),
        f"reminder.done:{reminder.id}:{int(occurrence.key.timestamp())}",
    )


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
    blocks = [_('No reminders are waiting. Try "remind me tomorrow at 9 to call Bo".')]
    if shown:
        rows = (f"{number}. {literal(row(reminder, zone, viewer))}" for number, reminder in shown)
        blocks = [lead or f"**{_('Reminders')}** ({format_zone(zone)})", "\n".join(rows)]
    if len(reminders) > most:
        blocks.append(ngettext("And {count} later one.", "And {count} later ones.", len(reminders) - most))
    if undelivered:
        rows = (f"- {literal(row(reminder, zone, viewer))}" for reminder in undelivered[-most:])
        blocks += [f"**{_('I could not deliver')}**", "\n".join(rows)]
    actions = tuple(button(number, reminder) for number, reminder in shown) if button else ()
    is_outside = any(reminder.is_outside for reminder in (*reminders[:most], *undelivered))
    return Reply("\n\n".join(blocks), Card(actions=actions) if actions else None, quotes_outside=is_outside)


def ringing(rings: Sequence[Ring], *, in_room: bool) -> Reply:
    """Return one message for the rings. Several are numbered, and each has its own buttons."""
    about = tuple(Item("reminder", ring.reminder.id) for ring in rings)
    if len(rings) == 1:
        [ring] = rings
        text = f"⏰ {_alone(ring.reminder, _ring_text(ring), in_room=in_room)}"
        return Reply(text, Card(actions=ring_actions(ring.reminder)), about=about)
    blocks = ["⏰ " + ngettext("{count} reminder", "{count} reminders", len(rings))]
    actions: list[Action] = []
    for number, ring in enumerate(rings, 1):
        blocks.append(_numbered(ring.reminder, f"**{number}**", _ring_text(ring), in_room=in_room))
        actions += ring_actions(ring.reminder, number)
    return Reply("\n\n".join(blocks), Card(actions=tuple(actions)), about=about)


def _alone(reminder: Reminder, text: str, *, in_room: bool) -> str:
    whom, author = literal(reminder.whom), literal(reminder.author)
    if in_room and reminder.kind == "other":
        return _("Reminder for {whom} from {author}: {text}", whom=whom, author=author, text=text)
    if reminder.kind == "other":
        return _("Reminder from {author}: {text}", author=author, text=text)
    if in_room and reminder.kind == "room":
        return _("Reminder for everyone: {text}", text=text)
    return _("Reminder for {whom}: {text}", whom=whom, text=text) if in_room else _("Reminder: {text}", text=text)


def _numbered(reminder: Reminder, number: str, text: str, *, in_room: bool) -> str:
    whom, author = literal(reminder.whom), literal(reminder.author)
    if in_room and reminder.kind == "other":
        # Translators: this and the next three are lines in a numbered list of reminders.
        return _("{number} for {whom} from {author}: {text}", number=number, whom=whom, author=author, text=text)
    if reminder.kind == "other":
        return _("{number} from {author}: {text}", number=number, author=author, text=text)
    if in_room and reminder.kind == "room":
        return _("{number} for everyone: {text}", number=number, text=text)
    return _("{number} for {whom}: {text}", number=number, whom=whom, text=text) if in_room else f"{number}: {text}"


def _ring_text(ring: Ring) -> str:
    reminder = ring.reminder
    blocks = [literal(reminder.text if reminder.quote else subject(reminder))]
    if reminder.quote:
        blocks.append("\n".join(f"> {line}" for line in literal(reminder.quote).splitlines()))
    if ring.is_late:
        blocks.append(_("This is late: it was due {time}.", time=format_time_with_zone(ring.due_at, ring.zone)))
    if reminder.nag_every and not reminder.nags_left:
        blocks.append(_("That was the last time of asking."))
    return "\n\n".join(blocks)


def ring_actions(reminder: Reminder, number: int | None = None) -> tuple[Action, ...]:
    """Return a ring's buttons. With its `number` among several, they end in 1, which keeps the message as it is."""
    key = int(reminder.rang_for.timestamp()) if reminder.rang_for else 0
    if number is None:
        shared = ""
        done, refuse = pgettext("button", "Done"), pgettext("button", "Refuse")
        snoozes = {10: pgettext("button", "Snooze 10m"), 60: pgettext("button", "Snooze 1h")}
    else:
        shared = ":1"
        done = pgettext("button", "Done {number}", number=number)
        refuse = pgettext("button", "Refuse {number}", number=number)
        snoozes = {
            10: pgettext("button", "Snooze {number}: 10m", number=number),
            60: pgettext("button", "Snooze {number}: 1h", number=number),
        }
    actions = [Action(done, f"reminder.done:{reminder.id}:{key}{shared}")]
    for minutes, label in snoozes.items():
        actions.append(Action(label, f"reminder.snooze:{reminder.id}:{minutes}:{key}{shared}"))
    if reminder.kind == "other":
        actions.append(Action(refuse, f"reminder.undo:{reminder.id}{shared}"))
    return tuple(actions)
