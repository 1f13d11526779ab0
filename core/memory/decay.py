"""How strongly something is still remembered. It is worked out when read, and only ever lowers a rank."""

import math
from datetime import datetime, timedelta

_HALF_LIVES = {
    "context": timedelta(days=14),
    "gist": timedelta(days=30),
    "thought": timedelta(days=30),
    "document": timedelta(days=180),
    "episode": timedelta(days=60),
    "concept": timedelta(days=180),
    "micro-preference": timedelta(days=90),
    "behaviour": timedelta(days=90),
    "communication": timedelta(days=180),
    "preference": timedelta(days=365),
    "physical": timedelta(days=365),
}
"""By a memory's category, or else its kind. What is not named here never fades."""


def strength(kind: str, category: str, touched_at: datetime, uses: int, now: datetime) -> float:
    """Return how strong a memory is, from 1 down towards 0.

    `touched_at` is when it was last stated or used, and each use slows the fading.
    """
    half_life = _HALF_LIVES.get(category if kind in ("fact", "trait") else kind)
    if half_life is None:
        return 1
    age = max(now - touched_at, timedelta())
    return math.pow(0.5, age / half_life / (1 + math.log1p(uses)))
