"""How strongly something is still remembered. It is worked out when read, and only ever lowers a rank."""

import math
from collections.abc import Mapping
from datetime import datetime


def strength(
    kind: str, category: str, touched_at: datetime, uses: int, now: datetime, half_lives: Mapping[str, float]
) -> float:
    """From 1 down towards 0. `touched_at` is when it was last stated or used, and each use slows the fading."""
    days = half_lives.get(category if kind in ("fact", "trait") else kind)
    if days is None:
        return 1
    age = max((now - touched_at).total_seconds(), 0) / 86400
    return math.pow(0.5, age / (days * (1 + math.log1p(uses))))
