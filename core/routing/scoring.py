"""Signals become a score for each mode. Pure, so that stored decisions can be replayed."""

from dataclasses import dataclass
from typing import Literal

Mode = Literal["respond", "act", "clarify", "acknowledge"]

_EXACT_WEIGHT = 2  # It outweighs anything that the classifier can say.
_REMINDING_WEIGHT = 0.7
_DANGLING_WEIGHT = 1.2


@dataclass(frozen=True)
class RouteSignals:
    acting: float
    """The classifier's chance that it is about reminders or lists."""
    is_exact: bool = False
    """A grammar accounts for all of it."""
    lacks_time: bool = False
    is_social: bool = False
    question_pending: bool = False
    mentions_reminding: bool = False
    is_dangling: bool = False
    """It points at something, and nothing came before it."""


@dataclass(frozen=True)
class Adjustments:
    """What the regulator has added to the starting values."""

    act: float = 0
    clarify: float = 0
    reminding: float = 0


@dataclass(frozen=True)
class Trust:
    """The share of its doubtful decisions that each got right."""

    router: float = 0.7
    triage: float = 0.8


def score(signals: RouteSignals, adjusted: Adjustments) -> dict[Mode, float]:
    act = signals.acting + adjusted.act
    if signals.mentions_reminding:
        act += _REMINDING_WEIGHT + adjusted.reminding
    if signals.is_exact and not signals.lacks_time:
        act += _EXACT_WEIGHT
    clarify = adjusted.clarify
    if signals.lacks_time:
        clarify += _EXACT_WEIGHT
    if signals.is_dangling:
        clarify += _DANGLING_WEIGHT
    acknowledge = _EXACT_WEIGHT if signals.is_social and not signals.question_pending else 0
    return {"respond": 1 - signals.acting, "act": act, "clarify": clarify, "acknowledge": acknowledge}


def best(scores: dict[Mode, float]) -> tuple[Mode, float]:
    """Return the winning mode, and its margin."""
    first, second, *_ = sorted(scores, key=lambda mode: -scores[mode])
    return first, scores[first] - scores[second]
