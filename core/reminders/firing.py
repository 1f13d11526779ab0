"""Moves due reminders into the outbox. Their text is only ever sent, never read as a request.

A scheduled prompt is the exception: it goes to the inbox, marked so that it cannot schedule more.
"""

from dataclasses import dataclass
from datetime import datetime, timedelta

from core.database import Tx
from core.delivery import chats, inbox, outbox, sources, transcript
from core.delivery.chats import Conversation
from core.events import Message, Sender
from core.ids import ChatId, ConversationId, Item, OutboxId, ReminderId
from core.install import Install
from core.people import access, accounts
from core.people.accounts import Account
from core.reminders import cards, store
from core.reminders.store import SELECT, Reminder
from core.settings import Settings

BATCH = 100
_MOST_TRIES = 5

# Where it was set; or else the home chat, which is the person's first private chat unless they chose another;
# or else any other of theirs. What was said in private goes only where it may be read.
_DESTINATION = f"""
    (
        SELECT v.id, v.chat_id FROM conversations v JOIN chats c ON c.id = v.chat_id
        WHERE v.id = r.conversation_id AND {chats.IS_OPEN}
    ) UNION ALL (
        SELECT v.id, v.chat_id FROM accounts whom JOIN people p ON p.id = whom.person_id
        JOIN accounts a ON a.person_id = p.id JOIN chats c ON c.account_id = a.id
        JOIN conversations v ON v.chat_id = c.id AND v.thread = ''
        WHERE whom.id = r.for_id AND {chats.IS_OPEN}
        AND (a.id = whom.id OR EXISTS (SELECT FROM account_links WHERE reader_id = a.id AND source_id = whom.id))
        ORDER BY {chats.HOME_FIRST} LIMIT 1
    ) LIMIT 1
"""


@dataclass(frozen=True)
class _Ring:
    reminder_id: ReminderId
    due_at: datetime
    destination_id: ConversationId


def go_off(tx: Tx, install: Install, now: datetime) -> int:
    """One batch of due reminders start ringing, and move on to their next time. Returns its size."""
    tx.run(
        """
        WITH arrived AS (DELETE FROM rings USING outbox o WHERE o.id = outbox_id AND o.state = 'sent')
        UPDATE rings SET outbox_id = NULL FROM outbox o
        WHERE o.id = outbox_id AND o.state IN ('undeliverable', 'withheld')
        """
    )
    due = tx.all(
        Reminder,
        f"{SELECT} WHERE r.next_at <= %(now)s ORDER BY r.next_at LIMIT {BATCH} FOR UPDATE OF r SKIP LOCKED",
        now=now,
    )
    if due:
        authors = accounts.some(tx, {reminder.author_id for reminder in due})
        store.note_rung(tx, [_after_ringing(install.settings, each, authors[each.author_id], now) for each in due], now)
        tx.run(  # A ring that has not arrived yet stands for every later one.
            """
            INSERT INTO rings (reminder_id, due_at) SELECT * FROM unnest(%(ids)s::bigint[], %(times)s::timestamptz[])
            ON CONFLICT (reminder_id) DO UPDATE SET tries = 0
            """,
            ids=[reminder.id for reminder in due],
            times=[reminder.next_at for reminder in due],
        )
    return len(due)


def _after_ringing(settings: Settings, reminder: Reminder, author: Account, now: datetime) -> Reminder:
    """Its next time is counted from now, so the repeats that were missed collapse into this one."""
    due_at, nags_left = reminder.due_at, reminder.nags_left - 1
    if due_at and due_at <= now:
        due_at, nags_left = reminder.regular_after(now, author.zone(settings)), settings.reminders.nags
    again_at = now + reminder.nag_every if reminder.nag_every and nags_left > 0 else None
    if reminder.again_at and reminder.again_at > now and not reminder.nag_every:
        again_at = reminder.again_at
    return reminder.model_copy(update={"due_at": due_at, "again_at": again_at, "nags_left": max(nags_left, 0)})


def post_rings(tx: Tx, install: Install, now: datetime, only: ChatId | None) -> int:
    """Posts one batch, and returns its size. Two clocks at once take different rows."""
    rings = tx.all(
        _Ring,
        f"""
        SELECT g.reminder_id, g.due_at, destination.id AS destination_id
        FROM rings g JOIN reminders r ON r.id = g.reminder_id, LATERAL ({_DESTINATION}) destination
        WHERE g.outbox_id IS NULL AND g.tries < {_MOST_TRIES}
        AND destination.chat_id = coalesce(%(only)s, destination.chat_id)
        ORDER BY g.due_at, r.id LIMIT {BATCH} FOR UPDATE OF g SKIP LOCKED
        """,
        only=only,
    )
    if not rings:
        return 0
    found = tx.all(Reminder, f"{SELECT} WHERE r.id = ANY(%(ids)s)", ids=[ring.reminder_id for ring in rings])
    reminders, posted = {reminder.id: reminder for reminder in found}, {}
    people = accounts.some(tx, {each for reminder in found for each in (reminder.for_id, reminder.author_id)})
    conversations = chats.some(tx, {ring.destination_id for ring in rings})
    # Every clock locks conversations in the same order, so that none waits for another in a circle.
    for ring in sorted(rings, key=lambda ring: ring.destination_id):
        reminder, conversation = reminders[ring.reminder_id], conversations[ring.destination_id]
        whom, author = people[reminder.for_id], people[reminder.author_id]
        if not (access.is_member(install.settings, whom) and access.is_member(install.settings, author)):
            tx.run("UPDATE reminders SET state = 'cancelled' WHERE id = %(id)s", id=reminder.id)
        elif reminder.kind == "prompt":
            _ask(tx, install, reminder, author, conversation, now)
        else:
            posted[reminder.id] = _ring(tx, install, ring, reminder, whom, conversation, now)
            continue
        tx.run("DELETE FROM rings WHERE reminder_id = %(id)s", id=reminder.id)
    tx.run(
        """
        UPDATE rings SET outbox_id = posted.outbox_id, tries = tries + 1
        FROM unnest(%(ids)s::bigint[], %(outbox_ids)s::bigint[]) posted (id, outbox_id) WHERE reminder_id = posted.id
        """,
        ids=list(posted),
        outbox_ids=list(posted.values()),
    )
    return len(rings)


def _ring(
    tx: Tx, install: Install, ring: _Ring, reminder: Reminder, whom: Account, conversation: Conversation, now: datetime
) -> OutboxId:
    is_late = now - ring.due_at > timedelta(seconds=install.settings.reminders.late_after)
    zone = whom.zone(install.settings)
    reply = cards.ringing(reminder, zone, late_from=ring.due_at if is_late else None, in_room=conversation.is_room)
    # In a private chat it is its person's to read, whether they set it in a room or someone else set it for them.
    scope = reminder.scope_id if conversation.is_room else whom.scope_id
    return outbox.post(
        tx,
        install.signals,
        conversation,
        reply,
        now,
        scopes=[scope],
        searchable=True,
        is_tainted=bool(reminder.quote),
        is_traced=True,
    )


def _ask(
    tx: Tx, install: Install, reminder: Reminder, author: Account, conversation: Conversation, now: datetime
) -> None:
    asker_id = conversation.account_id or author.id
    message = Message(
        key=f"prompt:{reminder.id}:{reminder.version}",
        place=conversation.place,
        sender=Sender(author.address, author.name),
        platform_id="",
        sent_at=now,
        text=reminder.text,
    )
    if inbox.find(tx, message) is None:
        message_id = transcript.hear(tx, conversation, asker_id, message, searchable=False)
        sources.record(tx, Item("message", message_id), [Item("reminder", reminder.id)])
        inbox.add(tx, message, "prompt", conversation.id, asker_id, now, lane="turn", message_id=message_id)
        tx.when_committed.append(lambda: install.signals.wake(conversation.id, "turn"))
