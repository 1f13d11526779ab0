"""Moves due reminders into the outbox. Their text is only ever sent, never read as a request."""

from datetime import datetime, timedelta

from core.database import Tx
from core.delivery import chats, outbox
from core.delivery.sources import Item
from core.ids import ChatId
from core.people import access, accounts
from core.reminders import cards
from core.reminders.store import COLUMNS, Reminder
from core.settings import Settings
from core.signals import Signals

BATCH = 100


def fire_due(tx: Tx, settings: Settings, signals: Signals, now: datetime, only: ChatId | None) -> int:
    """Fires one batch, and returns its size. Two clocks at once take different rows."""
    due = tx.all(
        Reminder,
        f"""
        SELECT {COLUMNS} FROM reminders r JOIN conversations v ON v.id = r.conversation_id
        WHERE r.state = 'scheduled' AND r.due_at <= %(now)s AND v.chat_id = coalesce(%(only)s, v.chat_id)
        ORDER BY r.due_at, r.id LIMIT {BATCH} FOR UPDATE OF r SKIP LOCKED
        """,
        now=now,
        only=only,
    )
    # Every clock locks conversations in the same order, so that none waits for another in a circle.
    for reminder in sorted(due, key=lambda reminder: reminder.conversation_id):
        author = accounts.get(tx, reminder.author_id)
        outbox_id = None
        if access.is_member(settings, author):
            conversation = chats.get(tx, reminder.conversation_id)
            reply = cards.ringing(
                reminder,
                author.zone(settings),
                late=now - reminder.due_at > timedelta(seconds=settings.reminders.late_after),
                for_name=author.name if conversation.is_room else None,
            )
            source = Item("reminder", reminder.id)
            outbox_id = outbox.post(
                tx, signals, conversation, reply, now, scopes=[reminder.scope_id], drawn_from=[source], searchable=True
            )
        tx.run(
            "UPDATE reminders SET state = %(state)s, outbox_id = %(outbox_id)s WHERE id = %(id)s",
            state="fired" if outbox_id else "cancelled",
            outbox_id=outbox_id,
            id=reminder.id,
        )
    return len(due)
