"""When each kind of learning runs. All of it is planned by a change, so a scope that is idle costs nothing."""

from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from core.base.ids import ChatId, MessageId, ScopeId
from core.config.settings import Settings
from core.db import scheduled_jobs
from core.db.database import Tx
from core.language.time import periodic

CONSOLIDATE, MAINTAIN, NIGHTLY = "consolidate", "maintain", "nightly"

_CONSOLIDATE_AFTER_MESSAGES = 20  # Consolidation runs after this many of people's messages, or after a quiet time.


def after_message(tx: Tx, settings: Settings, scope_id: ScopeId, chat_id: ChatId | None, now: datetime) -> None:
    """Plan the scope's learning. Each message puts it off, until enough of them are waiting."""
    tuning = settings.learning
    waiting = tx.run(
        """
        SELECT FROM messages WHERE scope_id = %(id)s AND searchable AND consolidation = 'waiting'
        AND origin <> 'bethink' LIMIT %(most)s
        """,
        id=scope_id,
        most=_CONSOLIDATE_AFTER_MESSAGES,
    )
    due_at = now
    if waiting < _CONSOLIDATE_AFTER_MESSAGES:
        due_at += timedelta(seconds=tuning.idle)
    scheduled_jobs.plan(tx, CONSOLIDATE, scope_id, due_at, chat_id)


def learn_from(
    tx: Tx, settings: Settings, scope_id: ScopeId, chat_id: ChatId, now: datetime, *, message_id: MessageId
) -> None:
    """Have a message learned from, even if it is a command.

    A command is otherwise only history, but "/remember I have moved" ends the old address.
    """
    tx.run("UPDATE messages SET searchable = true WHERE id = %(id)s AND NOT searchable", id=message_id)
    after_message(tx, settings, scope_id, chat_id, now)


def after_change(
    tx: Tx, settings: Settings, scope_id: ScopeId, chat_id: ChatId | None, now: datetime, *, zone: ZoneInfo
) -> None:
    scheduled_jobs.plan(
        tx, MAINTAIN, scope_id, now + timedelta(seconds=settings.learning.maintain_after), chat_id, sooner=True
    )
    plan_nightly(tx, scope_id, chat_id, next_night(settings, now, zone))


def plan_nightly(tx: Tx, scope_id: ScopeId, chat_id: ChatId | None, at: datetime) -> None:
    scheduled_jobs.plan(tx, NIGHTLY, scope_id, at, chat_id, sooner=True)


def next_night(settings: Settings, now: datetime, zone: ZoneInfo) -> datetime:
    """Return the next nightly time, in the person's own zone. While the schedule is off, what falls due is dropped."""
    return periodic.next_after(settings.schedule.patterns, now, zone) or now
