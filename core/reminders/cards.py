"""What is said about a reminder, always from its stored row."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from core.reminders.store import Reminder
from core.replies import Action, Card, Reply
from core.text import clip, literal
from core.when.wording import spell, spell_with_zone


def _subject(reminder: Reminder) -> str:
    return reminder.text or "the time you asked for"


def confirmation(reminder: Reminder, zone: ZoneInfo, now: datetime, title: str = "Reminder set") -> Reply:
    soon = reminder.due_at - now < timedelta(minutes=10)
    fields = (("What", _subject(reminder)), ("When", spell_with_zone(reminder.due_at, zone, seconds=soon)))
    return Reply(card=Card(title, fields, (Action("Undo", f"reminder.undo:{reminder.id}"),)))


def cancellation(reminder: Reminder, zone: ZoneInfo) -> Reply:
    fields = (("What", _subject(reminder)), ("Was for", spell_with_zone(reminder.due_at, zone)))
    return Reply(card=Card("Reminder cancelled", fields))


def listing(upcoming: Sequence[Reminder], undelivered: Sequence[Reminder], zone: ZoneInfo, most: int) -> Reply:
    def row(reminder: Reminder) -> str:
        return f"{spell(reminder.due_at, zone)}: {literal(clip(_subject(reminder), 120))}"

    shown = list(enumerate(upcoming[:most], 1))
    blocks = ['No reminders are waiting. Try "remind me tomorrow at 9 to call Bo".']
    if shown:
        blocks = [f"**Reminders** ({zone.key})", "\n".join(f"{number}. {row(item)}" for number, item in shown)]
    if len(upcoming) > most:
        blocks.append(f"And {len(upcoming) - most} later ones.")
    if undelivered:
        blocks += ["**I could not deliver**", "\n".join(f"- {row(item)}" for item in undelivered[-most:])]
    actions = tuple(Action(f"Cancel {number}", f"reminder.drop:{item.id}") for number, item in shown)
    return Reply("\n\n".join(blocks), Card(actions=actions) if actions else None)


def ringing(reminder: Reminder, zone: ZoneInfo, *, late: bool, for_name: str | None) -> Reply:
    whom = f" for {literal(for_name)}" if for_name else ""
    note = f"\n\nThis is late: it was due {spell_with_zone(reminder.due_at, zone)}." if late else ""
    return Reply(f"⏰ Reminder{whom}: {literal(_subject(reminder))}{note}")
