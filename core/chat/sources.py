"""The record of what each derived item was made from."""

from collections.abc import Iterable

from core.base.ids import Item, ItemKind
from core.db.database import Tx


def record(tx: Tx, derived: Item, sources: Iterable[Item]) -> None:
    if items := list(sources):
        tx.run(
            """
            INSERT INTO sources
            SELECT %(kind)s, %(id)s, * FROM unnest(%(kinds)s::item_kind[], %(ids)s::bigint[])
            ON CONFLICT DO NOTHING
            """,
            kind=derived.kind,
            id=derived.id,
            kinds=[item.kind for item in items],
            ids=[item.id for item in items],
        )


def outside_among(tx: Tx, items: Iterable[Item]) -> set[Item]:
    """Return the items that hold outside text, or were derived from some.

    The trail is followed through summaries and captions. A message carries its own mark, and a fact is made of a
    member's own words. Nobody knows what an imported answer was written from.
    """
    items = list(items)
    if not items:
        return set()
    return set(
        tx.all(
            Item,
            """
            WITH RECURSIVE trail (kind, id, from_kind, from_id) AS (
                SELECT kind, id, kind, id FROM unnest(%(kinds)s::item_kind[], %(ids)s::bigint[]) items (kind, id)
                UNION
                SELECT t.kind, t.id, next.* FROM trail t, LATERAL (
                    SELECT source_kind, source_id FROM sources s WHERE (s.kind, s.id) = (t.from_kind, t.from_id)
                    AND (s.kind = 'moment' OR s.kind = 'memory' AND EXISTS (
                        SELECT FROM memories WHERE id = s.id AND origin = 'bethink' AND kind <> 'profile'
                    ))
                    UNION ALL
                    SELECT 'moment', o.id FROM memories m JOIN moments o USING (message_id)
                    WHERE t.from_kind = 'memory' AND m.id = t.from_id AND m.kind = 'moment'
                ) next
            )
            SELECT DISTINCT kind, id FROM trail t WHERE CASE from_kind
                WHEN 'message' THEN (
                    SELECT origin = 'outside' OR is_tainted OR (origin = 'bethink' AND import_key IS NOT NULL)
                    FROM messages WHERE id = t.from_id
                )
                WHEN 'memory' THEN (SELECT origin = 'outside' FROM memories WHERE id = t.from_id)
                WHEN 'reminder' THEN (SELECT quote <> '' OR origin = 'outside' FROM reminders WHERE id = t.from_id)
                WHEN 'list' THEN (
                    SELECT is_outside OR EXISTS (
                        SELECT FROM list_items WHERE list_id = l.id AND origin = 'outside' AND state <> 'removed'
                    ) FROM lists l WHERE id = t.from_id
                )
                WHEN 'task' THEN (SELECT is_tainted FROM tasks WHERE id = t.from_id)
            END
            """,
            kinds=[item.kind for item in items],
            ids=[item.id for item in items],
        )
    )


def derived_from(tx: Tx, source: Item, kind: ItemKind) -> list[int]:
    return tx.column(
        "SELECT id FROM sources WHERE kind = %(kind)s AND source_kind = %(source_kind)s AND source_id = %(id)s",
        kind=kind,
        source_kind=source.kind,
        id=source.id,
    )


def of(tx: Tx, derived: Item, kind: ItemKind) -> list[int]:
    return tx.column(
        "SELECT source_id FROM sources WHERE kind = %(kind)s AND id = %(id)s AND source_kind = %(source_kind)s",
        kind=derived.kind,
        id=derived.id,
        source_kind=kind,
    )


def drop(tx: Tx, item: Item) -> None:
    tx.run(
        "DELETE FROM sources WHERE (%(kind)s::item_kind, %(id)s) IN ((kind, id), (source_kind, source_id))",
        kind=item.kind,
        id=item.id,
    )
