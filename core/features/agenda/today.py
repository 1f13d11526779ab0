"""A person's day, for /agenda, the brief and Agenda.md. It needs no vault."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from zoneinfo import ZoneInfo

from core.base.audience import Audience
from core.base.i18n import _
from core.base.ids import Item
from core.base.replies import Reply
from core.base.text import literal, one_line
from core.db.database import Tx
from core.features.lists import cards as list_cards
from core.features.lists.store import List, ListItem, Lists
from core.features.reminders import cards, occurrences
from core.features.reminders.store import Reminder, Reminders
from core.features.tasks import cards as task_cards
from core.features.tasks import store as tasks
from core.features.tasks.store import Task
from core.features.vault.queries import TaskRow, VaultQueries
from core.language.time.formatting import format_clock, format_day_in_full
from core.language.time.zones import from_wall_clock

_OVERDUE = timedelta(days=30)  # An open task in an older note has been given up, or is in Backlog.md.
_MOST = 60


@dataclass(frozen=True)
class DueItem:
    reminder: Reminder
    at: datetime
    """Local."""
    is_done: bool
    key: datetime
    """Of the occurrence."""


@dataclass(frozen=True)
class Day:
    date: date
    schedule: list[TaskRow]
    reminders: list[DueItem]
    noted: list[TaskRow]
    """Open tasks in notes."""
    lists: list[tuple[List, list[ListItem]]]
    """With their open items, and those ticked today."""
    tasks: list[Task]


def gather(tx: Tx, audience: Audience, zone: ZoneInfo, now: datetime) -> Day:
    today = now.astimezone(zone).date()
    lists = Lists(tx, audience)
    start, end = (from_wall_clock(datetime.combine(today + timedelta(days=days), time()), zone) for days in (0, 1))
    due = [
        found for each in Reminders(tx, audience).between(start, end) if (found := _due_item(each, start, end, zone))
    ]
    entries = VaultQueries(tx, audience).entries(
        "day = %(today)s OR is_task AND day BETWEEN %(since)s AND %(today)s",
        "day DESC, time NULLS LAST, priority DESC",
        _MOST,
        today=today,
        since=today - _OVERDUE,
    )
    ticked = lists.ticked_since(start)
    items = [
        (of, [item for item in lists.items(of) if item.state == "open" or item.id in ticked]) for of in lists.all()
    ]
    return Day(
        today,
        [entry for entry in entries if not entry.is_task],
        sorted(due, key=lambda each: (each.at, each.reminder.id)),
        [entry for entry in entries if entry.is_task],
        sorted(((of, shown) for of, shown in items if shown), key=lambda pair: pair[0].id),
        [task for task in tasks.visible(tx, audience) if task.is_active],
    )


def _due_item(reminder: Reminder, start: datetime, end: datetime, zone: ZoneInfo) -> DueItem | None:
    """Return the reminder's occurrence in this span, if any. One that is done keeps the time that it was for."""
    if reminder.next_at and reminder.next_at < end and (coming := occurrences.upcoming(reminder)):
        return DueItem(reminder, coming.at.astimezone(zone), is_done=False, key=coming.key)
    rang_at, done_at = reminder.rang_at, reminder.done_at
    is_done = reminder.state == "done" or bool(reminder.repeat and done_at and done_at >= max(rang_at or start, start))
    planned = reminder.repeat.next_after(done_at, zone) if reminder.repeat and done_at else reminder.due_at
    times = (rang_at, planned, done_at) if is_done else (rang_at,)
    at = next((at for at in times if at and start <= at < end), None)
    return DueItem(reminder, at.astimezone(zone), is_done=is_done, key=reminder.rang_for or at) if at else None


def as_reply(day: Day, most: int) -> Reply | None:
    """Return what is still open, or None if nothing is."""
    waiting = [due for due in day.reminders if not due.is_done]
    open_items = [(of, [item.text for item in items if item.state == "open"]) for of, items in day.lists]
    sections = {
        _("Schedule"): [f"{entry.text_with_time} ({entry.path})" for entry in day.schedule],
        _("Reminders"): [
            f"{format_clock(due.at.time())} {one_line(cards.subject(due.reminder), 120)}" for due in waiting
        ],
        _("In your notes"): [f"{entry.text} ({entry.path})" for entry in day.noted],
        _("Open items"): [
            f"{list_cards.title(of)}: {', '.join(_truncated(texts, most))}" for of, texts in open_items if texts
        ],
        _("Tasks"): [f"{one_line(task.goal, 120)} ({task_cards.state_of(task)})" for task in day.tasks],
    }
    blocks = [
        "\n".join([f"**{heading}**\n", *(f"- {literal(row)}" for row in _truncated(rows, 2 * most))])
        for heading, rows in sections.items()
        if rows
    ]
    about = (*(Item("reminder", due.reminder.id) for due in waiting), *(task.item for task in day.tasks))
    # Translators: the heading of a day's agenda, as in "Your Friday, 15 January".
    text = "\n\n".join([_("Your {day}", day=format_day_in_full(day.date)), *blocks])
    is_outside = bool(day.schedule or day.noted) or list_cards.has_outside_text(day.lists)
    return Reply(text, about=about, quotes_outside=is_outside) if blocks else None


def _truncated(rows: Sequence[str], most: int) -> list[str]:
    return [*rows[:most], *([_("and {number} more", number=len(rows) - most)] if len(rows) > most else [])]
