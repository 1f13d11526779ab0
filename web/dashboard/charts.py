"""Where things go in a chart, in hundredths of its width and height. Pure."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

import numpy as np
from numpy.typing import NDArray

_ROUNDS = 300
_AREA = np.array([76.0, 80.0])  # The chart, less a margin for names.
_LABEL = np.array([15.0, 10.0])  # The room that a concept and its name need.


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


def stacked_bars(columns: Sequence[Sequence[int]]) -> Bars:
    """Return a bar for each amount but zero, on top of those before it in its column."""
    highest = max(1, *(sum(amounts) for amounts in columns))
    bars = []
    for column, amounts in enumerate(columns):
        total = 0
        for layer, amount in enumerate(amounts):
            total += amount
            if amount:
                bars.append(Bar(column, layer, amount, top=100 - 100 * total / highest, height=100 * amount / highest))
    return Bars(highest, bars)


def step_path(points: Sequence[tuple[datetime, float]]) -> str:
    """Return an SVG path for a value from 0 to 1 that holds until it changes."""
    start, first_value = points[0]
    end, _ = points[-1]
    path = f"M0 {100 - 100 * first_value:.1f}"
    if end > start:
        for at, value in points:
            path += f"H{100 * ((at - start) / (end - start)):.2f}V{100 - 100 * value:.1f}"
    return f"{path}H100"


def graph_layout(nodes: Sequence[int], edges: Sequence[tuple[int, int]]) -> dict[int, tuple[float, float]]:
    """Return a place for each node. Nothing is random, so the same graph always looks the same."""
    if len(nodes) < 2:
        return dict.fromkeys(nodes, (50, 50))
    index = {node: position for position, node in enumerate(nodes)}
    adjacency = np.zeros((len(nodes), len(nodes), 1))
    for one, other in edges:
        adjacency[index[one], index[other]] = adjacency[index[other], index[one]] = 1
    places = _force_directed(adjacency)
    places = (places - places.min(axis=0)) / np.maximum(np.ptp(places, axis=0), 0.01) * _AREA
    places = _without_overlaps(places) + (100 - _AREA) / 2
    return {node: (round(x, 1), round(y, 1)) for node, (x, y) in zip(nodes, places.tolist(), strict=True)}


def _force_directed(adjacency: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return where nodes come to rest, from a spiral, when they push each other away and edges pull."""
    turns = np.arange(len(adjacency))
    places: NDArray[np.float64] = np.stack([np.cos(2.4 * turns), np.sin(2.4 * turns)], axis=1)
    places *= np.sqrt(turns + 0.5)[:, None]
    for longest_step in np.linspace(0.5, 0.01, _ROUNDS):
        gaps = places[:, None] - places[None]
        lengths = np.maximum(np.linalg.norm(gaps, axis=2, keepdims=True), 0.01)
        force = (gaps * (1 / lengths**2 - 0.5 * adjacency * lengths)).sum(axis=1) - 0.7 * places
        places += force / np.maximum(np.linalg.norm(force, axis=1, keepdims=True) / longest_step, 1)
    return places


def _without_overlaps(places: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return the places, eased apart wherever two labels would overlap."""
    for _ in range(_ROUNDS):
        gaps = (places[:, None] - places[None]) / _LABEL
        crowding = np.maximum(1 - np.abs(gaps).max(axis=2, keepdims=True), 0)
        places = np.clip(places + (np.sign(gaps) * crowding).sum(axis=1), 0, _AREA)
    return places
