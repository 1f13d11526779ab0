"""Indexes again, a batch at a time, what was stored before stems and vectors followed each text's language.

A row keeps its terms throughout, so it stays findable by its words.
"""

from collections.abc import Sequence
from dataclasses import dataclass

from core.db.database import Database, Tx
from core.llm.embedder import Embedder

STALE_SCOPES = "(SELECT id AS scope_id FROM scopes WHERE num_nonnulls(stale_message_id, stale_memory_id) > 0) stale"

_BATCH_SIZE = 200


@dataclass(frozen=True)
class _Row:
    id: int
    opening: str


@dataclass(frozen=True)
class _Table:
    name: str
    cursor: str
    """The column of `scopes` that holds its newest stale row."""
    text: str
    renewal: str
    """SQL for the rows `ids`, of which those in `foreign` have the English model's vector of another language."""


# Setting a column to itself makes the stems anew.
_TABLES = (
    _Table(
        "memories",
        "stale_memory_id",
        "title || ' ' || text",
        """
        UPDATE memories SET title = title, embedder = CASE WHEN id <> ALL(%(foreign)s) THEN embedder END,
                            embedding = CASE WHEN id <> ALL(%(foreign)s) THEN embedding END
        WHERE id = ANY(%(ids)s) AND (id = ANY(%(foreign)s) OR stems_of(title || ' ' || text) IS NOT NULL)
        """,
    ),
    _Table(
        "messages",
        "stale_message_id",
        "text",
        """
        WITH renewed AS (
            UPDATE messages SET searchable = searchable
            WHERE id = ANY(%(ids)s) AND searchable AND (id = ANY(%(foreign)s) OR stems_of(text) IS NOT NULL)
            RETURNING id
        ), vectors AS (
            DELETE FROM message_vectors WHERE message_id IN (SELECT id FROM renewed) AND message_id = ANY(%(foreign)s)
        )
        DELETE FROM message_passages WHERE message_id IN (SELECT id FROM renewed)
        """,
    ),
)


def is_due(tx: Tx, scope_ids: Sequence[int]) -> bool:
    return bool(tx.run(f"SELECT FROM {STALE_SCOPES} WHERE scope_id = ANY(%(ids)s)", ids=list(scope_ids)))


def run_batch(database: Database, embedder: Embedder, scope_id: int) -> bool:
    """Index some of a scope's stale rows again, the newest first. Return whether there may be more."""
    for table in _TABLES:
        with database.transaction() as tx:
            newest = tx.column(f"SELECT {table.cursor} FROM scopes WHERE id = %(id)s", id=scope_id)
        if any(newest) and not embedder.is_loading:
            _renew(database, embedder, table, scope_id, newest[0])
            return True
    return False


def _renew(database: Database, embedder: Embedder, table: _Table, scope_id: int, newest: int) -> None:
    with database.transaction() as tx:
        rows = tx.all(
            _Row,
            f"""
            SELECT id, left({table.text}, 500) AS opening FROM {table.name}
            WHERE scope_id = %(scope_id)s AND id <= %(newest)s ORDER BY id DESC LIMIT {_BATCH_SIZE}
            """,
            scope_id=scope_id,
            newest=newest,
        )
    are_foreign = embedder.are_foreign([row.opening for row in rows])
    foreign = [row.id for row, is_foreign in zip(rows, are_foreign, strict=True) if is_foreign]
    with database.transaction() as tx:
        tx.run(table.renewal, ids=[row.id for row in rows], foreign=foreign)
    with database.transaction() as tx:  # Apart, as forgetting locks a scope before its rows.
        left = rows[-1].id - 1 if len(rows) == _BATCH_SIZE else None
        tx.run(
            f"UPDATE scopes SET {table.cursor} = nullif(%(left)s::bigint, 0) WHERE id = %(id)s", left=left, id=scope_id
        )
