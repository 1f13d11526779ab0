"""Events that were acknowledged, and so must be answered."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from core.base.audience import Origin
from core.base.events import Act, Button, Message, Pin
from core.base.ids import AccountId, ChatId, ConversationId, EventId, MessageId, TaskId, TopicId
from core.base.signals import Lane
from core.chat import attachments, transcript
from core.db.database import Tx
from core.db.leases import LeaseLost

Kind = Literal["message", "edit", "button", "pin", "prompt", "step", "thread", "location", "capture"]
Ending = Literal["done", "stopped", "set_aside"]
State = Literal["pending", "thinking", "parked"] | Ending

_OF_BATCH = "id = ANY(%(ids)s) AND NOT finished"
IS_FETCHING = "EXISTS (SELECT FROM attachments WHERE event_id = i.id AND state = 'wanted')"


@dataclass(frozen=True)
class InboxEvent:
    """An unfinished event, with its message as it reads now."""

    id: EventId
    kind: Kind
    conversation_id: ConversationId
    account_id: AccountId
    topic_id: TopicId
    platform_id: str
    action: str | None
    reply_to: str
    lane: Lane
    exact: bool
    is_resumed: bool
    state: State
    starts: int
    failures: int
    parkings: int
    has_journal: bool
    sent_at: datetime
    not_before: datetime | None
    message_id: MessageId | None
    origin: Origin
    text: str
    quote: str
    attachments: list[str]
    overheard: bool
    is_fetching: bool
    has_attachments: bool
    """Counting a thread to be read."""
    is_behind_exact: bool = False
    """An earlier exact request has moved to the quick lane, and is still to be answered there."""
    waits_apart: bool = False

    @property
    def task_id(self) -> TaskId:
        """The task whose step this event is."""
        return TaskId(int(self.action or 0))

    @property
    def is_unattended(self) -> bool:
        """Whether it came with nobody writing: a scheduled prompt, a task's step or research."""
        return self.kind in ("prompt", "step", "thread")

    def is_due(self, now: datetime) -> bool:
        return not self.is_fetching and (self.not_before is None or self.not_before <= now)


@dataclass(frozen=True)
class Stalled:
    conversation_id: ConversationId
    lane: Lane


def find(tx: Tx, event: Act) -> EventId | None:
    """Return the event's id if it was delivered before. Other deliveries of it wait for `tx`."""
    tx.lock(_key(event))
    event_id: EventId | None = tx.value("SELECT id FROM inbox WHERE key = %(key)s", key=_key(event))
    return event_id


def _key(event: Act) -> str:
    return f"{event.place.platform}:{event.key}"


def _action_of(event: Act, subject: int | None) -> str | int | None:
    if isinstance(event, Button):
        return event.action
    if isinstance(event, Pin):
        return event.mark
    return subject


def add(
    tx: Tx,
    event: Act,
    kind: Kind,
    conversation_id: ConversationId,
    account_id: AccountId,
    *,
    now: datetime,
    lane: Lane,
    message_id: MessageId | None = None,
    exact: bool = False,
    subject: int | None = None,
) -> EventId:
    return EventId(
        tx.value(
            """
            INSERT INTO inbox (key, kind, conversation_id, account_id, message_id, platform_id, action,
                               reply_to, lane, exact, sent_at, received_at)
            VALUES (%(key)s, %(kind)s, %(conversation_id)s, %(account_id)s, %(message_id)s, %(platform_id)s,
                    %(action)s, %(reply_to)s, %(lane)s, %(exact)s, %(sent_at)s, %(now)s)
            RETURNING id
            """,
            key=_key(event),
            kind=kind,
            conversation_id=conversation_id,
            account_id=account_id,
            message_id=message_id,
            platform_id=event.platform_id,
            action=_action_of(event, subject),
            reply_to=event.reply_to if isinstance(event, Message) else "",
            lane=lane,
            exact=exact,
            sent_at=event.sent_at,
            now=now,
        )
    )


def add_work(
    tx: Tx, kind: Kind, subject: int, conversation_id: ConversationId, account_id: AccountId, *, now: datetime
) -> EventId:
    """Add an event to the tasks' lane."""
    return EventId(
        tx.value(
            """
            INSERT INTO inbox (key, kind, conversation_id, account_id, platform_id, action, reply_to, lane, exact,
                               sent_at, received_at)
            VALUES ('work:' || gen_random_uuid(), %(kind)s, %(conversation_id)s, %(account_id)s, '', %(subject)s, '',
                    'task', false, %(now)s, %(now)s)
            RETURNING id
            """,
            conversation_id=conversation_id,
            account_id=account_id,
            kind=kind,
            subject=str(subject),
            now=now,
        )
    )


def add_step(tx: Tx, task_id: TaskId, conversation_id: ConversationId, account_id: AccountId, now: datetime) -> EventId:
    return add_work(tx, "step", task_id, conversation_id, account_id, now=now)


def hold_for_album(tx: Tx, conversation_id: ConversationId, event_id: EventId, until: datetime) -> None:
    """Hold back an album's item, and extend the wait of those before it, as none says that it is the last."""
    tx.run(
        """
        UPDATE inbox SET not_before = %(until)s
        WHERE conversation_id = %(conversation_id)s AND NOT finished AND state = 'pending'
        AND (id = %(id)s OR not_before IS NOT NULL)
        """,
        conversation_id=conversation_id,
        id=event_id,
        until=until,
    )


def waiting(tx: Tx, conversation_id: ConversationId, lane: Lane) -> list[InboxEvent]:
    return tx.all(
        InboxEvent,
        f"""
        SELECT i.id, i.kind, i.conversation_id, i.account_id, i.platform_id, i.action, i.reply_to, i.lane,
               i.exact, i.is_resumed, i.state, i.starts, i.failures, i.parkings, i.sent_at, i.not_before, i.message_id,
               i.waits_apart, {transcript.topic_sql("i.conversation_id", "i.id")} AS topic_id,
               EXISTS (SELECT FROM journal WHERE event_id = i.id) AS has_journal,
               {IS_FETCHING} AS is_fetching,
               EXISTS (SELECT FROM attachments WHERE event_id = i.id) AS has_attachments,
               i.lane = 'turn' AND i.id > ANY(ARRAY(
                   SELECT id FROM inbox WHERE conversation_id = %(conversation_id)s AND NOT finished
                   AND lane = 'quick' AND exact AND not_before IS NULL
               )) AS is_behind_exact,
               coalesce(m.overheard, false) AS overheard,
               coalesce(m.origin, 'member') AS origin, coalesce(m.text, '') AS text,
               coalesce(m.quote, '') AS quote, coalesce(m.attachments, '{{}}') AS attachments
        FROM inbox i LEFT JOIN messages m ON m.id = i.message_id
        WHERE i.conversation_id = %(conversation_id)s AND i.lane = %(lane)s AND NOT i.finished
        ORDER BY i.id
        """,
        conversation_id=conversation_id,
        lane=lane,
    )


def text_of(tx: Tx, event_id: EventId) -> str | None:
    text: str | None = tx.value(
        "SELECT text FROM inbox i JOIN messages m ON m.id = message_id WHERE i.id = %(id)s", id=event_id
    )
    return text


def state_of(tx: Tx, event_id: EventId) -> State | None:
    state: State | None = tx.value("SELECT state FROM inbox WHERE id = %(id)s", id=event_id)
    return state


def _update(tx: Tx, batch: Sequence[InboxEvent], change: str, **params: object) -> None:
    _change_all(tx, batch, f"UPDATE inbox SET {change} WHERE {_OF_BATCH}", **params)


def _change_all(tx: Tx, batch: Sequence[InboxEvent], sql: str, **params: object) -> None:
    if tx.run(sql, ids=[event.id for event in batch], **params) != len(batch):
        raise LeaseLost("the event was withdrawn, or the other lane finished it")


def start(tx: Tx, batch: Sequence[InboxEvent]) -> None:
    _update(tx, batch, "starts = starts + 1")


def mark_processing(tx: Tx, batch: Sequence[InboxEvent]) -> None:
    """Mark the events as with the model.

    Parked ones stay parked while they are tried, so that the outage is announced only once.
    """
    _update(tx, batch, "state = CASE WHEN state = 'parked' THEN state ELSE 'thinking' END")


def move_to_turn_lane(tx: Tx, batch: Sequence[InboxEvent]) -> None:
    """Return to the turn lane what passed a slow turn as an exact request, and needs the model after all."""
    _update(tx, batch, "lane = 'turn', exact = false")


def has_earlier(tx: Tx, event: InboxEvent) -> bool:
    """Return whether the sender has an earlier event that has yet to be noticed, as all of a newcomer's have."""
    sql = "SELECT FROM inbox WHERE account_id = %(account_id)s AND NOT is_noticed AND id < %(id)s LIMIT 1"
    return bool(tx.run(sql, account_id=event.account_id, id=event.id))


def is_parked(tx: Tx, conversation_id: ConversationId) -> bool:
    return bool(
        tx.run(
            "SELECT FROM inbox WHERE conversation_id = %(id)s AND NOT finished AND state = 'parked' AND lane = 'turn'",
            id=conversation_id,
        )
    )


def parked_ahead(tx: Tx, event: InboxEvent) -> datetime | None:
    """Return when the earlier messages that wait for the model will have been tried again."""
    until: datetime | None = tx.value(
        """
        SELECT max(not_before) FROM inbox WHERE conversation_id = %(conversation_id)s AND lane = %(lane)s
        AND NOT finished AND state = 'parked' AND NOT waits_apart AND id < %(id)s
        """,
        conversation_id=event.conversation_id,
        lane=event.lane,
        id=event.id,
    )
    return until


def park(tx: Tx, batch: Sequence[InboxEvent], until: datetime) -> None:
    _update(tx, batch, "state = 'parked', parkings = parkings + 1, starts = 0, not_before = %(at)s", at=until)


def isolate(tx: Tx, batch: Sequence[InboxEvent]) -> None:
    """Have each event tried alone from now on. Later messages pass it while it is parked."""
    _update(tx, batch, "waits_apart = true")


def retry(tx: Tx, batch: Sequence[InboxEvent], at: datetime) -> None:
    _update(tx, batch, "state = 'pending', failures = failures + 1, not_before = %(at)s", at=at)


def count_failures(tx: Tx, event: InboxEvent, failures: int) -> None:
    _update(tx, [event], "failures = %(failures)s", failures=failures)


def finish(tx: Tx, batch: Sequence[InboxEvent], ending: Ending, now: datetime) -> None:
    """End the events, note how long their turn took, and give their messages their place in the conversation."""
    _change_all(
        tx,
        batch,
        f"""
        WITH ended AS (
            UPDATE inbox SET state = %(ending)s WHERE {_OF_BATCH}
            RETURNING state, lane, coalesce(reopened_at, received_at) AS since
        ), timed AS (
            INSERT INTO measurements
            SELECT 'turn_' || state, lane::text, extract(epoch FROM %(now)s - min(since)) FROM ended GROUP BY 1, 2
        )
        SELECT FROM ended
        """,
        ending=ending,
        now=now,
    )
    if with_attachments := [event.id for event in batch if event.has_attachments]:
        attachments.release(tx, with_attachments)
    for event in batch:
        if event.kind in ("message", "prompt") and event.message_id and not event.is_resumed:
            transcript.assign_sequence(tx, event.conversation_id, event.id, event.message_id)


def note_for_retry(tx: Tx, batch: Sequence[InboxEvent], *, has_acted: bool) -> None:
    """Record what a later retry of the events must know.

    Call it before they are set aside, which deletes their journal and files, and keeps their messages out of prompts.
    """
    tx.run(
        """
        UPDATE inbox i SET was_searchable = EXISTS (SELECT FROM messages WHERE id = i.message_id AND searchable),
                           hindrance = CASE
            WHEN %(has_acted)s THEN 'acted' WHEN EXISTS (SELECT FROM attachments WHERE event_id = i.id) THEN 'files'
        END::hindrance
        WHERE id = ANY(%(ids)s)
        """,
        ids=[event.id for event in batch],
        has_acted=has_acted,
    )


def resume(tx: Tx, event_id: EventId, now: datetime) -> tuple[ConversationId, Lane]:
    """Reopen the event of a turn that stopped to ask, and return the lane to wake."""
    lane = tx.one(
        Stalled,
        """
        UPDATE inbox SET state = 'pending', is_resumed = true, exact = false, starts = 0, failures = 0, parkings = 0,
                         not_before = NULL, reopened_at = %(now)s
        WHERE id = %(id)s RETURNING conversation_id, lane
        """,
        id=event_id,
        now=now,
    )
    return lane.conversation_id, lane.lane


def finish_immediately(tx: Tx, event_id: EventId) -> None:
    """Finish an event that was answered as it arrived. Its row is still needed, to absorb redelivery."""
    tx.run("UPDATE inbox SET state = 'done' WHERE id = %(id)s", id=event_id)


def withdraw(tx: Tx, chat_id: ChatId, *, mark: str, message_id: MessageId | None = None) -> None:
    """End the unfinished events of a pin that was taken back, or of a message that was deleted."""
    ids = tx.column(
        """
        UPDATE inbox i SET state = 'stopped' FROM conversations v
        WHERE v.id = i.conversation_id AND v.chat_id = %(chat_id)s AND NOT i.finished
        AND (i.kind = 'pin' AND i.action = %(mark)s OR i.message_id = %(message_id)s)
        RETURNING i.id
        """,
        chat_id=chat_id,
        mark=mark,
        message_id=message_id,
    )
    for table in ("journal", "attachments"):
        tx.run(f"DELETE FROM {table} WHERE event_id = ANY(%(ids)s)", ids=ids)


def prune(tx: Tx, before: datetime) -> int:
    return tx.run("DELETE FROM inbox WHERE finished AND received_at < %(before)s", before=before)
