"""Nudges as rows. Their words stay in the memory or moment that each is about."""

from dataclasses import dataclass
from datetime import date, datetime, time
from typing import Literal

from core.base.audience import Audience
from core.base.ids import AccountId, ChatId, Item, MessageId, OutboxId, PersonId, ScopeId
from core.db import scheduled_jobs
from core.db.database import Tx
from core.features.nudges.gate import DATED, Kind
from core.memory import tombstones
from core.people.accounts import Account

JOB_KIND = "attend"
"""Its subject is a person."""

Response = Literal["replied", "useful", "less", "stop", "ignored", "lost"]

_SELECT = """
    SELECT n.*, a.person_id, a.scope_id, o.message_id, v.chat_id, m.message_id AS told_in,
           coalesce(o.state = 'sent', false) AS is_delivered,
           coalesce(p.title, m.title, '') AS subject, coalesce(p.text, m.text, '') AS text,
           coalesce(p.pinned_at, m.at) AS told_at
    FROM nudges n JOIN accounts a ON a.id = n.account_id
    LEFT JOIN memories m ON m.id = n.memory_id LEFT JOIN moments p ON p.id = n.moment_id
    LEFT JOIN outbox o ON o.id = n.outbox_id LEFT JOIN conversations v ON v.id = o.conversation_id
"""


@dataclass(frozen=True)
class Nudge:
    id: int
    account_id: AccountId
    kind: Kind
    key: bytes
    memory_id: int | None
    """What it is about or, beside a moment, what made that relevant."""
    moment_id: int | None
    task_id: int | None
    day: date | None
    time: time | None
    not_before: datetime
    state: Literal["waiting", "queued", "sent", "dropped"]
    outbox_id: OutboxId | None
    sent_at: datetime | None
    response: Response | None
    responded_at: datetime | None
    is_wish: bool
    """It went out as a wish, which needs no answer."""
    is_delivered: bool
    person_id: PersonId
    scope_id: ScopeId
    message_id: MessageId | None
    chat_id: ChatId | None
    told_in: MessageId | None
    subject: str
    text: str
    told_at: datetime | None

    @property
    def is_dated(self) -> bool:
        return self.kind in DATED

    @property
    def is_forgotten(self) -> bool:
        return self.memory_id is None or (self.kind == "moment" and self.moment_id is None)

    @property
    def sources(self) -> list[Item]:
        moments = [Item("moment", self.moment_id)] if self.moment_id else []
        return moments + ([Item("memory", self.memory_id)] if self.memory_id else [])


def plan_check(tx: Tx, person_id: PersonId, at: datetime, chat_id: ChatId | None = None) -> None:
    scheduled_jobs.plan(tx, JOB_KIND, person_id, at, chat_id, sooner=True)


def add(
    tx: Tx,
    account: Account,
    kind: Kind,
    memory_id: int,
    not_before: datetime,
    *,
    says: str,
    moment_id: int | None = None,
    day: date | None = None,
    time: time | None = None,
) -> None:
    """Insert a nudge. Of two with the same `says`, the second is a repeat."""
    tx.run(
        """
        INSERT INTO nudges (account_id, kind, key, memory_id, moment_id, day, time, not_before)
        VALUES (%(account_id)s, %(kind)s, %(key)s, %(memory_id)s, %(moment_id)s, %(day)s, %(time)s, %(not_before)s)
        """,
        account_id=account.id,
        kind=kind,
        key=tombstones.digest(says),
        memory_id=memory_id,
        moment_id=moment_id,
        day=day,
        time=time,
        not_before=not_before,
    )


def add_question(tx: Tx, wish: Nudge) -> None:
    """Insert the nudge that asks how an event went, after the one that wished it well."""
    sql = """
        INSERT INTO nudges (account_id, kind, key, memory_id, day, time, not_before)
        SELECT account_id, kind, key, memory_id, day, time, not_before FROM nudges WHERE id = %(id)s
    """
    tx.run(sql, id=wish.id)


def _where(tx: Tx, condition: str, **params: object) -> list[Nudge]:
    return tx.all(Nudge, f"{_SELECT} WHERE {condition} ORDER BY n.id", **params)


def waiting(tx: Tx, person_id: PersonId) -> list[Nudge]:
    return _where(tx, "a.person_id = %(id)s AND n.state = 'waiting'", id=person_id)


def latest(tx: Tx, audience: Audience, before: int | None, most: int) -> list[Nudge]:
    rest = "a.scope_id = ANY(%(scopes)s) AND coalesce(n.id < %(before)s, true) ORDER BY n.id DESC LIMIT %(most)s"
    return tx.all(Nudge, f"{_SELECT} WHERE {rest}", scopes=list(audience.readable), before=before, most=most)


def follow_ups(tx: Tx, account_id: AccountId, since: date) -> list[Nudge]:
    """Return those for that day or later, whether they are waiting or have been said."""
    condition = "n.account_id = %(id)s AND n.day >= %(since)s AND n.state <> 'dropped' AND n.memory_id IS NOT NULL"
    return _where(tx, condition, id=account_id, since=since)


def told_in(tx: Tx, account_id: AccountId, message_id: MessageId) -> list[Nudge]:
    condition = "n.account_id = %(id)s AND n.day IS NOT NULL AND m.message_id = %(message_id)s"
    return _where(tx, condition, id=account_id, message_id=message_id)


def queued_or_sent(tx: Tx, person_id: PersonId, since: datetime) -> list[Nudge]:
    """Return those that are on their way, and those sent since then."""
    condition = "a.person_id = %(id)s AND (n.state = 'queued' OR n.state = 'sent' AND n.sent_at > %(since)s)"
    return _where(tx, condition, id=person_id, since=since)


def get(tx: Tx, nudge_id: int) -> Nudge | None:
    return next(iter(_where(tx, "n.id = %(id)s", id=nudge_id)), None)


def of_outbox(tx: Tx, outbox_id: OutboxId) -> Nudge | None:
    return next(iter(_where(tx, "n.outbox_id = %(id)s", id=outbox_id)), None)


def of_message(tx: Tx, message_id: MessageId) -> Nudge | None:
    return next(iter(_where(tx, "o.message_id = %(id)s", id=message_id)), None)


def said_before(tx: Tx, nudge: Nudge) -> list[Nudge]:
    """Return the others on the same matter that have been sent, or are on their way."""
    condition = "a.person_id = %(person_id)s AND n.key = %(key)s AND n.id <> %(id)s AND n.state IN ('queued', 'sent')"
    return _where(tx, condition, person_id=nudge.person_id, key=nudge.key, id=nudge.id)


def is_outdated(tx: Tx, nudge: Nudge) -> bool:
    """Return whether it is a thought that came from something which has stopped being true."""
    sql = """
        SELECT FROM sources s JOIN memories m ON (s.source_kind, s.source_id) = ('memory', m.id)
        WHERE (s.kind, s.id) = ('memory', %(id)s) AND m.valid_to >= %(since)s
    """
    return not nudge.is_dated and bool(tx.run(sql, id=nudge.memory_id, since=nudge.not_before))


def change(tx: Tx, nudge: Nudge, **columns: object) -> None:
    changes = ", ".join(f"{name} = %({name})s" for name in columns)
    tx.run(f"UPDATE nudges SET {changes} WHERE id = %(id)s", id=nudge.id, **columns)


def note_verdict(tx: Tx, nudge: Nudge, reason: str, now: datetime) -> None:
    """Record the gate's verdict. A hold that only goes on is stored once."""
    if reason == "passed" or verdicts(tx, nudge)[-1:] != [reason]:
        sql = "INSERT INTO nudge_verdicts (nudge_id, reason, at) VALUES (%(id)s, %(reason)s, %(now)s)"
        tx.run(sql, id=nudge.id, reason=reason, now=now)


def verdicts(tx: Tx, nudge: Nudge) -> list[str]:
    return tx.column("SELECT reason FROM nudge_verdicts WHERE nudge_id = %(id)s ORDER BY id", id=nudge.id)
