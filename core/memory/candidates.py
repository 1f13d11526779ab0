"""What might answer a question: by its words, its meaning, its dates and importance. All of it filters by audience."""

import math
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from itertools import zip_longest

from pgvector import HalfVector

from core.base.audience import Audience
from core.db.database import Tx
from core.language.recall.question import Question
from core.memory import passage_search, search_terms
from core.memory.hits import Hit
from core.memory.matching_sql import ASKED, FINDABLE_MEMORY, HAS_TERM, MATCH, MEMORY_COLUMNS, SHARED, SIMILARITY
from core.memory.passages import LONG_MESSAGE

OPENING = LONG_MESSAGE
"""Ranking reads only this many characters of a message."""
REACH = 2
"""Neighbours on either side."""

_MESSAGE = "m.scope_id = ANY(%(scopes)s) AND m.searchable AND m.seq IS NOT NULL"

MOST_CANDIDATES = 40  # by each of words, meaning and date
_SHORTLIST = 400  # messages whose vectors are read, once their sketches have been compared
_COMMON_TERM = 2000  # messages, beyond which a term is not counted
TOLD_WITHIN = timedelta(days=7)  # What happened on a date is often told in the days after.


@dataclass(frozen=True)
class Candidates:
    question: Question
    rarity: dict[str, float]
    """The inverse document frequency of each of the question's terms."""
    hits: list[Hit]
    """Messages in their conversations' order, then memories."""

    def share_of(self, terms: Iterable[str]) -> float:
        """Return the share of the question's weight in words that some of its terms have."""
        return sum(self.rarity[term] for term in terms) / (sum(self.rarity.values()) or 1)


@dataclass(frozen=True)
class _Words:
    terms: list[str]
    counts: list[int]
    total: int
    best: list[int]
    has_passages: bool = False


@dataclass(frozen=True)
class _Outdated:
    id: int
    since: datetime


def speakers(tx: Tx, audience: Audience) -> list[str]:
    """Return the names of all who have spoken.

    It hops along the indexes from one name to the next, so a long history costs no more than a short one.
    """
    return tx.column(
        """
        WITH RECURSIVE named (scope, name) AS (
            SELECT unnest(%(scopes)s::bigint[]), '' UNION ALL
            SELECT scope, (SELECT speaker FROM messages WHERE scope_id = scope AND speaker > name ORDER BY 1 LIMIT 1)
            FROM named WHERE name IS NOT NULL
        ), authors (scope, author) AS (
            SELECT unnest(%(scopes)s::bigint[]), 0::bigint UNION ALL
            SELECT scope, (
                SELECT author_id FROM messages WHERE scope_id = scope AND author_id > author ORDER BY 1 LIMIT 1
            ) FROM authors WHERE author IS NOT NULL
        )
        SELECT name FROM named WHERE name <> '' UNION SELECT name FROM authors JOIN accounts ON id = author
        """,
        scopes=list(audience.readable),
    )


def gather(
    tx: Tx,
    audience: Audience,
    question: Question,
    embedder: str,
    vector: HalfVector | None,
    *,
    archived: bool,
    at_least: int = 0,
    skip: Collection[int] = (),
) -> Candidates:
    """Gather the candidates. The messages in `skip` are in view, so nothing is read around them."""
    period = question.period
    params: dict[str, object] = {
        "scopes": list(audience.readable),
        "embedder": embedder,
        "vector": vector,
        "most": max(MOST_CANDIDATES, at_least),
        "shortlist": max(_SHORTLIST, at_least),
        "common": _COMMON_TERM,
        "archived": archived,
        "start": period.start if period else None,
        "end": period.end + TOLD_WITHIN if period else None,
    }
    params |= vars(search_terms.read(tx, question.words, question.text))
    words = _by_words(tx, params)
    seeds = list(words.best)
    if vector:
        seeds += _by_meaning(tx, params)
    if period:
        seeds += _by_date(tx, params)
    document_words, documents = _documents(tx, params)
    total = words.total + document_words.total
    counts = zip_longest(words.counts, document_words.counts, fillvalue=0)
    rarity = {
        term: math.log(1 + (max(total, count) - count + 1) / (count + 0.5))
        for term, count in zip(words.terms, map(sum, counts), strict=True)
    }
    if words.has_passages:
        uncommon = (term for term, count in zip(words.terms, words.counts, strict=True) if 0 < count < _COMMON_TERM)
        seeds += passage_search.find(tx, {term: rarity[term] for term in uncommon}, params)
    seeds = [seed for seed in seeds if seed not in skip]
    messages = _with_neighbours(tx, seeds, params)
    if words.has_passages:
        passage_search.measure(tx, messages, set(seeds), rarity, params)
    return Candidates(question, rarity, messages + _memories(tx, params) + documents)


def _by_words(tx: Tx, params: dict[str, object]) -> _Words:
    """Find messages with any of the question's terms. The order here only picks candidates; `ranking` has BM25 itself.

    A common term is not followed to its end, so it only breaks ties.
    """
    return tx.one(
        _Words,
        f"""
        WITH size AS (
            SELECT coalesce(sum(last_seq), 0)::bigint AS total FROM conversations JOIN chats c ON c.id = chat_id
            WHERE c.scope_id = ANY(%(scopes)s)
        ), postings AS MATERIALIZED (
            SELECT term, found.* FROM {ASKED}, LATERAL (
                SELECT count(*) AS messages, array_agg(id) AS ids, array_agg(length(terms)) AS lengths
                FROM (SELECT id, terms FROM messages m WHERE {_MESSAGE} AND {HAS_TERM} LIMIT %(common)s) holding
            ) found
        )
        SELECT ARRAY(SELECT term FROM postings ORDER BY term) AS terms,
               ARRAY(SELECT messages FROM postings ORDER BY term) AS counts, total,
               ARRAY(
                   SELECT id FROM (
                       SELECT unnest(ids) AS id, unnest(lengths) AS terms,
                              CASE WHEN messages < %(common)s THEN ln(2 + total / (messages + 0.5::float))
                                   ELSE 0.01 END AS rarity
                       FROM postings
                   ) each GROUP BY id ORDER BY sum(rarity / (40 + terms)) DESC, id DESC LIMIT %(most)s
               ) AS best,
               EXISTS (SELECT FROM message_passages WHERE scope_id = ANY(%(scopes)s)) AS has_passages
        FROM size
        """,
        **params,
    )


def _by_meaning(tx: Tx, params: dict[str, object]) -> list[int]:
    """Find the nearest messages by a scan, as an approximate index loses rows under a filter as narrow as a scope."""
    return tx.column(
        f"""
        SELECT message_id FROM (
            SELECT message_id FROM message_sketches WHERE scope_id = ANY(%(scopes)s) AND embedder = %(embedder)s
            ORDER BY sketch <~> (SELECT binary_quantize(%(vector)s::halfvec)), message_id DESC LIMIT %(shortlist)s
        ) near
        ORDER BY (SELECT {SIMILARITY} FROM message_vectors WHERE message_id = near.message_id) DESC, message_id DESC
        LIMIT %(most)s
        """,
        **params,
    )


def _by_date(tx: Tx, params: dict[str, object]) -> list[int]:
    return tx.column(
        f"""
        SELECT m.id FROM (
            SELECT id, terms, stems FROM messages m WHERE {_MESSAGE} AND at >= %(start)s AND at < %(end)s
            ORDER BY at LIMIT 50 * %(most)s
        ) m
        ORDER BY (SELECT {SIMILARITY} FROM message_vectors WHERE message_id = m.id) DESC NULLS LAST,
                 {SHARED} DESC, length(terms) DESC, m.id
        LIMIT %(most)s
        """,
        **params,
    )


def _with_neighbours(tx: Tx, seeds: list[int], params: dict[str, object]) -> list[Hit]:
    if not seeds:
        return []
    hits = tx.all(
        Hit,
        f"""
        SELECT 'message' AS kind, m.id, m.origin, left(m.text, {OPENING}) AS text, m.at, m.author_id, m.imported_id,
               coalesce(m.speaker, (SELECT name FROM accounts WHERE id = m.author_id)) AS author,
               m.conversation_id, m.seq, {MATCH},
               (SELECT {SIMILARITY} FROM message_vectors WHERE message_id = m.id) AS similarity
        FROM (
            SELECT DISTINCT conversation_id, seq + step AS seq
            FROM messages, generate_series(-{REACH}, {REACH}) step WHERE id = ANY(%(seeds)s::bigint[])
        ) near, LATERAL (
            SELECT * FROM messages WHERE conversation_id = near.conversation_id AND seq = near.seq LIMIT 1
        ) m
        WHERE {_MESSAGE} AND m.text <> '' ORDER BY m.conversation_id, m.seq
        """,
        **params,
        seeds=seeds,
    )
    outdated = {row.id: row.since for row in _outdated(tx, params)}
    return [
        replace(hit, valid_to=outdated[hit.id]) if hit.id in outdated and hit.at <= outdated[hit.id] else hit
        for hit in hits
    ]


def _outdated(tx: Tx, params: dict[str, object]) -> list[_Outdated]:
    """Find the messages that stated a fact which has since ended, and Bethink's replies that drew on either."""
    return tx.all(
        _Outdated,
        """
        WITH past AS MATERIALIZED (
            SELECT id, message_id, valid_to FROM memories
            WHERE scope_id = ANY(%(scopes)s) AND kind IN ('fact', 'trait', 'note') AND valid_to IS NOT NULL
        ), stated AS MATERIALIZED (
            SELECT source_id AS id, valid_to FROM past
            JOIN sources s ON (s.kind, s.id, s.source_kind) = ('memory', past.id, 'message')
            UNION SELECT message_id, valid_to FROM past WHERE message_id IS NOT NULL
        )
        SELECT id, max(valid_to) AS since FROM (
            SELECT * FROM stated UNION ALL
            SELECT s.id, valid_to FROM (
                SELECT 'message'::item_kind AS kind, id, valid_to FROM stated
                UNION ALL SELECT 'memory', id, valid_to FROM past
            ) old JOIN sources s ON (s.source_kind, s.source_id, s.kind) = (old.kind, old.id, 'message')
        ) every GROUP BY id
        """,
        **params,
    )


def _memories(tx: Tx, params: dict[str, object]) -> list[Hit]:
    """Find memories by meaning, words and weight.

    A long file's passages are counted apart, so that they cannot crowd out a fact.
    """
    return tx.all(
        Hit,
        f"""
        WITH placed AS (
            SELECT id, similarity, shared, is_dated, is_passage,
                   row_number() OVER (PARTITION BY is_passage ORDER BY similarity DESC NULLS LAST, id) AS by_meaning,
                   row_number() OVER (PARTITION BY is_passage ORDER BY shared DESC, id DESC) AS by_words,
                   row_number() OVER (PARTITION BY is_passage, is_dated ORDER BY weight DESC, id DESC) AS by_weight
            FROM (
                SELECT id, kind = 'passage' AS is_passage, {SIMILARITY} AS similarity, salience * confidence AS weight,
                       {SHARED} AS shared,
                       coalesce(at >= %(start)s AND at < %(end)s, false) AS is_dated
                FROM memories m WHERE {FINDABLE_MEMORY}
            ) measured
        )
        SELECT {MEMORY_COLUMNS}, {MATCH}, similarity FROM placed JOIN memories m USING (id)
        WHERE (similarity IS NOT NULL AND by_meaning <= %(most)s) OR (shared > 0 AND by_words <= %(most)s)
        OR (NOT is_passage AND by_weight <= %(most)s / 4)
        ORDER BY m.id
        """,
        **params,
    )


def _documents(tx: Tx, params: dict[str, object]) -> tuple[_Words, list[Hit]]:
    """Find passages of a vault.

    It can be as large as a history, so they are found through the index of terms, as messages are.
    """
    visible = "m.scope_id = ANY(%(scopes)s) AND m.kind = 'document'"
    total = tx.value(f"SELECT count(*) FROM memories m WHERE {visible}", **params)
    if not total:
        return _Words([], [], 0, []), []
    words = tx.one(
        _Words,
        f"""
        WITH postings AS MATERIALIZED (
            SELECT term, found.* FROM {ASKED}, LATERAL (
                SELECT count(*) AS passages, array_agg(id) AS ids
                FROM (SELECT id FROM memories m WHERE {visible} AND {HAS_TERM} LIMIT %(common)s) holding
            ) found
        )
        SELECT %(terms)s::text[] AS terms, ARRAY(SELECT passages FROM postings ORDER BY term) AS counts,
               %(total)s::bigint AS total, ARRAY(
                   SELECT id FROM (SELECT unnest(ids) AS id, passages FROM postings) each GROUP BY id
                   ORDER BY sum(ln(2 + %(total)s / (passages + 0.5::float))) DESC, id DESC LIMIT %(most)s
               ) AS best
        """,
        total=total,
        **params,
    )
    return words, tx.all(
        Hit,
        f"""
        SELECT {MEMORY_COLUMNS}, {MATCH}, {SIMILARITY} AS similarity FROM memories m WHERE id IN (
            SELECT unnest(%(best)s::bigint[]) UNION (
                SELECT id FROM memories m WHERE {visible} AND embedder = %(embedder)s
                AND %(vector)s::halfvec IS NOT NULL
                ORDER BY {SIMILARITY} DESC LIMIT %(most)s
            )
        ) ORDER BY id
        """,
        best=words.best,
        **params,
    )


def memories_by_id(tx: Tx, audience: Audience, ids: Sequence[int]) -> list[Hit]:
    """Return those of these memories that can be found by a search, faded or not."""
    sql = f"SELECT {MEMORY_COLUMNS} FROM memories m WHERE id = ANY(%(ids)s::bigint[]) AND {FINDABLE_MEMORY}"
    return tx.all(Hit, sql, ids=list(ids), scopes=list(audience.readable), archived=True)


def load_full_text(tx: Tx, audience: Audience, hits: Iterable[Hit]) -> None:
    """Give each long message its whole text, in place of its opening."""
    cut = [hit for hit in hits if hit.kind == "message" and len(hit.text) == OPENING]
    if not cut:
        return
    rows = tx.column(
        f"SELECT ARRAY[id::text, text] FROM messages m WHERE id = ANY(%(ids)s) AND {_MESSAGE}",
        ids=[hit.id for hit in cut],
        scopes=list(audience.readable),
    )
    texts = {int(message_id): text for message_id, text in rows}
    for hit in cut:
        hit.text = texts.get(hit.id, hit.text)


def rare_words(tx: Tx, audience: Audience, texts: Sequence[str], known: str, most: int) -> list[str]:
    """Return the rarest words of `texts` that `known` lacks, and that occur somewhere else too. Names come first."""
    return tx.column(
        f"""
        SELECT word FROM (
            SELECT any_of(ARRAY[term]) AS query, min(word) AS word, count(DISTINCT text) AS here
            FROM unnest(%(texts)s::text[]) text, regexp_split_to_table(text, '\\W+') word,
                 unnest(tsvector_to_array(terms_of(word))) term
            WHERE length(word) > 2 AND term <> ALL(tsvector_to_array(terms_of(%(known)s))) GROUP BY term
        ) words, LATERAL (
            SELECT (SELECT count(*) FROM messages m WHERE {_MESSAGE} AND {HAS_TERM})
                 + (SELECT count(*) FROM memories m WHERE {FINDABLE_MEMORY} AND {HAS_TERM}) AS found
        ) everywhere
        WHERE found > here ORDER BY word = lower(word), found, word LIMIT %(most)s
        """,
        scopes=list(audience.readable),
        archived=True,
        texts=[text[:OPENING] for text in texts],
        known=known,
        most=most,
    )
