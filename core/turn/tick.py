"""One tick of the clock: due rows become work. It calls no model, and is safe to run twice."""

import logging
from collections.abc import Callable
from dataclasses import dataclass
from datetime import timedelta

from core.delivery import inbox
from core.ids import ChatId
from core.reminders import firing
from core.settings import Settings
from core.turn.install import Install

log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Chore:
    every: Callable[[Settings], float]
    run: Callable[[Install], None]


def _tidy(install: Install) -> None:
    before = install.clock.now() - timedelta(seconds=install.settings.chores.keep_finished)
    with install.database.transaction() as tx:
        log.debug("chore.tidied events=%d", inbox.prune(tx, before))


CHORES = {"tidy": Chore(lambda settings: settings.chores.tidy_every, _tidy)}


def tick(install: Install, only: ChatId | None = None) -> None:
    """With `only`, it serves that chat alone, as a terminal running by itself does."""
    settings, signals, now = install.settings, install.signals, install.clock.now()
    fired = firing.BATCH
    while fired == firing.BATCH:
        with install.database.transaction() as tx:
            fired = firing.fire_due(tx, settings, signals, now, only)
    with install.database.transaction() as tx:
        inbox.let_exact_requests_pass(tx, now - timedelta(seconds=settings.turns.overtake_after), only)
        stalled = inbox.stalled(tx, now, only)
        due = (
            []
            if only
            else tx.column(
                """
            INSERT INTO chores SELECT name, %(now)s + make_interval(secs => every)
            FROM unnest(%(names)s::text[], %(every)s::float[]) chore (name, every)
            WHERE NOT EXISTS (SELECT FROM chores c WHERE c.name = chore.name AND c.next_at > %(now)s)
            ON CONFLICT (name) DO UPDATE SET next_at = excluded.next_at WHERE chores.next_at <= %(now)s
            RETURNING name
            """,
                now=now,
                names=list(CHORES),
                every=[chore.every(settings) for chore in CHORES.values()],
            )
        )
    # Behind a backlog, a lane without a lease is only waiting its turn.
    free = {lane for lane in {each.lane for each in stalled} if not signals.is_backed_up(lane)}
    for each in stalled:
        if each.lane in free:
            signals.wake(each.conversation_id, each.lane)
    for name in due:
        signals.start_chore(name)
