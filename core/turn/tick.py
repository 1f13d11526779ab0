"""One tick of the clock: due rows become work. It calls no model, and is safe to run twice."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from core import errands, pulses
from core.delivery import lanes
from core.ids import ChatId
from core.install import Install
from core.reminders import firing, ringing
from core.turn import background, rewinding

_OVERTAKE_AFTER = timedelta(seconds=10)  # An exact request waits this long behind a slow turn.


@dataclass(frozen=True)
class _Waiting:
    events: bool
    errands: bool
    reminders: bool
    is_paused: bool
    clock_seen_at: datetime | None


def tick(install: Install, only: ChatId | None = None) -> None:
    """With `only`, it serves that chat alone, as a terminal running by itself does."""
    now = install.clock.now()
    with install.database.statement() as tx:  # Nearly every tick ends with this.
        waiting = tx.one(
            _Waiting,
            """
            SELECT (SELECT min(conversation_id) FROM inbox WHERE NOT finished) IS NOT NULL AS events,
                   coalesce((SELECT min(due_at) FROM errands) <= %(now)s, false) AS errands,
                   coalesce((SELECT min(next_at) FROM reminders) <= %(now)s, false) OR EXISTS (SELECT FROM rings)
                   AS reminders,
                   paused_as_of IS NOT NULL AS is_paused, clock_seen_at
            FROM install
            """,
            now=now,
        )
    if waiting.events:
        _wake_lanes(install, now, only)
    if waiting.is_paused:
        return
    if rewinding.has_moved(waiting.clock_seen_at, now):
        with install.database.transaction() as tx:
            rewinding.follow_clock(tx, install.settings, now)
    if waiting.errands and not (only and _is_install_running(install)):
        with install.database.statement() as tx:
            due = errands.claim_due(tx, now, now + timedelta(seconds=install.settings.chores.lost_after), only)
        for errand in due:
            install.signals.start_errand(errand.kind, errand.subject, is_timed=errand.kind in background.TIMED)
    is_behind = waiting.reminders
    while is_behind:
        with install.database.transaction() as tx:
            is_behind = ringing.BATCH in (
                firing.go_off(tx, install, now, only),
                ringing.post_rings(tx, install, now, only),
            )


def _is_install_running(install: Install) -> bool:
    """If it is, a terminal leaves errands to it: they rewrite indexes and pages that other chats use too."""
    with install.database.statement() as tx:
        return {pulses.CLOCK, pulses.WORKER} <= set(pulses.heard(tx).sound)


def _wake_lanes(install: Install, now: datetime, only: ChatId | None) -> None:
    with install.database.transaction() as tx:
        lanes.let_exact_requests_pass(tx, now - _OVERTAKE_AFTER, only)
        stalled = lanes.stalled(tx, now, only)
    # Behind a backlog, a lane without a lease is only waiting its turn.
    free = {lane for lane in {each.lane for each in stalled} if not install.signals.is_backed_up(lane)}
    for each in stalled:
        if each.lane in free:
            install.signals.wake(each.conversation_id, each.lane)
