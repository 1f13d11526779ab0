"""Finds long messages by their passages, and measures each by its best one."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from core.db.database import Tx
from core.memory.hits import Hit, Passage
from core.memory.matching_sql import ASKED, HAS_TERM, MATCH, SIMILARITY
from core.memory.passages import LONG_MESSAGE

_WORDS_WEIGHT = 0.6  # what all of a question's words add to a passage's cosine
_MOST_KEPT = 6  # passages of one message


@dataclass(frozen=True)
class _Measured:
    message_id: int
    count: int
    terms: int
    matched: list[str]
    similarity: float | None
    starts: list[int]
    stops: list[int]
    scores: list[float]


def find(tx: Tx, rarity: Mapping[str, float], params: Mapping[str, object]) -> list[int]:
    """Return the messages whose passages have the most of these terms, or are the nearest in meaning."""
    return tx.column(
        f"""
        WITH by_words AS (
            SELECT message_id, sum(rarity) AS score
            FROM unnest(%(wanted)s::text[], %(rarities)s::float[]) wanted (term, rarity)
            JOIN {ASKED} USING (term), LATERAL (
                SELECT id, message_id FROM message_passages m WHERE scope_id = ANY(%(scopes)s) AND {HAS_TERM}
                LIMIT %(common)s
            ) holding
            GROUP BY id, message_id
        ), by_meaning AS (
            SELECT message_id, {SIMILARITY} AS score FROM (
                SELECT passage_id FROM passage_sketches
                WHERE scope_id = ANY(%(scopes)s) AND embedder = %(embedder)s AND %(vector)s::halfvec IS NOT NULL
                ORDER BY sketch <~> (SELECT binary_quantize(%(vector)s::halfvec)), passage_id DESC
                LIMIT %(shortlist)s / 2
            ) near, LATERAL (SELECT * FROM message_passages WHERE id = passage_id LIMIT 1) m
        )
        (SELECT message_id FROM by_words GROUP BY 1 ORDER BY max(score) DESC, 1 DESC LIMIT %(most)s / 2)
        UNION (SELECT message_id FROM by_meaning GROUP BY 1 ORDER BY max(score) DESC, 1 DESC LIMIT %(most)s / 2)
        """,
        **params,
        wanted=list(rarity),
        rarities=list(rarity.values()),
    )


def measure(
    tx: Tx, hits: Sequence[Hit], seeds: Collection[int], rarity: Mapping[str, float], params: Mapping[str, object]
) -> None:
    """Give each long message the terms and the cosine of its best passage, and note which passages matched.

    One that is only a seed's neighbour is not read, and counts as having no term: a long text has some of any words.
    """
    long = {hit.id: hit for hit in hits if len(hit.text) == LONG_MESSAGE}
    for hit in long.values():
        if hit.id not in seeds:
            hit.matched = []
    total = sum(rarity.values())
    measured = tx.all(
        _Measured,
        f"""
        SELECT message_id, best.* FROM unnest(%(ids)s::bigint[]) message_id, LATERAL (
            SELECT max(count) AS count, array_agg(start) AS starts, array_agg(stop) AS stops,
                   array_agg(score) AS scores, max(similarity) AS similarity,
                   max(terms) FILTER (WHERE place = 1) AS terms, max(matched) FILTER (WHERE place = 1) AS matched
            FROM (
                SELECT *, count(*) OVER (), row_number() OVER (ORDER BY score DESC, start) AS place FROM (
                    SELECT *, coalesce(similarity, 0) + (
                        SELECT coalesce(sum((%(shares)s::float[])[array_position(%(terms)s::text[], term)]), 0)
                        FROM unnest(matched) term
                    ) AS score
                    FROM (
                        SELECT start, stop, {MATCH}, {SIMILARITY} AS similarity
                        FROM message_passages m WHERE m.message_id = message_id.message_id OFFSET 0
                    ) each OFFSET 0
                ) scored
            ) placed WHERE place <= {_MOST_KEPT}
        ) best WHERE count > 0
        """,
        **params,
        ids=[message_id for message_id in long if message_id in seeds],
        shares=[_WORDS_WEIGHT * weight / total for weight in rarity.values()],
    )
    for row in measured:
        hit = long[row.message_id]
        hit.terms = row.terms
        hit.matched = row.matched
        hit.similarity = max((each for each in (hit.similarity, row.similarity) if each is not None), default=None)
        hit.passage_count = row.count
        hit.passages = list(map(Passage, row.starts, row.stops, row.scores))
