"""Work that failed, and for each whether it can be run again without repeating an effect."""

from collections import Counter
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Literal, get_args

from core.db.database import Tx

Kind = Literal["event", "reply", "errand", "tool"]

_FAILED_WITHIN = timedelta(days=7)  # Older events and replies are no longer listed as failed.
_MOST_LISTED = 100


@dataclass(frozen=True)
class Failure:
    id: str
    kind: Kind
    what: str
    """An event's kind, a job's, or a tool's name. Never anybody's text."""
    platform: str | None
    at: datetime | None
    """When the event came or the reply was written."""
    tries: int | None
    obstacle: str | None
    """Why it cannot be retried. None if it can."""


_OBSTACLES = {
    "step": "It was a task's step. The task is paused, and its person can resume it.",
    "not_a_message": "Only a message can be run again. Its person can repeat this.",
    "erased": "Its text has been erased.",
    "acted": "It may have had an effect before it failed, and a retry could repeat that. Its person can ask again.",
    "files": "What came with it was not kept. Its person can send it again.",
    "removed": "Its person is no longer a member.",
    "timed": "Reminders and nudges are sent again by their own rules.",
    "partly_sent": "Part of it was sent, or may have been, and a retry would repeat that.",
    "not_kept": "It had buttons, a file or a code, which are not kept once sending has ended.",
    "closed": "Its chat has blocked or removed Bethink. It can be retried once someone writes there.",
    "under_way": "It is being tried again now.",
    "webhook": "The request's body is not kept once its run has begun. Its sender can send it again.",
    "in_doubt": "Its last run may have had an effect, and a retry could repeat that.",
    "unscheduled": "It no longer has a schedule.",
    "denied": "The owner has turned this tool off.",
}

_FAILURES = """(
    SELECT 'event-' || i.id AS id, 'event' AS kind, i.kind::text AS what, c.platform, i.received_at AS at,
           NULL::integer AS tries, CASE
               WHEN i.kind = 'step' THEN 'step'
               WHEN i.kind NOT IN ('message', 'prompt') THEN 'not_a_message'
               WHEN i.message_id IS NULL THEN 'erased'
               WHEN i.hindrance IS NOT NULL THEN i.hindrance::text
               WHEN p.removed THEN 'removed'
               WHEN c.closed THEN 'closed'
           END AS obstacle
    FROM inbox i JOIN conversations v ON v.id = i.conversation_id JOIN chats c ON c.id = v.chat_id
    JOIN accounts a ON a.id = i.account_id JOIN people p ON p.id = a.person_id
    WHERE i.state = 'set_aside' AND i.received_at > %(since)s
    UNION ALL
    SELECT 'reply-' || o.id, 'reply', 'reply', c.platform, o.created_at, NULL, CASE
               WHEN o.message_id IS NULL THEN 'erased'
               WHEN o.event_id IS NULL AND (
                   EXISTS (SELECT FROM nudges WHERE outbox_id = o.id)
                   OR EXISTS (SELECT FROM sources WHERE (kind, id, source_kind) = ('message', o.message_id, 'reminder'))
               ) THEN 'timed'
               WHEN EXISTS (
                   SELECT FROM outbox_parts WHERE outbox_id = o.id AND (state <> 'failed' OR doubts > 0)
               ) THEN 'partly_sent'
               WHEN NOT o.is_verbatim THEN 'not_kept'
               WHEN c.closed THEN 'closed'
           END
    FROM outbox o JOIN conversations v ON v.id = o.conversation_id JOIN chats c ON c.id = v.chat_id
    WHERE o.state = 'undeliverable' AND o.created_at > %(since)s AND o.updates_id IS NULL
    UNION ALL
    SELECT 'errand-' || subject || '-' || kind, 'errand', kind, NULL, NULL, failures,
           CASE WHEN due_at <= %(now)s THEN 'under_way' END
    FROM errands WHERE failures > 0
    UNION ALL
    SELECT 'tool-' || id, 'tool', name, NULL, NULL, NULL, CASE
               WHEN is_running OR is_wanted THEN 'under_way'
               WHEN setback IN ('webhook', 'in_doubt') THEN setback::text
               WHEN setback = 'schedule' AND schedule IS NULL THEN 'unscheduled'
               WHEN (name, 'owner', 'deny') IN (
                   SELECT tool, role::text, permission::text FROM tool_permissions
               ) THEN 'denied'
           END
    FROM local_tools WHERE is_failing
) failures"""


def _select(tx: Tx, now: datetime, rest: str, **params: object) -> list[Failure]:
    rows = tx.all(Failure, f"SELECT * FROM {_FAILURES} {rest}", **_window(now), **params)
    return [replace(row, obstacle=row.obstacle and _OBSTACLES[row.obstacle]) for row in rows]


def _window(now: datetime) -> dict[str, datetime]:
    return {"now": now, "since": now - _FAILED_WITHIN}


def latest(tx: Tx, now: datetime) -> list[Failure]:
    """List the failures: what is failing now, and then the newest."""
    return _select(tx, now, "ORDER BY at DESC NULLS FIRST, id LIMIT %(most)s", most=_MOST_LISTED)


def find(tx: Tx, now: datetime, failure_id: str) -> Failure | None:
    return next(iter(_select(tx, now, "WHERE id = %(id)s", id=failure_id)), None)


def count(tx: Tx, now: datetime) -> dict[Kind, int]:
    kinds = Counter(tx.column(f"SELECT kind FROM {_FAILURES}", **_window(now)))
    return {kind: kinds[kind] for kind in get_args(Kind)}
