"""Finds the memories that are linked to those already found."""

from collections.abc import Sequence

from core.base.audience import Audience
from core.db.database import Tx
from core.memory.candidates import MOST_CANDIDATES
from core.memory.hits import Hit
from core.memory.matching_sql import FINDABLE_MEMORY, MEMORY_COLUMNS

SPREAD_SHARE = 0.7  # the activation that is left after each link
_SPREAD_STEPS = 2
_SPREAD_LINKS = 12  # followed from any one memory


def spread_activation(tx: Tx, audience: Audience, seeds: Sequence[Hit], *, archived: bool) -> list[Hit]:
    """Spread activation along links in either direction. Each memory is scored by its strongest path from a seed."""
    if not seeds:
        return []
    return tx.all(
        Hit,
        f"""
        WITH RECURSIVE active (id, activation, steps) AS (
            SELECT *, 0 FROM unnest(%(ids)s::bigint[], %(scores)s::float[])
            UNION
            SELECT next.id, activation * %(fade)s::float, steps + 1 FROM active, LATERAL (
                SELECT m.id FROM (
                    SELECT to_id AS id FROM memory_links WHERE from_id = active.id
                    UNION SELECT from_id FROM memory_links WHERE to_id = active.id
                ) linked JOIN memories m USING (id)
                WHERE {FINDABLE_MEMORY} ORDER BY m.salience DESC, m.id DESC LIMIT %(fan)s
            ) next
            WHERE steps < %(steps)s
        )
        SELECT {MEMORY_COLUMNS}, score
        FROM (SELECT id, max(activation) AS score FROM active WHERE steps > 0 GROUP BY id) reached
        JOIN memories m USING (id) ORDER BY score DESC, id LIMIT %(most)s
        """,
        scopes=list(audience.readable),
        archived=archived,
        ids=[seed.id for seed in seeds],
        scores=[seed.score for seed in seeds],
        fade=SPREAD_SHARE,
        steps=_SPREAD_STEPS,
        fan=_SPREAD_LINKS,
        most=MOST_CANDIDATES,
    )
