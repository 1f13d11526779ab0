"""All that changes the router's weights: daily, by little, and never for the worse."""

import logging
from collections.abc import Sequence
from dataclasses import fields, replace
from datetime import datetime, timedelta

from core.db.runtime import Runtime
from core.db.scheduled_jobs import ScheduledJob
from core.llm.models import Models
from core.routing import decisions
from core.routing.decisions import Decision
from core.routing.scoring import Adjustments, score

log = logging.getLogger(__name__)

_DAY = timedelta(days=1)

_DAILY_STEP = 0.02  # the most that a value moves in a day
_FURTHEST = 0.5  # the most that it moves in all


def run(runtime: Runtime, _: Models, __: ScheduledJob) -> datetime | None:
    now = runtime.clock.now()
    with runtime.database.transaction() as tx:
        last: datetime | None = tx.value("SELECT regulated_at FROM install FOR UPDATE")
        if last and now < last + _DAY:
            return last + _DAY
        current, _trust = decisions.adjustments_and_trust(tx)
        stored = decisions.recent(tx, reviewed=True) + decisions.recent(tx, reviewed=False)
        proposed = propose(current, stored)
        decisions.save_adjustments(tx, proposed, now)
    if proposed == current:
        return None
    log.info("router.regulated %s", proposed)
    return now + _DAY


def propose(current: Adjustments, stored: Sequence[Decision]) -> Adjustments:
    """Move each value by one step at most, and only where the replay is then better."""
    for name in (field.name for field in fields(Adjustments)):
        values = (round(getattr(current, name) + step, 6) for step in (0, _DAILY_STEP, -_DAILY_STEP))
        options = [replace(current, **{name: value}) for value in values if abs(value) <= _FURTHEST]
        current = min(options or [current], key=lambda option: replay(option, stored))
    return current


def replay(adjusted: Adjustments, stored: Sequence[Decision]) -> tuple[int, float]:
    """Return how many decisions would be wrong, and by how much. One with no verdict is taken to have been right."""
    shortfalls = []
    for decision in stored:
        route = decision.route
        if not route.direct:
            scores = score(route.signals, adjusted)
            shortfalls.append(max(scores.values()) - scores[decision.right_mode or route.mode])
    return sum(shortfall > 0 for shortfall in shortfalls), round(sum(shortfalls), 6)
