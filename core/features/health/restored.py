"""Pausing an install that has been restored, seeing what waits, and letting it go on."""

from collections.abc import Iterator
from datetime import datetime
from zoneinfo import ZoneInfo

from core.agent import approvals, journal
from core.agent.journal import Mark
from core.base.text import one_line, pluralize
from core.db.database import Tx
from core.db.pause import HELD
from core.features.reminders.store import SELECT, Reminder
from core.language.time.formatting import format_time

_MOST_SHOWN = 10
_QUESTIONS = ("approvals", "forget_requests", "link_requests")


def pause(tx: Tx, made_at: datetime, now: datetime) -> None:
    tx.run("UPDATE install SET paused_as_of = %(at)s", at=made_at)
    tx.run("UPDATE install SET id = gen_random_uuid()")  # Or it would take the original's jobs from a shared Redis.
    tx.run("UPDATE errands SET woken_until = NULL, woken_at = NULL")
    held = "UPDATE inbox SET state = 'parked', not_before = %(held)s WHERE NOT finished RETURNING id"
    for event_id in tx.column(held, held=HELD):
        so_far = journal.read(tx, event_id)
        for place in range(len(so_far.results), len(so_far.calls)):
            if so_far.is_marked(place, "approved") and not so_far.is_marked(place, "begun"):
                so_far.add(tx, Mark("begun", place))  # The original will have made it, so it is reported as unknown.
    _expire(tx, now)


def _expire(tx: Tx, now: datetime) -> None:
    """Expire whatever can be used only once, as it may have been used since the backup."""
    tx.run("UPDATE approvals SET expires_at = least(expires_at, %(now)s)", now=now)
    tx.run("UPDATE errands SET due_at = least(due_at, %(now)s) WHERE kind = %(kind)s", now=now, kind=approvals.JOB_KIND)
    for rows in ("forget_requests", "link_requests", "codes", "credentials WHERE kind = 'link'"):
        tx.run(f"DELETE FROM {rows}")
    for table in _QUESTIONS:  # Buttons from after the backup are still in the chats, and must not fit a new question.
        tx.run(
            "SELECT setval(ids, greatest(nextval(ids), %(floor)s)) FROM pg_get_serial_sequence(%(table)s, 'id') ids",
            table=table,
            floor=int(now.timestamp()),
        )


def resume(tx: Tx, now: datetime) -> bool:
    """End the pause after a restore, and return whether there was one."""
    tx.run(
        "UPDATE inbox SET state = 'pending', not_before = NULL, reopened_at = %(now)s"
        " WHERE NOT finished AND not_before = %(held)s",
        held=HELD,
        now=now,
    )
    return bool(tx.run("UPDATE install SET paused_as_of = NULL WHERE paused_as_of IS NOT NULL"))


def overdue(tx: Tx, now: datetime, zone: ZoneInfo) -> list[str]:
    """Return what resuming sets off, a line each."""
    due = "reminders r WHERE next_at <= %(now)s OR id IN (SELECT reminder_id FROM rings WHERE outbox_id IS NULL)"
    lines = []
    for rows, noun, state in (
        (due, "reminder", "overdue"),
        ("outbox WHERE state = 'pending'", "outgoing message", "unsent"),
        ("inbox WHERE NOT finished AND lane <> 'task'", "message", "unanswered"),
        ("tasks WHERE state IN ('accepted', 'in_progress')", "task", "under way"),
        ("nudges WHERE state = 'waiting' AND not_before <= %(now)s", "nudge", "waiting"),
        ("local_tools WHERE schedule IS NOT NULL", "tool", "on a schedule"),
        ("tool_webhooks WHERE body IS NOT NULL", "webhook", "not yet run"),
        ("approvals WHERE expires_at <= %(now)s", "approval", "expired"),
    ):
        if count := tx.value(f"SELECT count(*) FROM {rows}", now=now):
            lines += [f"{pluralize(count, noun)} {state}", *(_reminders(tx, now, zone) if rows is due else ())]
    return lines


def _reminders(tx: Tx, now: datetime, zone: ZoneInfo) -> Iterator[str]:
    """Yield a line for each overdue reminder. Whoever runs the install sees the words of only the owner's own."""
    own = tx.column("SELECT scope_id FROM accounts a JOIN people p ON p.id = a.person_id WHERE p.role = 'owner'")
    sql = f"{SELECT} WHERE r.next_at <= %(now)s ORDER BY r.next_at LIMIT {_MOST_SHOWN}"
    for reminder in tx.all(Reminder, sql, now=now):
        what = one_line(reminder.text, 60) if reminder.scope_id in own else "(a member's or a room's)"
        yield f"  {format_time(reminder.next_at or now, zone)}: {what}"
