"""The reminders that an audience may see: those set in its scopes, for its accounts, or in rooms that they left."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal
from zoneinfo import ZoneInfo

from pydantic import BaseModel, ConfigDict, TypeAdapter

from core.base.audience import Audience
from core.base.ids import AccountId, ConversationId, ReminderId, ScopeId
from core.db.database import Tx
from core.language.time.recurrence import Recurrence, Timing
from core.people.accounts import Account

Kind = Literal["own", "room", "other", "prompt"]

SELECT = """
    SELECT r.id, r.scope_id, r.author_id, author.name AS author, r.for_id, whom.name AS whom, r.conversation_id,
           r.asked_in, r.kind, r.text, r.quote, r.state, r.due_at, r.repeat, r.zone, r.skipped,
           r.again_at, r.nag_every, r.nags_left, r.next_at, r.rang_at, r.done_at, r.version,
           r.put_off, r.rang_for, r.is_answered, r.origin = 'outside' OR r.quote <> '' AS is_outside
    FROM reminders r JOIN accounts author ON author.id = r.author_id JOIN accounts whom ON whom.id = r.for_id
"""

HAS_LEFT = """
    EXISTS (
        SELECT FROM conversations its JOIN chats room ON room.id = its.chat_id JOIN accounts gone ON gone.id = r.for_id
        WHERE its.id = r.conversation_id AND r.kind <> 'room' AND room.account_id IS NULL
        AND NOT EXISTS (SELECT FROM room_members WHERE chat_id = room.id AND address = gone.address)
    )
"""
"""Whether the reminder `r` was set in a room that its person is not in any more."""


class Occurrence(BaseModel):
    """One time of a reminder."""

    model_config = ConfigDict(frozen=True)

    key: datetime
    """The time that it was first set for, in whole seconds. It names it in buttons and forms."""
    at: datetime
    """When it will ring, or rang."""


_PUT_OFF = TypeAdapter(list[Occurrence])


class Plan(BaseModel):
    """What can be changed about a reminder, and so what an undo puts back."""

    model_config = ConfigDict(frozen=True)

    text: str
    state: Literal["open", "done", "cancelled"] = "open"
    due_at: datetime | None
    """Its next regular time. None once it has had its last."""
    repeat: Recurrence | None = None
    zone: ZoneInfo | None = None
    """Only if one was named."""
    skipped: list[datetime] = []
    put_off: list[Occurrence] = []
    """Snoozes, nags and single times that were moved, which leave the regular times alone."""
    again_at: datetime | None = None
    """The earliest of those."""
    is_answered: bool = False
    """Its last ring was ticked off, put off or moved."""
    nag_every: timedelta | None = None
    nags_left: int = 0

    def regular_after(self, instant: datetime, zone: ZoneInfo) -> datetime | None:
        due = self.repeat.next_after(instant, zone) if self.repeat else None
        return self.regular_after(due, zone) if due and due in self.skipped else due

    def coming(self, zone: ZoneInfo, most: int) -> list[datetime]:
        """Return its next regular times."""
        times = [self.due_at] if self.due_at else []
        while times and len(times) < most and (due := self.regular_after(times[-1], zone)):
            times.append(due)
        return times


class Reminder(Plan):
    id: ReminderId
    scope_id: ScopeId
    author_id: AccountId
    author: str
    for_id: AccountId
    whom: str
    conversation_id: ConversationId
    """Where it rings."""
    asked_in: ConversationId
    kind: Kind
    quote: str
    next_at: datetime | None
    rang_at: datetime | None
    rang_for: datetime | None
    """The key of the occurrence that rang then."""
    done_at: datetime | None
    version: int
    is_outside: bool = False
    """Its text or its quote is outside text."""

    @property
    def timing(self) -> Timing:
        first = self.due_at or self.again_at or self.rang_at
        assert first
        return Timing(first, self.repeat, self.zone)


def _columns(plan: Plan) -> dict[str, object]:
    stored = {"repeat": plan.repeat and plan.repeat.model_dump_json(), "zone": plan.zone and plan.zone.key}
    stored["put_off"] = _PUT_OFF.dump_json(plan.put_off).decode()
    return {name: getattr(plan, name) for name in Plan.model_fields} | stored


def write(tx: Tx, reminder_id: ReminderId, plan: Plan, *, before: Plan | None) -> None:
    """Store a new version. An undo of an earlier version no longer works."""
    tx.run(
        f"""
        UPDATE reminders SET {", ".join(f"{name} = %({name})s" for name in Plan.model_fields)},
               before = %(before)s, version = version + 1
        WHERE id = %(id)s
        """,
        **_columns(plan),
        before=before and before.model_dump_json(include=set(Plan.model_fields)),
        id=reminder_id,
    )


def mark_outside(tx: Tx, reminder_id: int) -> None:
    tx.run("UPDATE reminders SET origin = 'outside' WHERE id = %(id)s", id=reminder_id)


def note_rung(tx: Tx, moved_on: list[Reminder]) -> None:
    """Store what ringing has changed, in one statement."""
    names = ("id", "due_at", "again_at", "nags_left", "rang_at", "rang_for", "is_answered")
    tx.run(
        """
        UPDATE reminders r SET due_at = next.due_at, again_at = next.again_at, nags_left = next.nags_left,
                               rang_at = next.rang_at, rang_for = next.rang_for, is_answered = next.is_answered,
                               put_off = next.put_off::jsonb, before = NULL, version = version + 1
        FROM unnest(%(id)s::bigint[], %(due_at)s::timestamptz[], %(again_at)s::timestamptz[], %(nags_left)s::integer[],
                    %(rang_at)s::timestamptz[], %(rang_for)s::timestamptz[], %(is_answered)s::boolean[],
                    %(put_off)s::text[])
             next (id, due_at, again_at, nags_left, rang_at, rang_for, is_answered, put_off)
        WHERE r.id = next.id
        """,
        **{name: [getattr(each, name) for each in moved_on] for name in names},
        put_off=[_PUT_OFF.dump_json(each.put_off).decode() for each in moved_on],
    )


def cancel_all_of(tx: Tx, account_ids: list[AccountId]) -> None:
    tx.run(
        """
        WITH cancelled AS (
            UPDATE reminders SET state = 'cancelled', before = NULL
            WHERE state = 'open' AND (author_id = ANY(%(ids)s) OR for_id = ANY(%(ids)s)) RETURNING id
        )
        DELETE FROM rings WHERE reminder_id IN (SELECT id FROM cancelled)
        """,
        ids=account_ids,
    )


def follow_zone(tx: Tx, account: Account, zone: ZoneInfo, now: datetime) -> int:
    """Keep a person's repeating reminders on the wall clock of their new zone, and return how many moved."""
    repeating = tx.all(
        Reminder,
        f"""
        {SELECT} WHERE author.person_id = %(person_id)s AND r.state = 'open'
        AND r.repeat IS NOT NULL AND r.due_at > %(now)s FOR UPDATE OF r
        """,
        person_id=account.person_id,
        now=now,
    )
    moved = [(each, due) for each in repeating if (due := each.regular_after(now, zone)) != each.due_at]
    for reminder, due_at in moved:
        write(tx, reminder.id, reminder.model_copy(update={"due_at": due_at}), before=None)
    return len(moved)


def refuses(tx: Tx, whom: Account, author: Account) -> bool:
    return bool(
        tx.run(
            """
            SELECT FROM reminder_refusals f JOIN accounts w ON w.id = f.account_id JOIN accounts a ON a.id = f.author_id
            WHERE w.person_id = %(whom)s AND a.person_id = %(author)s
            """,
            whom=whom.person_id,
            author=author.person_id,
        )
    )


def set_refusal(tx: Tx, account_id: AccountId, author_id: AccountId, *, refused: bool) -> None:
    tx.run(
        "INSERT INTO reminder_refusals VALUES (%(account_id)s, %(author_id)s) ON CONFLICT DO NOTHING"
        if refused
        else "DELETE FROM reminder_refusals WHERE account_id = %(account_id)s AND author_id = %(author_id)s",
        account_id=account_id,
        author_id=author_id,
    )


@dataclass(frozen=True)
class Reminders:
    tx: Tx
    audience: Audience

    def add(
        self,
        plan: Plan,
        kind: Kind,
        quote: str,
        now: datetime,
        *,
        author_id: AccountId,
        for_id: AccountId,
        asked_in: ConversationId,
        rings_in: ConversationId,
    ) -> Reminder:
        reminder_id = self.tx.value(
            f"""
            INSERT INTO reminders (scope_id, author_id, origin, for_id, asked_in, conversation_id, kind, quote,
                                   created_at, {", ".join(Plan.model_fields)})
            VALUES (%(scope_id)s, %(author_id)s, 'member', %(for_id)s, %(asked_in)s, %(rings_in)s, %(kind)s, %(quote)s,
                    %(now)s, {", ".join(f"%({name})s" for name in Plan.model_fields)})
            RETURNING id
            """,
            **_columns(plan),
            scope_id=self.audience.own,
            author_id=author_id,
            for_id=for_id,
            asked_in=asked_in,
            rings_in=rings_in,
            kind=kind,
            quote=quote,
            now=now,
        )
        return self._select("AND r.id = %(id)s", id=reminder_id)[0]

    def _select(self, rest: str, **params: object) -> list[Reminder]:
        visible = f"""
            (r.scope_id = ANY(%(scopes)s)
             OR r.kind <> 'room' AND r.for_id = ANY(ARRAY(SELECT id FROM accounts WHERE scope_id = ANY(%(scopes)s)))
                AND (r.kind = 'other' OR {HAS_LEFT}))
        """
        return self.tx.all(Reminder, f"{SELECT} WHERE {visible} {rest}", scopes=list(self.audience.readable), **params)

    def get(self, reminder_id: int) -> Reminder | None:
        """Lock and return a reminder, so that it cannot fire while it is being changed."""
        return next(iter(self._select("AND r.id = %(id)s FOR UPDATE OF r", id=reminder_id)), None)

    def upcoming(self) -> list[Reminder]:
        return self._select("AND r.next_at IS NOT NULL ORDER BY r.next_at, r.id")

    def unfinished(self, rang_since: datetime) -> list[Reminder]:
        """Return those to come, and those that rang lately and were not marked done."""
        rest = "AND r.state = 'open' AND (r.next_at IS NOT NULL OR r.rang_at > %(since)s) ORDER BY r.next_at, r.id"
        return self._select(rest, since=rang_since)

    def between(self, start: datetime, end: datetime) -> list[Reminder]:
        """Return those that are due before the end, or have rung or been done since the start."""
        rest = (
            "AND r.state <> 'cancelled' AND (r.next_at < %(end)s OR r.rang_at >= %(start)s OR r.done_at >= %(start)s)"
        )
        return self._select(rest, start=start, end=end)

    def note_done(self, reminder: Reminder, now: datetime) -> None:
        self.tx.run("UPDATE reminders SET done_at = %(now)s WHERE id = %(id)s", now=now, id=reminder.id)

    def undelivered(self) -> list[Reminder]:
        return self._select("AND r.id IN (SELECT reminder_id FROM rings WHERE outbox_id IS NULL) ORDER BY r.rang_at")

    def change(self, reminder: Reminder, **changes: object) -> Reminder:
        return self.save(reminder, reminder.model_copy(update=changes))

    def save(self, reminder: Reminder, changed: Plan) -> Reminder:
        """Store a change, which an undo can take back."""
        write(self.tx, reminder.id, changed, before=reminder)
        if changed.is_answered or changed.state != "open":
            self.tx.run("DELETE FROM rings WHERE reminder_id = %(id)s", id=reminder.id)
        return self._select("AND r.id = %(id)s", id=reminder.id)[0]

    def before(self, reminder: Reminder) -> Plan | None:
        stored = self.tx.value("SELECT before::text FROM reminders WHERE id = %(id)s", id=reminder.id)
        return Plan.model_validate_json(stored) if stored else None

    def count_open(self, author: Account) -> dict[bool, int]:
        """Count the open reminders of the author's person, by whether they are scheduled prompts."""
        kinds = self.tx.column(
            """
            SELECT r.kind FROM reminders r JOIN accounts a ON a.id = r.author_id
            WHERE a.person_id = %(person_id)s AND r.next_at IS NOT NULL
            """,
            person_id=author.person_id,
        )
        return {True: kinds.count("prompt"), False: len(kinds) - kinds.count("prompt")}
