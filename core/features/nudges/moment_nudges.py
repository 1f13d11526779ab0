"""A moment that was pinned a while ago, and that something new in a person's life bears on."""

from collections.abc import Sequence
from datetime import datetime, time, timedelta

from core.config.settings import Settings
from core.features.moments import store as moments
from core.features.nudges import store
from core.language.time.zones import from_wall_clock
from core.llm.embedder import Embedder
from core.memory import index
from core.memory.knowledge import Knowledge, MemoryRow
from core.people.accounts import Account

_LOOKED_AT = 10
_AHEAD = timedelta(days=3)  # of the event that it bears on

_LEAST_AGE = timedelta(days=3)
_SIMILAR_ENOUGH = 0.42  # cosine


def look_for(
    knowledge: Knowledge, settings: Settings, embedder: Embedder, account: Account, news: Sequence[MemoryRow]
) -> None:
    """Plan a nudge for a moment that the news is near to. Each moment is brought up once at most."""
    tx, now = knowledge.tx, knowledge.now
    for known in news[-_LOOKED_AT:]:
        near = index.find(
            tx, knowledge.audience, embedder, known.text, similar=_SIMILAR_ENOUGH, kinds=["moment"], most=1
        )
        moment = moments.of_message(tx, near[0].message_id) if near else None
        if moment is None or known.at - moment.pinned_at < _LEAST_AGE:
            continue
        if not tx.run("SELECT FROM nudges WHERE moment_id = %(id)s", id=moment.id):
            day = tx.value("SELECT day FROM nudges WHERE memory_id = %(id)s AND state = 'waiting'", id=known.id)
            ahead = from_wall_clock(datetime.combine(day, time()), account.zone(settings)) - _AHEAD if day else now
            store.add(tx, account, "moment", known.id, max(ahead, now), says=f"moment {moment.id}", moment_id=moment.id)
            store.plan_check(tx, account.person_id, now)
