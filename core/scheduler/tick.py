"""One tick of the clock: due rows become work. It calls no model, and is safe to run twice."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from core.base.ids import ChatId
from core.chat import lanes
from core.db import heartbeats, scheduled_jobs
from core.db.runtime import Runtime
from core.scheduler import clock_correction

_OVERTAKE_AFTER = timedelta(seconds=10)  # An exact request waits this long behind a slow turn.


@dataclass(frozen=True)
class _Waiting:
    events: bool
    jobs: bool
    due_rows: list[bool]
    is_paused: bool
    clock_seen_at: datetime | None


def tick(runtime: Runtime, only: ChatId | None = None) -> None:
    """Start whatever is due. With `only`, serve that chat alone, as a terminal running by itself does."""
    now = runtime.clock.now()
    due_rows = runtime.features.due_rows
    with runtime.database.statement() as tx:  # Nearly every tick ends with this.
        waiting = tx.one(
            _Waiting,
            f"""
            SELECT (SELECT min(conversation_id) FROM inbox WHERE NOT finished) IS NOT NULL AS events,
                   coalesce((SELECT min(due_at) FROM errands) <= %(now)s, false) AS jobs,
                   ARRAY[{", ".join(rows.condition for rows in due_rows)}]::boolean[] AS due_rows,
                   paused_as_of IS NOT NULL AS is_paused, clock_seen_at
            FROM install
            """,
            now=now,
        )
    if waiting.events:
        _wake_lanes(runtime, now, only)
    if waiting.is_paused:
        return
    if clock_correction.has_moved(waiting.clock_seen_at, now):
        with runtime.database.transaction() as tx:
            clock_correction.record_time(tx, runtime, now)
    if waiting.jobs and not (only and _is_install_running(runtime)):
        with runtime.database.statement() as tx:
            due = scheduled_jobs.claim_due(tx, now, now + timedelta(seconds=runtime.settings.chores.lost_after), only)
        for job in due:
            declared = runtime.features.jobs.get(job.kind)
            runtime.signals.start_job(job.kind, job.subject, is_timed=bool(declared and declared.is_timed))
    for rows, is_due in zip(due_rows, waiting.due_rows, strict=True):
        if is_due:
            rows.run(runtime, now, only)


def _is_install_running(runtime: Runtime) -> bool:
    """Return whether a clock and a worker are running.

    If so, a terminal leaves jobs to them: they rewrite indexes and pages that other chats use too.
    """
    with runtime.database.statement() as tx:
        return {heartbeats.CLOCK, heartbeats.WORKER} <= set(heartbeats.read_report(tx).sound)


def _wake_lanes(runtime: Runtime, now: datetime, only: ChatId | None) -> None:
    with runtime.database.transaction() as tx:
        lanes.let_exact_requests_pass(tx, now - _OVERTAKE_AFTER, only)
        stalled = lanes.stalled(tx, now, only)
    # Behind a backlog, a lane without a lease is only waiting its turn.
    free = {lane for lane in {each.lane for each in stalled} if not runtime.signals.is_backed_up(lane)}
    for each in stalled:
        if each.lane in free:
            runtime.signals.wake(each.conversation_id, each.lane)
