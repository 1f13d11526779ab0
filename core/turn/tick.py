"""One tick of the clock: due rows become work. It calls no model, and is safe to run twice."""

from datetime import timedelta

from core import errands
from core.delivery import inbox
from core.ids import ChatId
from core.install import Install
from core.reminders import firing


def tick(install: Install, only: ChatId | None = None) -> None:
    """With `only`, it serves that chat alone, as a terminal running by itself does."""
    settings, signals, now = install.settings, install.signals, install.clock.now()
    with install.database.transaction() as tx:
        inbox.let_exact_requests_pass(tx, now - timedelta(seconds=settings.turns.overtake_after), only)
        stalled = inbox.stalled(tx, now, only)
        due = errands.claim_due(tx, now, now + timedelta(seconds=settings.chores.lost_after), only)
    # Behind a backlog, a lane without a lease is only waiting its turn.
    free = {lane for lane in {each.lane for each in stalled} if not signals.is_backed_up(lane)}
    for each in stalled:
        if each.lane in free:
            signals.wake(each.conversation_id, each.lane)
    for errand in due:
        signals.start_errand(errand.kind, errand.subject)
    is_behind = True
    while is_behind:
        with install.database.transaction() as tx:
            is_behind = firing.BATCH in (firing.go_off(tx, install, now), firing.post_rings(tx, install, now, only))
