"""Erases messages and memories, with their source text and everything that was derived from them."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from core.database import Tx
from core.delivery import parts
from core.ids import Item, ScopeId
from core.memory import snapshot, tombstones
from core.memory.knowledge import Knowledge
from core.settings import Settings


@dataclass(frozen=True)
class Erased:
    messages: int
    memories: int
    reminders: int


def erase(
    tx: Tx, settings: Settings, now: datetime, message_ids: Collection[int], memory_ids: Collection[int] = ()
) -> Erased:
    scopes = _fence(tx, message_ids, memory_ids)
    said = {*message_ids, *_source_texts(tx, memory_ids)}
    start = {Item("message", each) for each in said} | {Item("memory", each) for each in memory_ids}
    start |= {Item("message", each) for each in _echoes(tx, list(said), scopes)}
    doomed = _with_all_derived(tx, start)
    ids = {
        kind: [item.id for item in doomed if item.kind == kind] for kind in ("message", "memory", "moment", "reminder")
    }
    for scope_id in scopes:
        told = "SELECT text FROM messages WHERE id = ANY(%(ids)s) AND scope_id = %(scope_id)s"
        known = "SELECT text FROM memories WHERE id = ANY(%(memories)s) AND scope_id = %(scope_id)s"
        texts = tx.column(f"{told} UNION {known}", ids=ids["message"], memories=ids["memory"], scope_id=scope_id)
        tombstones.add(tx, scope_id, texts)
        tx.run(
            "UPDATE messages SET quote = '' WHERE scope_id = %(id)s AND quote <> '' AND strpos(%(texts)s, quote) > 0",
            id=scope_id,
            texts="\n".join(texts),
        )
    erased = _delete(tx, ids)
    for scope_id in scopes:
        snapshot.refresh(Knowledge.of_scope(tx, scope_id, now), settings)
    return erased


def _fence(tx: Tx, message_ids: Collection[int], memory_ids: Collection[int]) -> list[ScopeId]:
    """Raises the epoch of every scope that could have read them, so that no learning in progress can commit."""
    return tx.column(
        """
        WITH holding AS (
            SELECT scope_id FROM messages WHERE id = ANY(%(messages)s)
            UNION SELECT scope_id FROM memories WHERE id = ANY(%(memories)s)
        )
        UPDATE scopes SET epoch = epoch + 1 WHERE id IN (
            SELECT * FROM holding
            UNION SELECT reader.scope_id FROM holding JOIN accounts source USING (scope_id)
            JOIN account_links ON source_id = source.id JOIN accounts reader ON reader.id = reader_id
        ) RETURNING id
        """,
        messages=list(message_ids),
        memories=list(memory_ids),
    )


def _source_texts(tx: Tx, memory_ids: Collection[int]) -> list[int]:
    """What a statement was taken from. A summary's sources are a whole sitting, most of which is not meant."""
    return tx.column(
        """
        SELECT s.source_id FROM memories m JOIN sources s ON (s.kind, s.id, s.source_kind) = ('memory', m.id, 'message')
        WHERE m.id = ANY(%(ids)s) AND m.kind IN ('fact', 'trait', 'note', 'rule')
        UNION SELECT message_id FROM memories WHERE id = ANY(%(ids)s) AND message_id IS NOT NULL
        """,
        ids=list(memory_ids),
    )


def _echoes(tx: Tx, message_ids: list[int], scopes: list[ScopeId]) -> list[int]:
    """Bethink's later messages that use a word which only the forgotten ones brought in.

    Recent history and the profile are behind every reply, so following those as sources would erase all of them.
    """
    return tx.column(
        """
        WITH forgotten AS (
            SELECT DISTINCT word, min(id) OVER () AS since
            FROM messages, unnest(tsvector_to_array(terms_of(left(text, 20000)))) word
            WHERE id = ANY(%(ids)s) AND origin <> 'bethink'
        ), own AS (
            SELECT array_agg(word) AS words, min(since) AS since FROM forgotten WHERE NOT EXISTS (
                SELECT FROM messages m WHERE m.scope_id = ANY(%(scopes)s) AND m.searchable AND m.id <> ALL(%(ids)s)
                AND m.terms @@ array_to_tsvector(ARRAY[word])::text::tsquery
                AND (m.id < since OR m.origin <> 'bethink' AND m.text NOT LIKE '%%?')
            )
        )
        SELECT m.id FROM own, chats c JOIN conversations v ON v.chat_id = c.id
        JOIN messages m ON m.conversation_id = v.id
        WHERE c.scope_id = ANY(%(scopes)s) AND m.origin = 'bethink' AND m.id > own.since
        AND tsvector_to_array(terms_of(left(m.text, 100000))) && own.words
        """,
        ids=message_ids,
        scopes=scopes,
    )


def _with_all_derived(tx: Tx, start: set[Item]) -> list[Item]:
    return tx.all(
        Item,
        """
        WITH RECURSIVE doomed (kind, id) AS (
            SELECT * FROM unnest(%(kinds)s::item_kind[], %(ids)s::bigint[])
            UNION
            SELECT next.* FROM doomed d, LATERAL (
                SELECT s.kind, s.id FROM sources s WHERE (s.source_kind, s.source_id) = (d.kind, d.id)
                AND NOT (s.kind = 'message' AND d.kind = 'memory' AND EXISTS (
                    SELECT FROM memories WHERE id = d.id AND kind IN ('profile', 'rule')
                ))
                UNION ALL SELECT 'memory', id FROM memories WHERE d.kind = 'message' AND message_id = d.id
            ) next
        )
        SELECT kind, id FROM doomed
        """,
        kinds=[item.kind for item in start],
        ids=[item.id for item in start],
    )


def _delete(tx: Tx, ids: dict[str, list[int]]) -> Erased:
    names = {
        "messages": ids["message"],
        "memories": ids["memory"],
        "moments": ids["moment"],
        "reminders": ids["reminder"],
    }
    for outbox_id in tx.column(
        "SELECT id FROM outbox WHERE message_id = ANY(%(messages)s) AND state = 'pending'", **names
    ):
        parts.close(tx, outbox_id, "withheld")
    for statement in (
        "DELETE FROM reflexes WHERE id IN (SELECT reflex_id FROM decisions WHERE message_id = ANY(%(messages)s))",
        """
        UPDATE conversations SET drift = NULL
        WHERE id IN (SELECT conversation_id FROM messages WHERE id = ANY(%(messages)s))
        """,
        # A moment that was only captioned from them stays pinned, without its caption.
        "UPDATE moments SET title = left(split_part(text, E'\\n', 1), 60), summary = '' WHERE id = ANY(%(moments)s)",
        """
        UPDATE memories SET title = '', embedding = NULL, embedder = NULL
        WHERE kind = 'moment' AND message_id IN (SELECT message_id FROM moments WHERE id = ANY(%(moments)s))
        """,
        "UPDATE inbox SET state = 'stopped' WHERE message_id = ANY(%(messages)s) AND NOT finished",
        "DELETE FROM journal USING inbox i WHERE i.id = event_id AND i.message_id = ANY(%(messages)s)",
    ):
        tx.run(statement, **names)
    for kind in ("message", "memory", "reminder"):
        tx.run("DELETE FROM sources WHERE kind = %(kind)s AND id = ANY(%(ids)s)", kind=kind, ids=ids[kind])
        tx.run(
            "DELETE FROM sources WHERE source_kind = %(kind)s AND source_id = ANY(%(ids)s)", kind=kind, ids=ids[kind]
        )
    memories = tx.column("DELETE FROM memories WHERE id = ANY(%(memories)s) RETURNING kind", **names)
    return Erased(
        tx.run("DELETE FROM messages WHERE id = ANY(%(messages)s)", **names),
        sum(kind != "profile" for kind in memories),
        tx.run("DELETE FROM reminders WHERE id = ANY(%(reminders)s)", **names),
    )
