"""Takes reminders that have gone off to their chats, and withdraws those that are not wanted any more.

Their text is only ever sent, never read as a request. A scheduled prompt is the exception: it goes to the inbox,
marked so that it cannot schedule more.
"""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from core.base.events import Message, Sender
from core.base.ids import ChatId, ConversationId, Item, MessageId, OutboxId, ReminderId, ScopeId
from core.chat import chats, inbox, languages, outbox, parts, sources, transcript
from core.chat.chats import Conversation
from core.config.platform import Platform
from core.db.database import Tx
from core.db.runtime import Runtime
from core.features.reminders import cards
from core.features.reminders.cards import Ring
from core.features.reminders.store import HAS_LEFT, SELECT, Reminder
from core.people import access, accounts
from core.people.accounts import Account

BATCH = 100
_MOST_TRIES = 5
_MOST_APART = 3
"""Messages that a chat is sent at once, before rings of different minutes share one."""
_MOST_BUTTONS = 30
_MOST_CHARACTERS = 3000  # Telegram's 4,096 less the headings, so that the buttons stay under their texts.

# Where it was set, while its person is there; or else the home chat, which is their first private chat unless they
# chose another; or else any other of theirs. What was said in private goes only where it may be read.
DESTINATION = f"""
    (
        SELECT v.id, v.chat_id FROM conversations v JOIN chats c ON c.id = v.chat_id
        WHERE v.id = r.conversation_id AND {chats.IS_OPEN} AND NOT {HAS_LEFT}
    ) UNION ALL (
        SELECT v.id, v.chat_id FROM accounts whom JOIN people p ON p.id = whom.person_id
        JOIN accounts a ON a.person_id = p.id JOIN chats c ON c.account_id = a.id
        JOIN conversations v ON v.chat_id = c.id AND v.thread = ''
        WHERE whom.id = r.for_id AND {chats.IS_OPEN}
        AND (a.id = whom.id OR EXISTS (SELECT FROM account_links WHERE reader_id = a.id AND source_id = whom.id))
        ORDER BY {chats.HOME_FIRST} LIMIT 1
    ) LIMIT 1
"""

_LATE_AFTER = timedelta(minutes=1)


@dataclass(frozen=True)
class _Waiting:
    reminder_id: ReminderId
    due_at: datetime
    destination_id: ConversationId


def post_rings(tx: Tx, runtime: Runtime, now: datetime, only: ChatId | None) -> int:
    """Post one batch, and return its size. Two clocks at once take different rows."""
    waiting = tx.all(
        _Waiting,
        f"""
        SELECT g.reminder_id, g.due_at, destination.id AS destination_id
        FROM rings g JOIN reminders r ON r.id = g.reminder_id, LATERAL ({DESTINATION}) destination
        WHERE g.outbox_id IS NULL AND g.tries < {_MOST_TRIES}
        AND destination.chat_id = coalesce(%(only)s, destination.chat_id)
        ORDER BY g.due_at, r.conversation_id, r.id LIMIT {BATCH} FOR UPDATE OF g SKIP LOCKED
        """,
        only=only,
    )
    if not waiting:
        return 0
    settings = runtime.settings
    found = tx.all(Reminder, f"{SELECT} WHERE r.id = ANY(%(ids)s)", ids=[each.reminder_id for each in waiting])
    reminders = {reminder.id: reminder for reminder in found}
    people = accounts.get_many(tx, {each for reminder in found for each in (reminder.for_id, reminder.author_id)})
    conversations = chats.get_many(tx, {each.destination_id for each in waiting})
    by_conversation: dict[ConversationId, list[_Waiting]] = defaultdict(list)
    for each in waiting:
        by_conversation[each.destination_id].append(each)
    posted: list[tuple[OutboxId, Reminder]] = []
    # Every clock locks conversations in the same order, so that none waits for another in a circle.
    for conversation_id in sorted(by_conversation):
        conversation = conversations[conversation_id]
        by_scope: dict[ScopeId, list[Ring]] = defaultdict(list)
        for each in by_conversation[conversation_id]:
            reminder = reminders[each.reminder_id]
            whom = people[reminder.for_id]
            author = people[reminder.author_id]
            is_wanted = reminder.state == "open" and not reminder.is_answered
            if not (access.is_member(settings, whom) and access.is_member(settings, author)):
                tx.run("UPDATE reminders SET state = 'cancelled' WHERE id = %(id)s", id=reminder.id)
            elif is_wanted and reminder.kind == "prompt":
                _ask(tx, runtime, reminder, author, conversation, now=now)
            elif is_wanted:
                is_late = now - each.due_at > _LATE_AFTER
                # In a private chat it is its person's to read, wherever and by whomever it was set.
                scope_id = reminder.scope_id if conversation.is_room else whom.scope_id
                by_scope[scope_id].append(Ring(reminder, each.due_at, whom.zone(settings), is_late=is_late))
                continue
            tx.run("DELETE FROM rings WHERE reminder_id = %(id)s", id=reminder.id)
        for scope_id, rings in by_scope.items():
            for together in _in_messages(rings, settings.platform(conversation.platform)):
                outbox_id = _post(tx, runtime, conversation, scope_id, together, now=now)
                posted += [(outbox_id, ring.reminder) for ring in together]
    _note_posted(tx, posted, now)
    return len(waiting)


def _in_messages(rings: list[Ring], platform: Platform | None) -> Iterator[list[Ring]]:
    """Group the rings that are due together, as many to a message as the platform takes."""
    by_minute: dict[datetime, list[Ring]] = defaultdict(list)
    for ring in rings:
        by_minute[ring.due_at.replace(second=0, microsecond=0)].append(ring)
    most_buttons = platform.most_buttons if platform and platform.most_buttons else _MOST_BUTTONS
    for group in by_minute.values() if len(by_minute) <= _MOST_APART else [rings]:
        message: list[Ring] = []
        for ring in group:
            buttons = sum(len(cards.ring_actions(each.reminder)) for each in [*message, ring])
            characters = sum(len(each.reminder.text + each.reminder.quote) for each in [*message, ring])
            if message and (buttons > most_buttons or characters > _MOST_CHARACTERS):
                yield message
                message = []
            message.append(ring)
        yield message


def _post(
    tx: Tx, runtime: Runtime, conversation: Conversation, scope_id: ScopeId, rings: list[Ring], *, now: datetime
) -> OutboxId:
    with languages.speaking_in(tx, runtime.settings, conversation):
        reply = cards.ringing(rings, in_room=conversation.is_room)
    return outbox.post(
        tx,
        runtime.signals,
        conversation,
        reply,
        now,
        scopes=[scope_id],
        searchable=True,
        is_tainted=any(ring.reminder.is_outside for ring in rings),
        is_traced=True,
    )


def _note_posted(tx: Tx, posted: list[tuple[OutboxId, Reminder]], now: datetime) -> None:
    tx.run(
        """
        WITH posted AS (
            SELECT * FROM unnest(%(outbox_ids)s::bigint[], %(ids)s::bigint[], %(occurrences)s::timestamptz[],
                                 %(versions)s::integer[]) posted (outbox_id, id, occurrence, version)
        ), shown AS (
            INSERT INTO shown_rings
            SELECT o.message_id, p.id, p.occurrence, p.version FROM posted p JOIN outbox o ON o.id = p.outbox_id
        )
        UPDATE rings SET outbox_id = posted.outbox_id, tries = tries + 1 FROM posted WHERE reminder_id = posted.id
        """,
        outbox_ids=[outbox_id for outbox_id, _ in posted],
        ids=[reminder.id for _, reminder in posted],
        occurrences=[reminder.rang_for or now for _, reminder in posted],
        versions=[reminder.version for _, reminder in posted],
    )


def _ask(
    tx: Tx, runtime: Runtime, reminder: Reminder, author: Account, conversation: Conversation, *, now: datetime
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
        message_id = transcript.add_incoming(tx, conversation, asker_id, message, searchable=False, is_aside=True)
        sources.record(tx, Item("message", message_id), [Item("reminder", reminder.id)])
        inbox.add(tx, message, "prompt", conversation.id, asker_id, now=now, lane="turn", message_id=message_id)
        tx.when_committed.append(lambda: runtime.signals.wake(conversation.id, "turn"))


def withdraw_if_outdated(tx: Tx, outbox_id: OutboxId) -> bool:
    """Withdraw a ringing message that is about to be sent, if one of its reminders has changed or its person has left.

    Those that are still wanted are posted again as they stand. Returns whether it was withdrawn.
    """
    message_id: MessageId | None = tx.value(
        f"""
        SELECT o.message_id FROM outbox o JOIN shown_rings s USING (message_id)
        LEFT JOIN reminders r ON r.id = s.reminder_id
        WHERE o.id = %(id)s AND o.state = 'pending' AND (
            r.id IS NULL OR r.state <> 'open' OR r.is_answered OR r.version <> s.version
            OR o.conversation_id = r.conversation_id AND {HAS_LEFT}
        )
        LIMIT 1
        """,
        id=outbox_id,
    )
    if message_id is None:
        return False
    tx.run("UPDATE rings SET outbox_id = NULL, tries = greatest(tries - 1, 0) WHERE outbox_id = %(id)s", id=outbox_id)
    parts.close(tx, outbox_id, "withheld")
    transcript.erase(tx, message_id)
    return True


def occurrence_shown(tx: Tx, message_id: MessageId, reminder_id: ReminderId) -> datetime | None:
    """Return the key of the occurrence that a message rang for, or None if it was no ring."""
    sql = "SELECT occurrence FROM shown_rings WHERE message_id = %(message_id)s AND reminder_id = %(id)s"
    key: datetime | None = tx.value(sql, message_id=message_id, id=reminder_id)
    return key
