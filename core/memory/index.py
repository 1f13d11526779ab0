"""Keeps what is remembered findable by its words and by its meaning."""

import re
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from datetime import datetime
from itertools import zip_longest
from typing import Literal

import numpy as np

from core.base.audience import Audience, Origin
from core.base.ids import AccountId, ChatId, Item, MessageId, ScopeId
from core.db import scheduled_jobs
from core.db.database import Database, Tx
from core.language.recall.choice import wording_of
from core.llm.embedder import Embedder, Vector, as_halfvec
from core.llm.types import ModelUnavailable
from core.memory import passages, reindexing, search_terms
from core.memory.matching_sql import COVERAGE

Kind = Literal[
    "moment", "passage", "document", "note", "fact", "trait", "gist", "episode", "concept",
    "rule", "proposal", "hint", "lesson", "profile", "autobiography", "upcoming", "thought",
]  # fmt: skip

JOB_KIND = "embed"
AWAITED = "awaited"
"""In place of an embedder's name, for a text whose language has no model yet. Its vector is a placeholder."""
_PLACEHOLDER = np.zeros(1, dtype=np.float32)
_BATCH_SIZE = 25
_MOST_PER_JOB = 500
_JOB_SECONDS = 2  # Then it goes to the back of the queue.
_TABLE_PASSAGES = 20  # The rest of a table is found by its words. Its rows all mean the same.
_MEMORY_TEXT = "title || E'\\n' || text"
_UNEMBEDDED = {
    "memory": f"""
        memories WHERE coalesce(embedder <> ALL(%(names)s), true)
        AND (kind = 'passage' AND place >= {_TABLE_PASSAGES}) IS NOT TRUE
    """,
    "message": """
        messages m WHERE searchable AND seq IS NOT NULL AND text <> ''
        AND NOT EXISTS (SELECT FROM message_sketches WHERE message_id = m.id AND embedder = ANY(%(names)s))
    """,
    "passage": """
        message_passages p
        WHERE NOT EXISTS (SELECT FROM passage_sketches WHERE passage_id = p.id AND embedder = ANY(%(names)s))
    """,
}
_TEXTS = {
    "memory": f"SELECT id, {_MEMORY_TEXT} AS text FROM memories",
    "message": "SELECT id, text FROM messages",
    "passage": """
        SELECT p.id, substr(text, start + 1, stop - start) AS text
        FROM message_passages p JOIN messages m ON m.id = message_id
    """,
}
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
    place: int | None = None
    """Among its file's passages."""


@dataclass(frozen=True)
class Found:
    id: int
    kind: Kind
    message_id: MessageId
    title: str
    text: str
    at: datetime
    similarity: float


@dataclass(frozen=True)
class _Text:
    id: int
    text: str


def add(tx: Tx, memories: Sequence[Memory], chat_id: ChatId, now: datetime, embedder: Embedder | None = None) -> None:
    """Store memories, which are findable by their words at once.

    Unless an embedder is given, their meaning follows by job.
    """
    vectors = embedder.embed([f"{memory.title}\n{memory.text}" for memory in memories]) if embedder else None
    for memory, vector in zip_longest(memories, vectors or []):
        tx.run(
            """
            INSERT INTO memories (kind, scope_id, author_id, origin, message_id, title, text, at, place, embedding,
                                  embedder)
            VALUES (%(kind)s, %(scope_id)s, %(author_id)s, %(origin)s, %(message_id)s, %(title)s, %(text)s, %(at)s,
                    %(place)s, %(embedding)s, %(embedder)s)
            """,
            **vars(memory),
            embedding=as_halfvec(vector),
            embedder=embedder.name if embedder and vectors else None,
        )
    if memories and not vectors:
        scheduled_jobs.plan(tx, JOB_KIND, memories[0].scope_id, now, chat_id)


def remove(tx: Tx, kind: Kind, message_id: MessageId) -> None:
    tx.run("DELETE FROM memories WHERE kind = %(kind)s AND message_id = %(id)s", kind=kind, id=message_id)


def keep_vector(tx: Tx, message_id: MessageId, text: str, embedder: str, vector: Vector) -> None:
    """Store a message's vector, unless the message has been edited or erased since `text` was read."""
    _store(tx, "message", [_Text(message_id, text)], embedder, [vector])


def note_use(tx: Tx, items: Iterable[Item], now: datetime) -> None:
    """Count a use of each memory, which strengthens it.

    One that another turn holds is being strengthened anyway, and is not waited for.
    """
    if ids := [item.id for item in items if item.kind == "memory"]:
        tx.run(
            """
            UPDATE memories SET uses = uses + 1, used_at = %(now)s
            WHERE id IN (SELECT id FROM memories WHERE id = ANY(%(ids)s) FOR NO KEY UPDATE SKIP LOCKED)
            """,
            ids=ids,
            now=now,
        )


def plan_missing(tx: Tx, embedder: Embedder, now: datetime) -> None:
    """Plan a job for each scope that has texts to index again or to split, or with no vector from this model.

    All have when the model changes.
    """
    waiting = [passages.UNSPLIT] if embedder.is_off else [passages.UNSPLIT, *_UNEMBEDDED.values()]
    lacking = " UNION ".join(f"SELECT DISTINCT scope_id FROM {rows}" for rows in [reindexing.STALE_SCOPES, *waiting])
    for scope_id in tx.column(f"{lacking} ORDER BY 1", names=[embedder.name]):
        scheduled_jobs.plan(tx, JOB_KIND, scope_id, now, sooner=True)


def embed_some(database: Database, embedder: Embedder, scope_id: int) -> bool:
    """Split and embed for a short while, the newest first. Return whether there may be more to do."""
    deadline = time.monotonic() + _JOB_SECONDS
    while reindexing.run_batch(database, embedder, scope_id) or _split_batch(database, scope_id):
        if time.monotonic() > deadline:
            return True
    if embedder.is_off:
        return False
    if embedder.is_loading:
        raise ModelUnavailable("the embedding model is not here yet")
    other = embedder.other_languages
    # What waits for the multilingual model must not hold up the rest.
    lacks_other = other is not None and other.is_needed and other.loaded() is None
    done_by = [embedder.name, AWAITED] if lacks_other else [embedder.name]
    missing = _missing(database, done_by, scope_id, _MOST_PER_JOB)
    for kind, ids in missing:
        if time.monotonic() > deadline:
            return True
        if not _embed(database, embedder, kind, ids):
            raise ModelUnavailable("the embedding model is not here yet")
    if sum(len(ids) for _, ids in missing) >= _MOST_PER_JOB:
        return True
    if other and other.is_needed and not other.is_off and _has_awaited(database, scope_id):
        if other.obtain(waits=False) is None:
            raise ModelUnavailable("the multilingual model is not here yet")
        return lacks_other or bool(missing)
    return False


def _has_awaited(database: Database, scope_id: int) -> bool:
    tables = ("memories", "message_sketches", "passage_sketches")
    each = (f"SELECT FROM {table} WHERE scope_id = %(id)s AND embedder = %(name)s" for table in tables)
    with database.transaction() as tx:
        return bool(tx.run(f"{' UNION ALL '.join(each)} LIMIT 1", id=scope_id, name=AWAITED))


def embed_scope(
    database: Database, embedder: Embedder, scope_id: int, on_progress: Callable[[int, int], None] | None = None
) -> bool:
    """Embed all that is missing, telling how many are done of how many. Return False if the model is not there."""
    with database.transaction() as tx:
        tx.run("ANALYZE (SKIP_LOCKED) messages")  # After an import, old statistics would make searches scan it all.
    while reindexing.run_batch(database, embedder, scope_id) or _split_batch(database, scope_id):
        pass
    missing = [] if embedder.is_off else _missing(database, [embedder.name], scope_id, None)
    done = 0
    total = sum(len(ids) for _, ids in missing)
    for kind, ids in missing:
        if not _embed(database, embedder, kind, ids):
            return False
        done += len(ids)
        if on_progress:
            on_progress(done, total)
    with database.transaction() as tx:
        tx.run("ANALYZE (SKIP_LOCKED) message_vectors, message_sketches, message_passages, passage_sketches")
    return not embedder.is_off


def _split_batch(database: Database, scope_id: int) -> bool:
    """Split some of a scope's long messages into passages. Return whether there may be more."""
    with database.transaction() as tx:
        sql = f"SELECT id FROM {passages.UNSPLIT} AND scope_id = %(scope_id)s ORDER BY id DESC LIMIT {_BATCH_SIZE}"
        if ids := tx.column(sql, scope_id=scope_id):
            passages.add(tx, ids)
    return len(ids) == _BATCH_SIZE


def _missing(database: Database, done_by: list[str], scope_id: int, most: int | None) -> list[tuple[str, list[int]]]:
    batches = []
    with database.transaction() as tx:
        for kind, rows in _UNEMBEDDED.items():
            ids = tx.column(
                f"SELECT id FROM {rows} AND scope_id = %(scope_id)s ORDER BY id DESC LIMIT %(most)s",
                names=done_by,
                scope_id=scope_id,
                most=most,
            )
            batches += [(kind, ids[at : at + _BATCH_SIZE]) for at in range(0, len(ids), _BATCH_SIZE)]
    return batches


def _embed(database: Database, embedder: Embedder, kind: str, ids: list[int]) -> bool:
    with database.transaction() as tx:
        rows = tx.all(_Text, f"SELECT * FROM ({_TEXTS[kind]}) texts WHERE id = ANY(%(ids)s) ORDER BY id", ids=ids)
    vectors = embedder.embed_each([row.text for row in rows])
    if vectors is None:
        return False
    made = {row: vector for row, vector in zip(rows, vectors, strict=True) if vector is not None}
    awaited = [row for row in rows if row not in made]
    with database.transaction() as tx:
        _store(tx, kind, list(made), embedder.name, list(made.values()))
        if awaited:
            _store(tx, kind, awaited, AWAITED, [_PLACEHOLDER] * len(awaited))
    return True


def _store(tx: Tx, kind: str, rows: Sequence[_Text], embedder: str, vectors: Sequence[Vector]) -> None:
    made = "unnest(%(ids)s::bigint[], %(texts)s::text[], %(vectors)s::halfvec[]) made (made_id, made_from, vector)"
    if kind == "message":
        sql = f"""
            INSERT INTO message_vectors (message_id, scope_id, embedder, embedding)
            SELECT id, scope_id, %(name)s, vector FROM messages m JOIN {made} ON id = made_id
            WHERE text = made_from AND searchable FOR SHARE OF m
            ON CONFLICT (message_id) DO UPDATE SET embedder = excluded.embedder, embedding = excluded.embedding
        """
    elif kind == "passage":  # An edit deletes a passage, so one that is still there has the text that was read.
        sql = f"UPDATE message_passages SET embedding = vector, embedder = %(name)s FROM {made} WHERE id = made_id"
    else:
        sql = f"""
            UPDATE memories SET embedding = vector, embedder = %(name)s FROM {made}
            WHERE id = made_id AND {_MEMORY_TEXT} = made_from
        """
    tx.run(
        sql,
        ids=[row.id for row in rows],
        texts=[row.text for row in rows],
        vectors=[as_halfvec(vector) for vector in vectors],
        name=embedder,
    )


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
    """Find memories, the best first. Each is at least `similar` in meaning, or has half of the query's words."""
    params = {"scopes": list(audience.readable), "kinds": list(kinds), "among": None if among is None else list(among)}
    visible = """
        scope_id = ANY(%(scopes)s) AND kind = ANY(%(kinds)s::memory_kind[])
        AND (%(among)s::bigint[] IS NULL OR message_id = ANY(%(among)s))
    """
    if not tx.run(f"SELECT FROM memories WHERE {visible} LIMIT 1", **params):
        return []
    query = words = _ASKING.sub(" ", query[:2000])
    if (wording := wording_of(query)).language != "en":
        words = wording.compiled(wording.only_asking).sub(" ", query)
    return tx.all(
        Found,
        f"""
        SELECT id, kind, message_id, title, text, at, similarity FROM (
            SELECT id, kind, message_id, title, text, at,
                   coalesce(CASE WHEN embedder = %(name)s THEN -(embedding <#> %(vector)s::halfvec) END, 0)
                       AS similarity,
                   {COVERAGE} AS coverage
            FROM memories m WHERE {visible}
        ) scored
        WHERE similarity >= %(similar)s OR coverage >= 0.5
        ORDER BY similarity + {_WORDS_WEIGHT} * coverage DESC, id LIMIT %(most)s
        """,
        **params,
        **vars(search_terms.read(tx, words, query)),
        name=embedder.name,
        vector=as_halfvec(embedder.embed_one(query)),
        similar=similar,
        most=most,
    )
