"""Kinds of question that have proved to need no memory, and so skip recall."""

from dataclasses import dataclass
from datetime import datetime

import numpy as np
from pgvector import HalfVector

from core.base.ids import ScopeId
from core.config.tuning import ReflexTuning
from core.db.database import Tx
from core.llm.embedder import Vector, as_halfvec

_CLUSTER_RADIUS = 0.35  # cosine distance
_CLEAN_RUNS = 5


@dataclass(frozen=True)
class Reflex:
    id: int
    fires: bool
    """False while it is learning, switched off, or being checked against a real recall."""


@dataclass(frozen=True)
class _Cluster:
    id: int
    centre: str
    seen: int
    clean: int
    fired: int
    is_off: bool


def assign_cluster(
    tx: Tx, scope_id: ScopeId, embedder: str, vector: Vector, *, tuning: ReflexTuning, now: datetime
) -> Reflex:
    """Add a self-contained question to the nearest cluster, or start one."""
    params = {"scope_id": scope_id, "embedder": embedder, "vector": as_halfvec(vector), "now": now}
    cluster = tx.first(
        _Cluster,
        """
        WITH own AS MATERIALIZED (SELECT * FROM reflexes WHERE scope_id = %(scope_id)s AND embedder = %(embedder)s)
        SELECT id, centre::text, seen, clean, fired, is_off FROM own
        WHERE centre <=> %(vector)s::halfvec <= %(reach)s ORDER BY centre <=> %(vector)s::halfvec LIMIT 1
        """,
        **params,
        reach=_CLUSTER_RADIUS,
    )
    if cluster is None:
        new_id = tx.value(
            """
            INSERT INTO reflexes (scope_id, embedder, centre, seen, clean, seen_at)
            VALUES (%(scope_id)s, %(embedder)s, %(vector)s, 1, 0, %(now)s) RETURNING id
            """,
            **params,
        )
        return Reflex(new_id, fires=False)
    centre = HalfVector.from_text(cluster.centre).to_numpy().astype(np.float32)
    is_ready = cluster.clean >= _CLEAN_RUNS and not cluster.is_off
    tx.run(
        """
        UPDATE reflexes SET centre = %(centre)s, seen = seen + 1, fired = fired + %(is_ready)s::int, seen_at = %(now)s
        WHERE id = %(id)s
        """,
        centre=as_halfvec(centre + (vector - centre) / np.float32(cluster.seen + 1)),
        is_ready=is_ready,
        now=now,
        id=cluster.id,
    )
    return Reflex(cluster.id, fires=is_ready and (cluster.fired + 1) % tuning.check_every != 0)


def observe(tx: Tx, reflex: Reflex, *, is_clean: bool) -> None:
    """Count a clean run. A question that needed recall or a tool makes the cluster earn its reflex again."""
    tx.run(
        "UPDATE reflexes SET clean = CASE WHEN %(is_clean)s THEN clean + 1 ELSE 0 END WHERE id = %(id)s",
        is_clean=is_clean,
        id=reflex.id,
    )


def reset_near(tx: Tx, scope_id: ScopeId, embedder: str, vector: Vector) -> None:
    """Reset the clusters near a statement, as their questions may now need it."""
    tx.run(
        """
        UPDATE reflexes SET clean = 0 WHERE scope_id = %(scope_id)s AND clean > 0
        AND CASE WHEN embedder = %(embedder)s THEN centre <=> %(vector)s::halfvec <= 2 * %(reach)s END
        """,
        scope_id=scope_id,
        embedder=embedder,
        vector=as_halfvec(vector),
        reach=_CLUSTER_RADIUS,
    )


def switch_off(tx: Tx, reflex_id: int) -> None:
    tx.run("UPDATE reflexes SET is_off = true WHERE id = %(id)s", id=reflex_id)


def prune(tx: Tx, before: datetime) -> None:
    tx.run("DELETE FROM reflexes WHERE seen_at < %(before)s AND NOT is_off", before=before)
