"""Consolidation's part in follow-ups: the wordings and languages that the patterns do not know."""

from collections.abc import Sequence
from datetime import time

from core.base.text import one_line
from core.db.database import Tx
from core.features.knowledge.hooks import BatchLearned, UpcomingWanted
from core.features.knowledge.learning_run import LearningRun
from core.features.knowledge.proposals import Ahead
from core.features.nudges import detection, followups, mentions, store
from core.features.nudges.detection import Upcoming
from core.features.nudges.store import Nudge
from core.features.persona import rapport

_SHOWN = 10


def list_upcoming(hook: UpcomingWanted) -> list[str]:
    return [f"id {each.memory_id}, {each.day}: {each.subject}" for each in _coming_up(hook.tx, hook.work)]


def _coming_up(tx: Tx, work: LearningRun) -> list[Nudge]:
    """Return the person's dated nudges that are waiting. A room has none."""
    waiting = store.waiting(tx, work.payer.person_id)
    own = [each for each in waiting if each.scope_id == work.scope_id and each.is_dated and not each.is_forgotten]
    return sorted((each for each in own if each.kind != "birthday"), key=lambda each: str(each.day))[:_SHOWN]


def save_upcoming(hook: BatchLearned) -> None:
    """Store the model's upcoming events, and drop the settled ones.

    What does not hold up is passed over, since a nudge is not worth failing a batch for.
    """
    work, knowledge, proposed = hook.work, hook.knowledge, hook.proposed
    if work.payer.scope_id != work.scope_id or not (proposed.upcoming or proposed.settled):
        return
    rapport.lock(knowledge.tx, work.payer.person_id)
    for nudge in _coming_up(knowledge.tx, work):
        if nudge.memory_id in proposed.settled:
            followups.drop(knowledge.tx, nudge, work.now)
    own_words = {int(message.id): message for message in hook.batch if message.origin == "member"}
    spotted = {message.id: store.told_in(knowledge.tx, work.payer.id, message.id) for message in own_words.values()}
    today = work.now.astimezone(work.payer.zone(work.runtime.settings)).date()
    for ahead in proposed.upcoming:
        message = own_words.get(ahead.source)
        if message and ahead.on >= today and _is_news(ahead, spotted[message.id]):
            is_alone = not spotted[message.id] and sum(each.source == ahead.source for each in proposed.upcoming) == 1
            clock = detection.clock_in(message.text) if is_alone and ahead.kind == "event" else None
            if clock is None and ahead.kind == "event" and ahead.hour is not None:
                clock = time(ahead.hour, ahead.minute)
            found = Upcoming(ahead.kind, one_line(ahead.name, 80), one_line(message.text, 300), ahead.on, clock)
            followups.save(knowledge, work.runtime.settings, work.payer, found, told_in=message.id, told_at=message.at)


def _is_news(ahead: Ahead, spotted: Sequence[Nudge]) -> bool:
    """Return whether the patterns missed it. They read dates better than a model does."""
    return not any(each.day == ahead.on or mentions.is_alike(each.subject, ahead.name) for each in spotted)
