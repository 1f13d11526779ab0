"""The concepts that most is known about, and how they hang together."""

from dataclasses import dataclass

from core.base.audience import Audience
from core.db.database import Tx


@dataclass(frozen=True)
class Concept:
    id: int
    name: str
    text: str
    links: int


@dataclass(frozen=True)
class Relation:
    from_id: int
    to_id: int
    name: str
    """Empty where the two only share a fact or an episode."""


def concepts(tx: Tx, audience: Audience, most: int) -> list[Concept]:
    return tx.all(
        Concept,
        """
        SELECT id, title AS name, text, (SELECT count(*) FROM memory_links WHERE m.id IN (from_id, to_id)) AS links
        FROM memories m WHERE scope_id = ANY(%(scopes)s) AND kind = 'concept' AND NOT is_archived
        ORDER BY links DESC, id LIMIT %(most)s
        """,
        scopes=list(audience.readable),
        most=most,
    )


def relations(tx: Tx, among: list[Concept]) -> list[Relation]:
    return tx.all(
        Relation,
        """
        SELECT DISTINCT ON (least(from_id, to_id), greatest(from_id, to_id)) * FROM (
            SELECT from_id, to_id, relation AS name FROM memory_links
            WHERE from_id = ANY(%(ids)s) AND to_id = ANY(%(ids)s)
            UNION SELECT one.to_id, other.to_id, '' FROM memory_links one JOIN memory_links other USING (from_id)
            WHERE one.to_id = ANY(%(ids)s) AND other.to_id = ANY(%(ids)s) AND one.to_id < other.to_id
            AND from_id <> ALL(%(ids)s)
        ) found ORDER BY least(from_id, to_id), greatest(from_id, to_id), name DESC
        """,
        ids=[concept.id for concept in among],
    )
