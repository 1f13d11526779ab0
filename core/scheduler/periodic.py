"""Plans and runs the periodic jobs. Each runs as a scheduled job of its name, and so never beside itself."""

from datetime import datetime, timedelta

from core.config.schedules import Schedule
from core.config.settings import Settings
from core.db import scheduled_jobs
from core.db.database import Tx
from core.db.runtime import Runtime
from core.db.scheduled_jobs import ScheduledJob
from core.feature import Features, Job, PeriodicJob
from core.language.time import periodic
from core.llm.models import Models

_ONCE = "_now"  # It ends the kind of a job that runs a periodic one once, whatever the schedule says.


def jobs_of(features: Features) -> dict[str, Job]:
    """Return the two kinds of scheduled job that each periodic one has: on time, and on demand."""
    jobs = [Job(name, _run_if_due) for name in features.periodic_jobs]
    jobs += [Job(name + _ONCE, _run_once) for name in features.periodic_jobs]
    return {job.kind: job for job in jobs}


def schedule_of(settings: Settings, name: str) -> Schedule:
    found: Schedule = getattr(settings.schedule, name)
    return found


def ran_at(tx: Tx, name: str) -> datetime | None:
    at: datetime | None = tx.value("SELECT ran_at FROM chores WHERE name = %(name)s", name=name)
    return at


def due_at(tx: Tx, settings: Settings, job: PeriodicJob, now: datetime) -> datetime | None:
    """Return its next time. That is counted from its last run, so one that was missed is due at once, and only once."""
    if not job.is_needed(tx):
        return None
    schedule = schedule_of(settings, job.name)
    last = ran_at(tx, job.name)
    if last is None and not schedule.is_off:
        return now
    return periodic.next_after(schedule, last or now, settings.timezone)


def plan_all(tx: Tx, settings: Settings, features: Features, now: datetime, *, sooner: bool = False) -> None:
    """Plan every periodic job: at each start, since the schedule may have changed, and when one becomes needed.

    A command, whose settings may not be the install's, plans with `sooner`: a job that is early checks its own time.
    """
    for job in features.periodic_jobs.values():
        if at := due_at(tx, settings, job, now):
            scheduled_jobs.plan(tx, job.name, 0, at, sooner=sooner)


def run_now(runtime: Runtime, models: Models, name: str) -> None:
    """Run it now, and note that it ran. The caller holds its lease."""
    started = runtime.clock.now()
    runtime.features.periodic_jobs[name].run(runtime, models)
    with runtime.database.transaction() as tx:
        sql = "INSERT INTO chores VALUES (%(name)s, %(at)s) ON CONFLICT (name) DO UPDATE SET ran_at = excluded.ran_at"
        tx.run(sql, name=name, at=started)


def request_run(tx: Tx, name: str, now: datetime) -> None:
    """Have a worker run it once, whatever the schedule says."""
    scheduled_jobs.plan(tx, name + _ONCE, 0, now)


def waiting(tx: Tx, features: Features) -> set[str]:
    """Return the names of those that were asked for, and have not finished."""
    kinds = [name + _ONCE for name in features.periodic_jobs]
    planned = tx.column("SELECT kind FROM errands WHERE kind = ANY(%(kinds)s)", kinds=kinds)
    return {kind.removesuffix(_ONCE) for kind in planned}


def _run_if_due(runtime: Runtime, models: Models, job: ScheduledJob) -> datetime | None:
    def next_at() -> datetime | None:
        with runtime.database.transaction() as tx:
            return due_at(tx, runtime.settings, runtime.features.periodic_jobs[job.kind], job.due_at)

    if (at := next_at()) and at <= runtime.clock.now():
        run_now(runtime, models, job.kind)
    return next_at()


def _run_once(runtime: Runtime, models: Models, job: ScheduledJob) -> datetime | None:
    name = job.kind.removesuffix(_ONCE)
    with runtime.leases.hold(scheduled_jobs.lease_name(name, 0)) as lease:
        if lease is None:
            return runtime.clock.now() + timedelta(seconds=runtime.settings.chores.retry)
        run_now(runtime, models, name)
    return None
