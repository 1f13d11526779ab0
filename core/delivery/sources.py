"""The record of what each derived item was made from."""

from collections.abc import Iterable

from core.database import Tx
from core.ids import Item, ItemKind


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
