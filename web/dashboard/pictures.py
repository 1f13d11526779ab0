"""Where things go in a picture, in hundredths of its width and height. Pure."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np

_ROUNDS = 300
_SHAPE = np.array([76.0, 80.0])  # Of the picture, less a margin for names.
_CLEAR = np.array([15.0, 10.0])  # The room that a concept and its name need.


@dataclass(frozen=True)
class Bar:
    column: int
    layer: int
    amount: int
    top: float
    height: float


@dataclass(frozen=True)
class Bars:
    highest: int
    bars: list[Bar]


def stacked(columns: Sequence[Sequence[int]]) -> Bars:
    highest, bars = max(1, *map(sum, columns)), []
    for column, amounts in enumerate(columns):
        for layer, amount in enumerate(amounts):
            if amount:
                bars.append(
                    Bar(column, layer, amount, 100 - 100 * sum(amounts[: layer + 1]) / highest, 100 * amount / highest)
                )
    return Bars(highest, bars)


def steps(points: Sequence[tuple[datetime, float]]) -> str:
    """An SVG path for a value from 0 to 1 that holds until it changes."""
    (start, first), (end, _) = points[0], points[-1]
    moves = (
        f"H{100 * ((at - start) / (end - start)):.2f}V{100 - 100 * value:.1f}" for at, value in points if end > start
    )
    return f"M0 {100 - 100 * first:.1f}{''.join(moves)}H100"


def spread_out(nodes: Sequence[int], edges: Sequence[tuple[int, int]]) -> dict[int, tuple[float, float]]:
    """Nodes push each other away and edges pull, from a spiral, so the same graph always looks the same."""
    if len(nodes) < 2:
        return dict.fromkeys(nodes, (50, 50))
    count, number = len(nodes), {node: place for place, node in enumerate(nodes)}
    joined = np.zeros((count, count, 1))
    for one, other in edges:
        joined[number[one], number[other]] = joined[number[other], number[one]] = 1
    turns = np.arange(count)
    places = np.sqrt(turns + 0.5)[:, None] * np.stack([np.cos(2.4 * turns), np.sin(2.4 * turns)], axis=1)
    for heat in np.linspace(0.5, 0.01, _ROUNDS):
        gaps = places[:, None] - places[None]
        lengths = np.maximum(np.linalg.norm(gaps, axis=2, keepdims=True), 0.01)
        force = (gaps * (1 / lengths**2 - 0.5 * joined * lengths)).sum(axis=1) - 0.7 * places
        places += force / np.maximum(np.linalg.norm(force, axis=1, keepdims=True) / heat, 1)
    places = (places - places.min(axis=0)) / np.maximum(np.ptp(places, axis=0), 0.01) * _SHAPE
    for _ in range(_ROUNDS):  # Then names that would overlap are eased apart.
        gaps = (places[:, None] - places[None]) / _CLEAR
        crowding = np.maximum(1 - np.abs(gaps).max(axis=2, keepdims=True), 0)
        places = np.clip(places + (np.sign(gaps) * crowding).sum(axis=1), 0, _SHAPE)
    return {
        node: (round(x, 1), round(y, 1))
        for node, (x, y) in zip(nodes, (places + (100 - _SHAPE) / 2).tolist(), strict=True)
    }
