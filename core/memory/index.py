"""What is remembered besides messages, findable by its words and by its meaning."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import zip_longest
from typing import Literal

from core import errands
from core.audience import Audience, Origin
from core.database import Database, Tx
from core.ids import AccountId, ChatId, MessageId, ScopeId
from core.models.embedder import Embedder, as_sql
from core.models.talk import ModelAway

Kind = Literal["moment", "passage"]

ERRAND = "embed"
_EMBEDDED_AT_ONCE = 50
_ASKING = re.compile(r"\b(remember|recall|pinned|saved|moments?|please|tell|show|find)\b", re.IGNORECASE)
_WORDS_WEIGHT = 0.3


@dataclass(frozen=True)
class Memory:
    kind: Kind
    scope_id: ScopeId
    author_id: AccountId | None
    origin: Origin
    message_id: MessageId
    title: str
    text: str
    at: datetime


@dataclass(frozen=True)
class Found:
    id: int
    kind: Kind
    message_id: MessageId
    title: str
    text: str
    at: datetime
    similarity: float
    coverage: float
    """The share of the question's words that it has."""


def add(tx: Tx, memories: Sequence[Memory], chat_id: ChatId, now: datetime, embedder: Embedder | None = None) -> None:
    """They are findable by their words at once. Unless an embedder is given, their meaning follows by errand."""
    vectors = embedder.embed([f"{memory.title}\n{memory.text}" for memory in memories]) if embedder else None
    for memory, vector in zip_longest(memories, vectors or []):
        tx.run(
            """
            INSERT INTO memories (kind, scope_id, author_id, origin, message_id, title, text, at, embedding, embedder)
            VALUES (%(kind)s, %(scope_id)s, %(author_id)s, %(origin)s, %(message_id)s, %(title)s, %(text)s, %(at)s,
                    %(embedding)s, %(embedder)s)
            """,
            **vars(memory),
            embedding=as_sql(vector),
            embedder=embedder.name if embedder and vectors else None,
        )
    if memories and not vectors:
        errands.plan(tx, ERRAND, memories[0].scope_id, now, chat_id)


def remove(tx: Tx, kind: Kind, message_id: MessageId) -> None:
    tx.run("DELETE FROM memories WHERE kind = %(kind)s AND message_id = %(id)s", kind=kind, id=message_id)


def embed_some(database: Database, embedder: Embedder, scope_id: int) -> bool:
    """Returns whether there may be more to do."""
    with database.transaction() as tx:
        rows = tx.column(
            f"""
            SELECT ARRAY[id::text, title || E'\\n' || text] FROM memories
            WHERE scope_id = %(scope_id)s AND embedder IS DISTINCT FROM %(name)s LIMIT {_EMBEDDED_AT_ONCE}
            """,
            scope_id=scope_id,
            name=embedder.name,
        )
    if embedder.is_off or not rows:
        return False
    vectors = embedder.embed([text for _, text in rows])
    if vectors is None:
        raise ModelAway("the embedding model is not here yet")
    with database.transaction() as tx:
        for (memory_id, _), vector in zip(rows, vectors, strict=True):
            tx.run(
                "UPDATE memories SET embedding = %(embedding)s, embedder = %(name)s WHERE id = %(id)s",
                embedding=as_sql(vector),
                name=embedder.name,
                id=int(memory_id),
            )
    return len(rows) == _EMBEDDED_AT_ONCE


def find(
    tx: Tx,
    audience: Audience,
    embedder: Embedder,
    query: str,
    *,
    similar: float,
    kinds: Sequence[Kind] = ("moment", "passage"),
    among: Sequence[MessageId] | None = None,
    most: int = 50,
) -> list[Found]:
    """The best first. Each is at least `similar` in meaning, or has half of the query's words."""
    names = {"scopes": list(audience.readable), "kinds": list(kinds), "among": among and list(among)}
    visible = """
        scope_id = ANY(%(scopes)s) AND kind = ANY(%(kinds)s::item_kind[])
        AND (%(among)s::bigint[] IS NULL OR message_id = ANY(%(among)s))
    """
    if not tx.run(f"SELECT FROM memories WHERE {visible} LIMIT 1", **names):
        return []
    query = _ASKING.sub(" ", query[:2000])
    return tx.all(
        Found,
        f"""
        WITH asked AS (SELECT tsvector_to_array(to_tsvector('english', %(query)s)) AS stems)
        SELECT * FROM (
            SELECT id, kind, message_id, title, text, at,
                   coalesce(CASE WHEN embedder = %(name)s THEN -(embedding <#> %(vector)s::halfvec) END, 0)
                       AS similarity,
                   (length(terms) - length(ts_delete(terms, stems)))::float / greatest(cardinality(stems), 1)
                       AS coverage
            FROM memories, asked WHERE {visible}
        ) scored
        WHERE similarity >= %(similar)s OR coverage >= 0.5
        ORDER BY similarity + {_WORDS_WEIGHT} * coverage DESC, id LIMIT %(most)s
        """,
        **names,
        query=query,
        name=embedder.name,
        vector=as_sql(embedder.embed_one(query)),
        similar=similar,
        most=most,
    )
