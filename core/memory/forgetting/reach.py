"""All that would go with some messages and memories. It changes nothing, so it can be shown first."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from core.base.ids import Item, ItemKind, ScopeId
from core.db.database import Tx
from core.memory.forgetting import echoes
from core.memory.forgetting.selection import Selection, source_texts


@dataclass(frozen=True)
class Reach:
    messages: list[int]
    memories: list[int]
    moments: list[int]
    """Captioned from them. A moment itself goes only with the message that it pins."""
    reminders: list[int]
    tasks: list[int]


@dataclass(frozen=True)
class Count:
    messages: int
    memories: int
    moments: int
    reminders: int
    tasks: int


@dataclass(frozen=True)
class _MessagesOfScope:
    scope_id: ScopeId
    ids: list[int]


def of(tx: Tx, chosen: Selection) -> Reach:
    tx.lift_timeouts()
    said = list({*chosen.message_ids, *source_texts(tx, chosen.memory_ids, chosen.only_by)})
    spared = [each.id for each in chosen.spared]
    repeats: set[Item] = set()
    by_scope = "SELECT scope_id, array_agg(id) AS ids FROM messages WHERE id = ANY(%(ids)s) GROUP BY scope_id"
    for group in tx.all(_MessagesOfScope, by_scope, ids=said):
        repeats.update(echoes.find(tx, group.ids, readers(tx, group.ids), spared))
    scopes = readers(tx, said, chosen.memory_ids)
    reworded = echoes.reworded_words(tx, chosen.memory_ids, said, scopes)
    repeats.update(echoes.find_words(tx, reworded, scopes, _first_stated(tx, said, chosen.memory_ids)))
    start = {Item("message", each) for each in said} | {Item("memory", each) for each in chosen.memory_ids}
    start |= repeats - {Item("memory", each) for each in spared}
    words = [*echoes.distinctive_words(tx, said), *reworded]
    affected = _with_all_derived(tx, start, [*_told_elsewhere(tx, said), *spared], words)

    def ids_of(kind: ItemKind) -> list[int]:
        return [item.id for item in affected if item.kind == kind]

    return Reach(
        messages=ids_of("message"),
        memories=ids_of("memory"),
        moments=ids_of("moment"),
        reminders=ids_of("reminder"),
        tasks=ids_of("task"),
    )


def count(tx: Tx, reach: Reach) -> Count:
    memories, moments = tx.value(
        """
        SELECT ARRAY[
            (SELECT count(*) FROM memories WHERE id = ANY(%(memories)s) AND kind NOT IN ('profile', 'moment')),
            (SELECT count(*) FROM moments WHERE message_id = ANY(%(messages)s))
        ]
        """,
        memories=reach.memories,
        messages=reach.messages,
    )
    return Count(len(reach.messages), memories, moments, len(reach.reminders), len(reach.tasks))


def readers(tx: Tx, message_ids: Collection[int], memory_ids: Collection[int] = ()) -> list[ScopeId]:
    """Return every scope that could have read these. What was kept for the install, all could."""
    return tx.column(
        """
        WITH holding AS (
            SELECT scope_id FROM messages WHERE id = ANY(%(messages)s)
            UNION SELECT scope_id FROM memories WHERE id = ANY(%(memories)s)
            UNION SELECT m.scope_id FROM sources s JOIN memories m ON (s.kind, s.id) = ('memory', m.id)
            WHERE s.source_kind = 'message' AND s.source_id = ANY(%(messages)s)
        )
        SELECT * FROM holding
        UNION SELECT reader.scope_id FROM holding JOIN accounts source USING (scope_id)
        JOIN account_links ON source_id = source.id JOIN accounts reader ON reader.id = reader_id
        UNION SELECT scopes.id FROM scopes, holding JOIN install USING (scope_id)
        """,
        messages=list(message_ids),
        memories=list(memory_ids),
    )


def _first_stated(tx: Tx, message_ids: Collection[int], memory_ids: Collection[int]) -> datetime:
    first: datetime = tx.value(
        """
        SELECT least(
            (SELECT min(at) FROM messages WHERE id = ANY(%(messages)s)),
            (SELECT min(at) FROM memories WHERE id = ANY(%(memories)s))
        )
        """,
        messages=list(message_ids),
        memories=list(memory_ids),
    )
    return first


def _told_elsewhere(tx: Tx, message_ids: list[int]) -> list[int]:
    """Return the facts that stand without these messages.

    Each word that they took from them is in another source too.
    """
    return tx.column(
        """
        SELECT id FROM (
            SELECT m.id, bool_or(said.id <> ALL(%(ids)s)) AS is_kept
            FROM memories m JOIN sources s ON (s.kind, s.id, s.source_kind) = ('memory', m.id, 'message')
            JOIN messages said ON said.id = s.source_id, unnest(tsvector_to_array(m.terms)) word
            WHERE m.kind IN ('fact', 'trait') AND word = ANY(tsvector_to_array(said.terms)) AND m.id IN (
                SELECT id FROM sources WHERE kind = 'memory' AND source_kind = 'message' AND source_id = ANY(%(ids)s)
            )
            GROUP BY m.id, word HAVING bool_or(said.id = ANY(%(ids)s))
        ) taken GROUP BY id HAVING bool_and(is_kept)
        """,
        ids=message_ids,
    )


def _with_all_derived(tx: Tx, start: set[Item], spared: list[int], words: list[str]) -> list[Item]:
    """Return the items with all that was derived from them.

    A reply that was shown something goes with it, but passes that on only if it has one of its `words`. Replies are
    recalled by later replies, so otherwise one old message would take most of them with it.
    """
    return tx.all(
        Item,
        """
        WITH RECURSIVE affected (kind, id, is_start) AS (
            SELECT *, true FROM unnest(%(kinds)s::item_kind[], %(ids)s::bigint[])
            UNION
            SELECT next.*, false FROM affected d, LATERAL (
                SELECT s.kind, s.id FROM sources s WHERE (s.source_kind, s.source_id) = (d.kind, d.id)
                AND NOT (s.kind = 'memory' AND s.id = ANY(%(spared)s::bigint[]))
                AND NOT (s.kind = 'message' AND d.kind = 'memory' AND EXISTS (
                    SELECT FROM memories WHERE id = d.id AND kind IN ('profile', 'rule')
                ))
                AND NOT (s.kind IN ('message', 'memory') AND d.kind = 'message' AND NOT d.is_start AND EXISTS (
                    SELECT FROM messages WHERE id = d.id AND origin = 'bethink' AND cardinality(%(words)s::text[]) > 0
                    AND NOT tsvector_to_array(terms) && %(words)s::text[]
                ))
                UNION ALL SELECT 'memory', id FROM memories WHERE d.kind = 'message' AND message_id = d.id
            ) next
        )
        SELECT DISTINCT kind, id FROM affected
        """,
        kinds=[item.kind for item in start],
        ids=[item.id for item in start],
        spared=spared,
        words=words,
    )
