"""Moves due reminders into the outbox. Their text is only ever sent, never read as a request."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from core.database import Tx
from core.delivery import chats, outbox
from core.delivery.sources import Item
from core.ids import ChatId, ConversationId
from core.people import access, accounts
from core.reminders import cards
from core.reminders.store import COLUMNS, Reminder
from core.settings import Settings
from core.signals import Signals

BATCH = 100
_MOST_TRIES = 5

_IS_OPEN = """
    NOT c.closed AND (c.platform <> 'terminal' OR EXISTS (
        SELECT FROM leases WHERE name = 'bot:terminal:' || c.address AND expires_at > clock_timestamp()
    ))
"""
# Where it was set; or else the home chat, which is the person's first private chat unless they chose another;
# or else any other of theirs. What was said in private goes only where it may be read.
_DESTINATION = f"""
    (
        SELECT v.id, v.chat_id FROM conversations v JOIN chats c ON c.id = v.chat_id
        WHERE v.id = r.conversation_id AND {_IS_OPEN}
    ) UNION ALL (
        SELECT v.id, v.chat_id FROM accounts author JOIN people p ON p.id = author.person_id
        JOIN accounts a ON a.person_id = p.id JOIN chats c ON c.account_id = a.id
        JOIN conversations v ON v.chat_id = c.id AND v.thread = ''
        WHERE author.id = r.author_id AND {_IS_OPEN}
        AND (a.id = author.id OR EXISTS (SELECT FROM account_links WHERE reader_id = a.id AND source_id = author.id))
        ORDER BY c.id IS DISTINCT FROM p.home_chat_id, c.platform = 'terminal', c.id LIMIT 1
    ) LIMIT 1
"""


@dataclass(frozen=True)
class _Ring(Reminder):
    rang_at: datetime
    destination_id: ConversationId


def go_off(tx: Tx, now: datetime) -> None:
    """Due reminders start ringing. Those that arrived stop, and those that did not look for a chat again."""
    tx.run(
        """
        WITH arrived AS (DELETE FROM rings USING outbox o WHERE o.id = outbox_id AND o.state = 'sent')
        UPDATE rings SET outbox_id = NULL FROM outbox o
        WHERE o.id = outbox_id AND o.state IN ('undeliverable', 'withheld')
        """
    )
    tx.run(
        """
        WITH due AS (
            UPDATE reminders SET state = 'fired' WHERE id IN (
                SELECT id FROM reminders WHERE state = 'scheduled' AND due_at <= %(now)s FOR UPDATE SKIP LOCKED
            ) RETURNING id, due_at
        )
        INSERT INTO rings (reminder_id, due_at) SELECT * FROM due
        """,
        now=now,
    )


def post_rings(tx: Tx, settings: Settings, signals: Signals, now: datetime, only: ChatId | None) -> int:
    """Posts one batch, and returns its size. Two clocks at once take different rows."""
    rings = tx.all(
        _Ring,
        f"""
        SELECT {COLUMNS}, g.due_at AS rang_at, destination.id AS destination_id
        FROM rings g JOIN reminders r ON r.id = g.reminder_id, LATERAL ({_DESTINATION}) destination
        WHERE g.outbox_id IS NULL AND g.tries < {_MOST_TRIES}
        AND destination.chat_id = coalesce(%(only)s, destination.chat_id)
        ORDER BY g.due_at, r.id LIMIT {BATCH} FOR UPDATE OF g SKIP LOCKED
        """,
        only=only,
    )
    # Every clock locks conversations in the same order, so that none waits for another in a circle.
    for ring in sorted(rings, key=lambda ring: ring.destination_id):
        author = accounts.get(tx, ring.author_id)
        if not access.is_member(settings, author):
            tx.run("DELETE FROM rings WHERE reminder_id = %(id)s", id=ring.id)
            continue
        conversation = chats.get(tx, ring.destination_id)
        reply = cards.ringing(
            ring,
            author.zone(settings),
            late=now - ring.rang_at > timedelta(seconds=settings.reminders.late_after),
            for_name=author.name if conversation.is_room else None,
        )
        # Rerouted from a room, it is still its author's own words.
        scope = ring.scope_id if ring.destination_id == ring.conversation_id else author.scope_id
        source = Item("reminder", ring.id)
        tx.run(
            "UPDATE rings SET outbox_id = %(outbox_id)s, tries = tries + 1 WHERE reminder_id = %(id)s",
            outbox_id=outbox.post(
                tx, signals, conversation, reply, now, scopes=[scope], drawn_from=[source], searchable=True
            ),
            id=ring.id,
        )
    return len(rings)
