"""Sets due reminders off, and mends them after the clock was set back."""

from datetime import datetime, timedelta

from core.base.ids import ChatId
from core.config.settings import Settings
from core.db.database import Tx
from core.db.runtime import Runtime
from core.features.reminders import occurrences, ringing, store
from core.features.reminders.ringing import BATCH, DESTINATION
from core.features.reminders.store import SELECT, Reminder
from core.people import accounts

ANY_DUE = "coalesce((SELECT min(next_at) FROM reminders) <= %(now)s, false) OR EXISTS (SELECT FROM rings)"

_DAY = timedelta(days=1)


def fire_due(runtime: Runtime, now: datetime, only: ChatId | None) -> None:
    """Set off every reminder that is due and post its ring, a batch to a transaction."""
    is_behind = True
    while is_behind:
        with runtime.database.transaction() as tx:
            fired = _fire_batch(tx, runtime, now, only)
            posted = ringing.post_rings(tx, runtime, now, only)
        is_behind = BATCH in (fired, posted)


def _fire_batch(tx: Tx, runtime: Runtime, now: datetime, only: ChatId | None) -> int:
    """Start a batch of due reminders ringing, move them on to their next time, and return how many."""
    tx.run(
        """
        WITH arrived AS (DELETE FROM rings USING outbox o WHERE o.id = outbox_id AND o.state = 'sent')
        UPDATE rings SET outbox_id = NULL FROM outbox o
        WHERE o.id = outbox_id AND o.state IN ('undeliverable', 'withheld')
        """
    )
    due = tx.all(
        Reminder,
        f"""
        {SELECT} WHERE r.next_at <= %(now)s
        AND (%(only)s::bigint IS NULL OR %(only)s = (SELECT chat_id FROM ({DESTINATION}) destination))
        ORDER BY r.next_at, r.conversation_id, r.id LIMIT {BATCH} FOR UPDATE OF r SKIP LOCKED
        """,
        only=only,
        now=now,
    )
    if due:
        settings = runtime.settings
        authors = accounts.get_many(tx, {reminder.author_id for reminder in due})
        nags = settings.reminders.nags
        store.note_rung(tx, [occurrences.rung(each, nags, now, authors[each.author_id].zone(settings)) for each in due])
        tx.run(  # A ring that has not arrived yet stands for every later one.
            """
            INSERT INTO rings (reminder_id, due_at) SELECT * FROM unnest(%(ids)s::bigint[], %(times)s::timestamptz[])
            ON CONFLICT (reminder_id) DO UPDATE SET tries = 0
            """,
            ids=[reminder.id for reminder in due],
            times=[reminder.next_at for reminder in due],
        )
    return len(due)


def rewind(tx: Tx, settings: Settings, now: datetime) -> None:
    """Give their true next times to the reminders that rang, or began to repeat, by a clock that was ahead."""
    for reminder in tx.all(
        Reminder, f"{SELECT} WHERE r.state = 'open' AND r.rang_at > %(now)s FOR UPDATE OF r", now=now
    ):
        zone = accounts.get(tx, reminder.author_id).zone(settings)
        store.note_rung(tx, [occurrences.rewound(reminder, now, zone)])
    set_ahead = tx.all(
        Reminder,
        f"{SELECT} WHERE r.state = 'open' AND r.repeat IS NOT NULL AND r.created_at > %(after)s FOR UPDATE OF r",
        after=now + _DAY,
    )
    for reminder in set_ahead:
        _start_again(tx, settings, reminder, now)


def _start_again(tx: Tx, settings: Settings, reminder: Reminder, now: datetime) -> None:
    """Start a repeat as soon after now as it started after being set."""
    assert reminder.repeat
    zone = accounts.get(tx, reminder.author_id).zone(settings)
    start = reminder.repeat.start
    created_at: datetime = tx.value("SELECT created_at FROM reminders WHERE id = %(id)s", id=reminder.id)
    tx.run("UPDATE reminders SET created_at = %(now)s WHERE id = %(id)s", now=now, id=reminder.id)
    if start.replace(tzinfo=start.tzinfo or zone) < created_at - _DAY:  # It counts from its platform's own clock.
        return
    ahead = created_at - now
    start -= ahead if reminder.repeat.is_elapsed else timedelta(days=ahead.days + 1)
    restarted = reminder.model_copy(update={"repeat": reminder.repeat.model_copy(update={"start": start})})
    store.write(
        tx, reminder.id, restarted.model_copy(update={"due_at": restarted.regular_after(now, zone)}), before=None
    )
