"""All that changes the router's weights and the topic threshold: daily, by little, and never for the worse."""

import logging
from collections.abc import Sequence
from dataclasses import fields, replace
from datetime import datetime, timedelta

from core.errands import Errand
from core.install import Install
from core.models.models import Models
from core.routing import decisions
from core.routing.decisions import Decision
from core.routing.scoring import Adjustments, best, score
from core.settings import Settings

log = logging.getLogger(__name__)

_DAY = timedelta(days=1)


def run(install: Install, _: Models, __: Errand) -> datetime | None:
    now = install.clock.now()
    with install.database.transaction() as tx:
        last: datetime | None = tx.value("SELECT regulated_at FROM install FOR UPDATE")
        if last and now < last + _DAY:
            return last + _DAY
        current, _trust = decisions.learned(tx)
        stored = decisions.recent(tx, reviewed=True) + decisions.recent(tx, reviewed=False)
        proposed = propose(current, stored, install.settings)
        decisions.adjust(tx, proposed, now)
    if proposed == current:
        return None
    log.info("router.regulated %s", proposed)
    return now + _DAY


def propose(current: Adjustments, stored: Sequence[Decision], settings: Settings) -> Adjustments:
    """Moves each value by one step at most, and only where the replay is then better."""
    tuning = settings.router
    for name in (field.name for field in fields(Adjustments)):
        values = (round(getattr(current, name) + step, 6) for step in (0, tuning.step, -tuning.step))
        options = [replace(current, **{name: value}) for value in values if abs(value) <= tuning.furthest]
        current = min(options or [current], key=lambda option: replay(option, stored, settings))
    return current


def replay(adjusted: Adjustments, stored: Sequence[Decision], settings: Settings) -> tuple[int, float]:
    """How many decisions would be wrong, and by how much. One with no verdict is taken to have been right."""
    shortfalls = []
    for decision in stored:
        if not (route := decision.route).direct:
            scores = score(route.signals, settings.router, adjusted)
            shortfalls.append(scores[best(scores)[0]] - scores[decision.right_mode or route.mode])
        if decision.topic_pressure is not None:
            excess = decision.topic_pressure - settings.topics.threshold - adjusted.topic
            should_begin = decision.began_topic if decision.right_to_begin is None else decision.right_to_begin
            shortfalls.append(abs(excess) * ((excess > 0) != should_begin))
    return sum(shortfall > 0 for shortfall in shortfalls), round(sum(shortfalls), 6)
