"""The record of what each derived item was made from."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from core.database import Tx

Kind = Literal["message", "reminder", "moment", "passage"]


@dataclass(frozen=True)
class Item:
    kind: Kind
    id: int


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


def derived_from(tx: Tx, source: Item, kind: Kind) -> list[int]:
    return tx.column(
        "SELECT id FROM sources WHERE kind = %(kind)s AND source_kind = %(source_kind)s AND source_id = %(id)s",
        kind=kind,
        source_kind=source.kind,
        id=source.id,
    )


def drop(tx: Tx, item: Item) -> None:
    tx.run(
        "DELETE FROM sources WHERE (%(kind)s::item_kind, %(id)s) IN ((kind, id), (source_kind, source_id))",
        kind=item.kind,
        id=item.id,
    )
