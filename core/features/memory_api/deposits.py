"""Turns that a program hands in. They can be found at once, and are learned from in batches, as a chat's are."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Literal
from uuid import UUID, uuid4

from core.base.audience import Origin
from core.config.settings import Settings
from core.db import scheduled_jobs
from core.db.database import Tx
from core.features.knowledge import scheduling as knowledge_scheduling
from core.features.memory_api import store
from core.features.memory_api.store import Space
from core.features.personal_data import history
from core.features.personal_data.importers.rows import Row, key_of
from core.memory import index
from core.people.accounts import Account

Role = Literal["user", "assistant", "system", "developer", "tool"]
Status = Literal["stored", "retrying", "done"]

_ORIGINS: dict[Role, Origin] = {"user": "member", "assistant": "bethink"}


class KeyReused(Exception):
    """An idempotency key came again, with other turns."""


@dataclass(frozen=True)
class DepositedTurn:
    role: Role
    text: str
    name: str | None
    id: str | None
    at: datetime | None


@dataclass(frozen=True)
class Deposit:
    id: UUID
    messages: int
    waiting: int
    """Those that nothing has been learned from yet."""
    is_failing: bool

    def status(self, settings: Settings) -> Status:
        return "done" if not (self.waiting and settings.model) else "retrying" if self.is_failing else "stored"


def add(
    tx: Tx,
    settings: Settings,
    account: Account,
    space: Space,
    turns: Sequence[DepositedTurn],
    *,
    now: datetime,
    conversation: str,
    key: str | None,
    at_once: bool,
) -> UUID:
    tx.lock(f"deposits:{account.id}")
    names = {"account_id": account.id, "app": space.app, "key": key and key_of(space.user, key)}
    digest = key_of(space, conversation, *turns)
    same_key = "SELECT id FROM deposits WHERE (account_id, app, key) = (%(account_id)s, %(app)s, %(key)s)"
    if key and tx.run(same_key, **names):
        earlier: UUID | None = tx.value(f"{same_key} AND digest = %(digest)s", **names, digest=digest)
        if earlier is None:
            raise KeyReused
        return earlier
    deposit_id = uuid4()
    scope_id = store.ensure(tx, account, space)
    rows = [_row(turn, key_of(deposit_id, number), space, conversation, now) for number, turn in enumerate(turns)]
    history.add(tx, account, rows, present=(), forgotten=set(), now=now, live_in=scope_id)
    tx.run(
        """
        INSERT INTO deposits VALUES (%(id)s, %(account_id)s, %(app)s, %(scope_id)s, %(key)s, %(digest)s, ARRAY(
            SELECT id FROM messages WHERE scope_id = %(scope_id)s AND import_key = ANY(%(keys)s)
        ), %(now)s)
        """,
        **names,
        id=deposit_id,
        scope_id=scope_id,
        digest=digest,
        keys=[row.key for row in rows],
        now=now,
    )
    scheduled_jobs.plan(tx, index.JOB_KIND, scope_id, now, sooner=True)
    if at_once:
        scheduled_jobs.plan(tx, knowledge_scheduling.CONSOLIDATE, scope_id, now)
    else:
        knowledge_scheduling.after_message(tx, settings, scope_id, None, now)
    return deposit_id


def _row(turn: DepositedTurn, key: bytes, space: Space, conversation: str, now: datetime) -> Row:
    """Convert a turn to a row.

    Only a user's words can become facts. An application's user must not be taken for the key's holder.
    """
    unnamed = None if turn.role == "user" and not space.app else turn.role.title()
    origin = _ORIGINS.get(turn.role, "outside")
    return Row(key, conversation, turn.id, turn.name or unnamed, origin, turn.text, min(turn.at or now, now))


def get(tx: Tx, account: Account, app: str, deposit_id: UUID) -> Deposit | None:
    return tx.first(
        Deposit,
        """
        SELECT id, cardinality(message_ids) AS messages,
               (SELECT count(*) FROM messages WHERE id = ANY(message_ids) AND consolidation = 'waiting') AS waiting,
               EXISTS (SELECT FROM errands WHERE (kind, subject) = (%(job)s, scope_id) AND failures > 0)
               AS is_failing
        FROM deposits WHERE id = %(id)s AND account_id = %(account_id)s AND app = %(app)s
        """,
        id=deposit_id,
        account_id=account.id,
        app=app,
        job=knowledge_scheduling.CONSOLIDATE,
    )


def prune(tx: Tx, before: datetime) -> None:
    tx.run("DELETE FROM deposits WHERE at < %(before)s", before=before)
