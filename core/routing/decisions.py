"""The record of how each message was routed, and of what was later thought of that."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from pydantic import TypeAdapter

from core.base.audience import Audience
from core.base.ids import AccountId, ConversationId, MessageId
from core.db import scheduled_jobs
from core.db.database import Tx
from core.routing.router import Route
from core.routing.scoring import Adjustments, Mode, Trust

REGULATE = "regulate"
_ROUTE = TypeAdapter(Route)
_TRUST = TypeAdapter(Trust)
_ADJUSTMENTS = TypeAdapter(Adjustments)
_COLUMNS = "message_id, account_id, route::text AS stored_route, triage_mode, reflex_id, by_reflex, right_mode"
_PRIOR = 5  # The starting trust counts as this many verdicts.
_MOST_RECENT = 500


@dataclass(frozen=True)
class Decision:
    message_id: MessageId
    account_id: AccountId
    stored_route: str
    triage_mode: Mode | None
    reflex_id: int | None
    by_reflex: bool
    right_mode: Mode | None

    @property
    def route(self) -> Route:
        return _ROUTE.validate_json(self.stored_route)


def adjustments_and_trust(tx: Tx) -> tuple[Adjustments, Trust]:
    adjustments, trust = tx.value("SELECT ARRAY[adjustments::text, trust::text] FROM install")
    return _ADJUSTMENTS.validate_json(adjustments), _TRUST.validate_json(trust)


def save_adjustments(tx: Tx, adjustments: Adjustments, now: datetime) -> None:
    """Store the router's adjustments. Only the regulator may."""
    stored = _ADJUSTMENTS.dump_json(adjustments).decode()
    tx.run("UPDATE install SET adjustments = %(stored)s, regulated_at = %(now)s", stored=stored, now=now)


def record(
    tx: Tx,
    message_id: MessageId,
    route: Route,
    now: datetime,
    *,
    reflex_id: int | None,
    by_reflex: bool,
) -> None:
    """Store how a message was routed. A turn that is tried again keeps its first decision."""
    tx.run(
        """
        INSERT INTO decisions (message_id, conversation_id, account_id, route, is_doubtful, reflex_id, by_reflex, at)
        SELECT id, conversation_id, author_id, %(route)s, %(is_doubtful)s, %(reflex_id)s, %(by_reflex)s, %(now)s
        FROM messages WHERE id = %(message_id)s ON CONFLICT DO NOTHING
        """,
        message_id=message_id,
        route=_ROUTE.dump_json(route).decode(),
        is_doubtful=route.doubtful,
        reflex_id=reflex_id,
        by_reflex=by_reflex,
        now=now,
    )


def note_triage(tx: Tx, message_id: MessageId, mode: Mode) -> None:
    tx.run("UPDATE decisions SET triage_mode = %(mode)s WHERE message_id = %(id)s", mode=mode, id=message_id)


def latest(
    tx: Tx, conversation_id: ConversationId, among: list[int] | None = None, *, other_than: int | None = None
) -> Decision | None:
    """Return a conversation's last decision. Asked outside a room's threads, it looks inside them too."""
    return tx.first(
        Decision,
        f"""
        SELECT {_COLUMNS} FROM decisions WHERE (%(among)s::bigint[] IS NULL OR message_id = ANY(%(among)s))
        AND message_id IS DISTINCT FROM %(other_than)s AND conversation_id IN (
            SELECT v.id FROM conversations here JOIN conversations v USING (chat_id)
            WHERE here.id = %(id)s AND here.thread IN ('', v.thread)
        ) ORDER BY message_id DESC LIMIT 1
        """,
        id=conversation_id,
        among=among,
        other_than=other_than,
    )


def readable(tx: Tx, audience: Audience, up_to: int | None, most: int) -> list[Decision]:
    """Return the decisions that an audience may read, the latest first, from the message `up_to` back."""
    return tx.all(
        Decision,
        f"""
        SELECT {_COLUMNS} FROM decisions WHERE message_id <= coalesce(%(up_to)s, message_id) AND conversation_id IN (
            SELECT v.id FROM conversations v JOIN chats c ON c.id = v.chat_id WHERE c.scope_id = ANY(%(scopes)s)
        ) ORDER BY message_id DESC LIMIT %(most)s
        """,
        scopes=list(audience.readable),
        up_to=up_to,
        most=most,
    )


def to_review(tx: Tx, since: datetime, most: int) -> list[Decision]:
    return tx.all(
        Decision,
        f"""
        SELECT {_COLUMNS} FROM decisions WHERE is_doubtful AND reviewed_at IS NULL AND at > %(since)s
        ORDER BY (route->>'margin')::float LIMIT %(most)s
        """,
        since=since,
        most=most,
    )


def recent(tx: Tx, *, reviewed: bool) -> list[Decision]:
    order = "reviewed_at IS NOT NULL ORDER BY reviewed_at" if reviewed else "reviewed_at IS NULL ORDER BY message_id"
    return tx.all(Decision, f"SELECT {_COLUMNS} FROM decisions WHERE {order} DESC LIMIT {_MOST_RECENT}")


def record_verdict(tx: Tx, message_id: MessageId, now: datetime, mode: Mode | None) -> None:
    """Store a verdict, work out the trust again, and have the regulator look at it when it next may."""
    tx.run(
        """
        UPDATE decisions SET right_mode = coalesce(%(mode)s, right_mode), reviewed_at = %(now)s
        WHERE message_id = %(id)s
        """,
        mode=mode,
        now=now,
        id=message_id,
    )
    judged = [each for each in recent(tx, reviewed=True) if each.right_mode]
    routes = [(each.route, each.right_mode) for each in judged]
    router_outcomes = [route.mode == right_mode for route, right_mode in routes if not route.direct]
    triage_outcomes = [each.triage_mode == each.right_mode for each in judged if each.triage_mode]
    trust = Trust(router=_share(router_outcomes, Trust().router), triage=_share(triage_outcomes, Trust().triage))
    regulated_at = tx.value(
        "UPDATE install SET trust = %(trust)s RETURNING regulated_at", trust=_TRUST.dump_json(trust).decode()
    )
    due_at = max(regulated_at + timedelta(days=1), now) if regulated_at else now + timedelta(days=1)
    scheduled_jobs.plan(tx, REGULATE, 0, due_at, sooner=True)


def _share(outcomes: list[bool], prior: float) -> float:
    """Return the share of true outcomes, smoothed towards the prior."""
    return (sum(outcomes) + prior * _PRIOR) / (len(outcomes) + _PRIOR)
