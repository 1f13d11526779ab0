"""A conversation's lanes: which need a worker, and when one may pass another."""

from datetime import datetime

from core.base.ids import ChatId, ConversationId
from core.base.signals import Lane
from core.chat.inbox import IS_FETCHING, InboxEvent, Stalled
from core.db.database import Tx

_BACKLOG = 3


def lease_name(conversation_id: ConversationId, lane: Lane) -> str:
    return f"{lane}:{conversation_id}"


def other_lane_is_ahead(tx: Tx, event: InboxEvent, lane: Lane) -> bool:
    """Return whether the other lane is about to finish an earlier event: it has one, and no model holds it up."""
    return bool(
        tx.value(
            """
            SELECT bool_and(state = 'pending' AND not_before IS NULL) FROM inbox
            WHERE conversation_id = %(conversation_id)s AND NOT finished AND id < %(id)s
            AND lane NOT IN (%(lane)s, 'task')
            """,
            conversation_id=event.conversation_id,
            lane=lane,
            id=event.id,
        )
    )


def let_exact_requests_pass(tx: Tx, received_before: datetime, only: ChatId | None) -> None:
    """Move exact requests to the quick lane when the turn ahead of them is parked or very slow.

    None passes an earlier one that stays, because a worker has begun it or another clock has it locked.
    """
    tx.run(
        """
        WITH movable AS (
            SELECT i.id FROM inbox i JOIN conversations v ON v.id = i.conversation_id
            WHERE NOT i.finished AND i.exact AND i.lane = 'turn' AND i.starts = 0 AND i.state = 'pending'
            AND v.chat_id = coalesce(%(only)s, v.chat_id)
            AND EXISTS (
                SELECT FROM inbox ahead
                WHERE ahead.conversation_id = i.conversation_id AND NOT ahead.finished AND ahead.id < i.id
                AND ahead.lane = 'turn'
                AND (ahead.state = 'parked' OR ahead.state = 'thinking' AND i.received_at < %(before)s)
            )
            FOR UPDATE OF i SKIP LOCKED
        )
        UPDATE inbox i SET lane = 'quick' WHERE i.id IN (SELECT id FROM movable) AND NOT EXISTS (
            SELECT FROM inbox stays
            WHERE stays.conversation_id = i.conversation_id AND NOT stays.finished AND stays.id < i.id
            AND stays.exact AND stays.lane = 'turn' AND stays.state = 'pending'
            AND stays.id NOT IN (SELECT id FROM movable)
        )
        """,
        before=received_before,
        only=only,
    )


def has_backlog(tx: Tx, conversation_id: ConversationId, lane: Lane) -> bool:
    """Return whether several events wait in the lane.

    Whoever works them off will find a new event too. Should they have just left, the clock does.
    """
    return bool(
        tx.run(
            f"""
            SELECT FROM inbox WHERE conversation_id = %(id)s AND lane = %(lane)s AND NOT finished
            OFFSET {_BACKLOG - 1} LIMIT 1
            """,
            id=conversation_id,
            lane=lane,
        )
    )


def stalled(tx: Tx, now: datetime, only: ChatId | None) -> list[Stalled]:
    """Return the lanes with work that is due and nobody on it."""
    return tx.all(
        Stalled,
        f"""
        SELECT i.conversation_id, i.lane FROM inbox i JOIN conversations v ON v.id = i.conversation_id
        WHERE NOT i.finished AND coalesce(i.not_before <= %(now)s, true) AND NOT {IS_FETCHING}
        AND v.chat_id = coalesce(%(only)s, v.chat_id)
        AND NOT EXISTS (
            SELECT FROM leases WHERE name = i.lane || ':' || i.conversation_id AND expires_at > clock_timestamp()
        )
        GROUP BY 1, 2 ORDER BY min(i.id)
        """,
        now=now,
        only=only,
    )
