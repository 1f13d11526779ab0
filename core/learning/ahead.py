"""Consolidation's part in follow-ups: the wordings and languages that the patterns do not know."""

from collections.abc import Sequence

from core.database import Tx
from core.learning.sitting import Sitting
from core.learning.staging import Consolidation, Heard
from core.memory.knowledge import Knowledge
from core.nudges import followups, store
from core.nudges.spotting import Upcoming
from core.nudges.store import Nudge
from core.persona import rapport
from core.text import one_line

_SHOWN = 10


def coming_up(tx: Tx, work: Sitting) -> list[Nudge]:
    """A room has none."""
    waiting = store.waiting(tx, work.payer.person_id)
    own = [each for each in waiting if each.scope_id == work.scope_id and each.is_dated and not each.is_forgotten]
    return sorted((each for each in own if each.kind != "birthday"), key=lambda each: str(each.day))[:_SHOWN]


def commit(work: Sitting, knowledge: Knowledge, proposed: Consolidation, batch: Sequence[Heard]) -> None:
    """What does not hold up is passed over, since a nudge is not worth failing a batch for."""
    if work.payer.scope_id != work.scope_id or not (proposed.upcoming or proposed.settled):
        return
    rapport.hold(knowledge.tx, work.payer.person_id)
    for nudge in coming_up(knowledge.tx, work):
        if nudge.memory_id in proposed.settled:
            followups.drop(knowledge.tx, nudge, work.now)
    own_words = {int(heard.id): heard for heard in batch if heard.origin == "member"}
    for ahead in proposed.upcoming:
        heard = own_words.get(ahead.source)
        if heard and ahead.on >= work.now.astimezone(work.payer.zone(work.install.settings)).date():
            found = Upcoming(ahead.kind, one_line(ahead.name, 80), one_line(heard.text, 300), ahead.on, None)
            followups.keep(knowledge, work.install.settings, work.payer, found, heard.id, heard.at)
