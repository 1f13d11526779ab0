"""What a person means by "forget ...", held for them to confirm."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from datetime import datetime

from core.base.audience import Audience
from core.base.ids import AccountId, ConversationId, ScopeId
from core.db.database import Tx
from core.llm.embedder import Embedder
from core.memory import index, reindexing
from core.memory.forgetting.word_forms import has_words
from core.memory.matching_sql import STORED_FORMS


@dataclass(frozen=True)
class ForgetMatch:
    is_message: bool
    id: int
    kind: str
    text: str
    at: datetime


@dataclass(frozen=True)
class PendingForget:
    message_ids: list[int]
    """The last is the request itself."""
    memory_ids: list[int]
    words: str = ""
    item_ids: list[int] = field(default_factory=list)
    list_ids: list[int] = field(default_factory=list)


def find(
    tx: Tx, scopes: Sequence[ScopeId], embedder: Embedder, words: str, *, by: Sequence[AccountId], similar: float
) -> list[ForgetMatch]:
    """Find whatever has all of the words, and statements that mean much the same. What is known comes first.

    A reminder or a task stands for the message that asked for it, which may have had other words. Of a room, only
    what one of the accounts in `by` said is matched.
    """
    audience = Audience(scopes[0], tuple(scopes))
    near = index.find(tx, audience, embedder, words, similar=similar, kinds=["fact", "trait", "note"], most=10)
    stored = "NULL" if reindexing.is_due(tx, scopes) else STORED_FORMS
    theirs = "scope_id = ANY(%(scopes)s) AND (author_id = ANY(%(by)s) OR scope_id <> ALL(%(rooms)s))"
    return tx.all(
        ForgetMatch,
        f"""
        SELECT is_message, id, kind, text, at FROM (
            SELECT false AS is_message, id, kind::text, concat_ws(': ', nullif(title, ''), text) AS text, at,
                   CASE WHEN kind IN ('fact', 'trait', 'note', 'rule', 'moment') THEN 0 ELSE 3 END AS place
            FROM memories WHERE kind <> 'profile' AND {theirs}
            AND ({has_words("title || ' ' || text", stored)} OR id = ANY(%(near)s))
            UNION ALL
            SELECT true, source_id, 'reminder', text, created_at, 1
            FROM reminders r JOIN sources s ON (s.kind, s.id, s.source_kind) = ('reminder', r.id, 'message')
            WHERE {theirs} AND {has_words("text")}
            UNION ALL
            SELECT true, source_id, 'task', goal, created_at, 1
            FROM tasks t JOIN sources s ON (s.kind, s.id, s.source_kind) = ('task', t.id, 'message')
            WHERE s.source_id = (
                SELECT max(source_id) FROM sources WHERE (kind, id, source_kind) = ('task', t.id, 'message')
            ) AND {theirs} AND {has_words("goal")}
            UNION ALL
            SELECT true, id, CASE origin WHEN 'bethink' THEN 'my reply' ELSE 'message' END, text, at,
                   CASE WHEN NOT searchable THEN 5 WHEN origin = 'bethink' THEN 4 ELSE 2 END
            FROM messages
            WHERE (seq IS NOT NULL OR id IN (SELECT message_id FROM captures))
            AND {theirs} AND {has_words("text", stored)}
        ) found ORDER BY place, at DESC
        """,
        scopes=list(scopes),
        by=list(by),
        rooms=tx.column("SELECT id FROM scopes WHERE id = ANY(%(ids)s) AND kind = 'room'", ids=list(scopes)),
        words=words,
        near=[found.id for found in near if found.similarity >= similar],
    )


def rooms_spoken_in(tx: Tx, account_ids: Sequence[AccountId]) -> list[ScopeId]:
    """Return the rooms in which the accounts have said or listed anything, also those that they have left."""
    return tx.column(
        """
        SELECT id FROM scopes s WHERE kind = 'room' AND (
            EXISTS (SELECT FROM messages WHERE scope_id = s.id AND author_id = ANY(%(by)s))
            OR EXISTS (
                SELECT FROM lists l JOIN list_items i ON i.list_id = l.id
                WHERE l.scope_id = s.id AND i.author_id = ANY(%(by)s)
            )
        )
        """,
        by=list(account_ids),
    )


def last_said(tx: Tx, conversation_id: ConversationId, account_id: AccountId) -> list[ForgetMatch]:
    """Return their last message here that was not a command."""
    return tx.all(
        ForgetMatch,
        """
        SELECT true AS is_message, id, 'message' AS kind, text, at FROM messages
        WHERE conversation_id = %(id)s AND author_id = %(by)s AND searchable AND seq IS NOT NULL
        ORDER BY seq DESC LIMIT 1
        """,
        id=conversation_id,
        by=account_id,
    )


def hold(tx: Tx, account_id: AccountId, held: PendingForget, expires_at: datetime) -> int:
    return int(
        tx.value(
            """
            INSERT INTO forget_requests (account_id, message_ids, memory_ids, words, item_ids, list_ids, expires_at)
            VALUES (%(account_id)s, %(message_ids)s, %(memory_ids)s, %(words)s, %(item_ids)s, %(list_ids)s,
                    %(expires_at)s)
            RETURNING id
            """,
            account_id=account_id,
            expires_at=expires_at,
            **vars(held),
        )
    )


def take(tx: Tx, account_id: AccountId, request_id: int, now: datetime) -> PendingForget | None:
    tx.run("DELETE FROM forget_requests WHERE expires_at <= %(now)s", now=now)
    return tx.first(
        PendingForget,
        """
        DELETE FROM forget_requests WHERE id = %(id)s AND account_id = %(by)s
        RETURNING message_ids, memory_ids, words, item_ids, list_ids
        """,
        id=request_id,
        by=account_id,
    )
