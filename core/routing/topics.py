"""Notices a change of topic, from drift and surprise that accumulate. Pure."""

import math
from dataclasses import dataclass, replace
from datetime import timedelta
from typing import Self

import numpy as np

from core.llm.embedder import Vector

_LEAST_SPREAD = 0.05  # Or a very steady conversation would make any ripple a boundary.
_FAST_SPAN = 4  # messages in each moving average
_SLOW_SPAN = 18
_LEAK = 0.6
_DRIFT_WEIGHT = 0.6
_SURPRISE_WEIGHT = 0.4
TOPIC_THRESHOLD = 2.5
NEAR_THRESHOLD = 0.25  # This close to the threshold, a decision is doubtful.
_SETTLED_AFTER = 5  # messages
_YOUNG_SIMILARITY = 0.55
TOPIC_EXPIRY = timedelta(hours=4)


@dataclass(frozen=True)
class _MovingStats:
    """A measure's moving mean and variance, so that each conversation is judged by its own habits."""

    mean: float = 0
    variance: float = 0

    def z_score(self, value: float) -> float:
        return (value - self.mean) / max(math.sqrt(self.variance), _LEAST_SPREAD)

    def after(self, value: float, share: float) -> "_MovingStats":
        gap = value - self.mean
        return _MovingStats(self.mean + share * gap, (1 - share) * (self.variance + share * gap * gap))


@dataclass(frozen=True)
class TopicState:
    fast: Vector
    slow: Vector
    messages: int = 1
    pressure: float = 0
    drift: _MovingStats = _MovingStats()
    surprise: _MovingStats = _MovingStats()

    def pack(self) -> bytes:
        numbers = [
            self.messages,
            self.pressure,
            self.drift.mean,
            self.drift.variance,
            self.surprise.mean,
            self.surprise.variance,
        ]
        return np.concatenate([numbers, self.fast, self.slow]).astype("<f4").tobytes()

    @classmethod
    def unpack(cls, packed: bytes) -> Self:
        values = np.frombuffer(packed, "<f4")
        messages, pressure, drift_mean, drift_variance, surprise_mean, surprise_variance = values[:6].tolist()
        fast, slow = np.split(values[6:], 2)
        return cls(
            fast,
            slow,
            int(messages),
            pressure,
            _MovingStats(drift_mean, drift_variance),
            _MovingStats(surprise_mean, surprise_variance),
        )


@dataclass(frozen=True)
class TopicStep:
    state: TopicState | None
    begins_topic: bool
    pressure: float | None = None
    """None while the conversation is too short to have habits."""


def _cosine(one: Vector, other: Vector) -> float:
    return float(one @ other / (np.linalg.norm(one) * np.linalg.norm(other) or 1))


def observe(state: TopicState | None, vector: Vector, threshold: float) -> TopicStep:
    """Add a message's vector to the state, and decide whether it begins a topic."""
    if state is None or len(state.fast) != len(vector):
        return TopicStep(TopicState(vector, vector), begins_topic=False)
    fast_share = 2 / (_FAST_SPAN + 1)
    slow_share = 2 / (_SLOW_SPAN + 1)
    fast = state.fast + (vector - state.fast) * fast_share
    slow = state.slow + (vector - state.slow) * slow_share
    similarity = _cosine(vector, state.fast)
    drift = 1 - _cosine(fast, slow)
    surprise = 1 - similarity
    is_young = state.messages < _SETTLED_AFTER
    pressure = max(
        _LEAK * state.pressure
        + _DRIFT_WEIGHT * state.drift.z_score(drift)
        + _SURPRISE_WEIGHT * state.surprise.z_score(surprise),
        0,
    )
    begins = similarity < _YOUNG_SIMILARITY if is_young else pressure > threshold
    share = max(1 / state.messages, slow_share)
    seen = replace(
        state,
        messages=state.messages + 1,
        drift=state.drift.after(drift, share),
        surprise=state.surprise.after(surprise, share),
    )
    if begins:
        state = replace(seen, fast=vector, slow=vector, pressure=0)
    else:
        state = replace(seen, fast=fast, slow=slow, pressure=0 if is_young else pressure)
    return TopicStep(state, begins_topic=begins, pressure=None if is_young else pressure)
