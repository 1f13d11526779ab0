"""Every periodic chore. The settings' schedule times them; each runs as a job, and so never beside itself."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta

from core.agent import tool_stats
from core.chat import attachments, inbox, transcript, web_chat
from core.config.schedules import Cadence
from core.config.settings import Settings
from core.db import heartbeats, scheduled_jobs
from core.db.database import Tx
from core.db.runtime import Runtime
from core.db.scheduled_jobs import ScheduledJob
from core.features.health import totals
from core.features.knowledge import nightly
from core.features.knowledge import scheduling as knowledge_scheduling
from core.features.local_tools import store as local_tools
from core.features.memory_api import deposits
from core.features.persona import habits
from core.features.vault import captures, indexing, review, store
from core.features.vault.store import Vault
from core.language.time import periodic
from core.llm.models import Models
from core.memory import index
from core.people import codes, credentials
from core.routing import reflexes

PATTERNS = "patterns"
NIGHTLY = {knowledge_scheduling.NIGHTLY: nightly.run, habits.JOB_KIND: habits.run}
"""Planned for each scope by a change, at the time of `patterns` in its person's zone."""

_KEEP_REFLEXES = timedelta(days=90)


@dataclass(frozen=True)
class PeriodicJob:
    summary: str
    run: Callable[[Runtime, Models], object]
    needs_vault: bool = False


def _stir(runtime: Runtime, vault: Vault) -> None:
    with runtime.database.transaction() as tx:
        store.stir(tx, vault, runtime.clock.now())


def _review(runtime: Runtime, vault: Vault) -> None:
    with runtime.leases.hold(scheduled_jobs.lease_name(store.JOB_KIND, vault.id)) as lease:
        is_done = lease and not review.review(runtime, vault.id)
    if not is_done or runtime.settings.vault_migration:
        _stir(runtime, vault)


def _for_vaults(summary: str, *works: Callable[[Runtime, Vault], object] | str) -> PeriodicJob:
    """A name among the works is a page to write."""

    def run(runtime: Runtime, _: Models) -> None:
        with runtime.database.transaction() as tx:
            vaults = store.everything(tx)
        for vault in vaults:
            for work in works:
                review.review(runtime, vault.id, [work]) if isinstance(work, str) else work(runtime, vault)

    return PeriodicJob(summary, run, needs_vault=True)


def _patterns(runtime: Runtime, models: Models) -> None:
    """On demand, for everyone. Neither kind calls a model where nothing is new."""
    subjects = {
        knowledge_scheduling.NIGHTLY: "SELECT id FROM scopes WHERE kind IN ('account', 'room')",
        habits.JOB_KIND: "SELECT id FROM accounts",
    }
    for kind, run in NIGHTLY.items():
        with runtime.database.transaction() as tx:
            ids = tx.column(subjects[kind])
        for subject in ids:
            with runtime.leases.hold(scheduled_jobs.lease_name(kind, subject)) as lease:
                if lease:
                    run(runtime, models, ScheduledJob(kind, subject, runtime.clock.now(), 0))


def _archive(runtime: Runtime, _: Models) -> None:
    with runtime.database.transaction() as tx:
        transcript.archive(tx, runtime.clock.now() - timedelta(seconds=runtime.settings.chores.archive_after))


def _tidy(runtime: Runtime, models: Models) -> None:
    settings, now = runtime.settings, runtime.clock.now()
    long_ago = now - timedelta(seconds=settings.chores.keep_finished)
    with runtime.database.transaction() as tx:
        attachments.prune(tx, now - timedelta(seconds=settings.attachments.keep_images))
        inbox.prune(tx, long_ago)
        codes.prune(tx, now)
        heartbeats.prune(tx)
        credentials.prune(tx, now)
        deposits.prune(tx, long_ago)
        web_chat.expire(tx, now)
        tx.run("DELETE FROM context_events WHERE at < %(at)s", at=long_ago)
        captures.prune(tx, long_ago)
        local_tools.prune(tx, now)
        tool_stats.prune(tx, now)
        reflexes.prune(tx, now - _KEEP_REFLEXES)
    with runtime.database.transaction() as tx:
        index.plan_missing(tx, models.embedder, now)
    with runtime.database.transaction() as tx:
        totals.add_up(tx)


PERIODIC_JOBS = {
    "review": _for_vaults("Read and renew each vault's pages", _review),
    "day_start": _for_vaults("The same, to begin the day", _review),
    "day_end": _for_vaults("The same, to end it", _review),
    "dates": _for_vaults("Look for changed notes, and write Shadow.md", indexing.scan, "Shadow"),
    "tags": _for_vaults("Look for changed notes, and write Tags.md", indexing.scan, "Tags"),
    "backlog": _for_vaults("Write Backlog.md", "Backlog"),
    "summaries": _for_vaults("Write the week's conversation summaries to Conversations.md", "Conversations"),
    "scan": _for_vaults("Index whatever the watcher missed", indexing.scan),
    "rebuild": _for_vaults("Throw each index away, and read every file again", indexing.rebuild),
    PATTERNS: PeriodicJob("Update stories, proposed rules, learned notes and habits", _patterns),
    "archive": PeriodicJob("Archive old messages, which stay searchable", _archive),
    "tidy": PeriodicJob("Drop finished events, expired codes and old images", _tidy),
}


def cadence(settings: Settings, name: str) -> Cadence:
    found: Cadence = getattr(settings.schedule, name)
    return found


def ran_at(tx: Tx, name: str) -> datetime | None:
    at: datetime | None = tx.value("SELECT ran_at FROM chores WHERE name = %(name)s", name=name)
    return at


def due_at(tx: Tx, settings: Settings, name: str, now: datetime) -> datetime | None:
    """Counted from its last run, so that one that was missed is due at once, and only once."""
    if name == PATTERNS or (PERIODIC_JOBS[name].needs_vault and not store.everything(tx)):
        return None
    timing, last = cadence(settings, name), ran_at(tx, name)
    if last is None and not timing.is_off:
        return now
    return periodic.next_after(timing, last or now, settings.timezone)


def plan_all(tx: Tx, settings: Settings, now: datetime, *, sooner: bool = False) -> None:
    """At each start, since the schedule may have changed, and when the first vault is added.

    A command, whose settings may not be the install's, plans with `sooner`: a chore that is early checks its own time.
    """
    for name in PERIODIC_JOBS:
        if at := due_at(tx, settings, name, now):
            scheduled_jobs.plan(tx, name, 0, at, sooner=sooner)


def perform(runtime: Runtime, models: Models, name: str) -> None:
    """The caller holds its lease."""
    began = runtime.clock.now()
    PERIODIC_JOBS[name].run(runtime, models)
    with runtime.database.transaction() as tx:
        sql = "INSERT INTO chores VALUES (%(name)s, %(at)s) ON CONFLICT (name) DO UPDATE SET ran_at = excluded.ran_at"
        tx.run(sql, name=name, at=began)


def run(runtime: Runtime, models: Models, job: ScheduledJob) -> datetime | None:
    name = job.kind

    def next_at() -> datetime | None:
        with runtime.database.transaction() as tx:
            return due_at(tx, runtime.settings, name, job.due_at)

    if (at := next_at()) and at <= runtime.clock.now():
        perform(runtime, models, name)
    return next_at()


ASKED_FOR = {f"{name}_now": name for name in PERIODIC_JOBS}
"""The kinds of job that run a chore once, whatever the schedule says."""


def ask_for(tx: Tx, name: str, now: datetime) -> None:
    scheduled_jobs.plan(tx, f"{name}_now", 0, now)


def waiting(tx: Tx) -> set[str]:
    """The chores that were asked for, and have not finished."""
    kinds = tx.column("SELECT kind FROM errands WHERE kind = ANY(%(kinds)s)", kinds=list(ASKED_FOR))
    return {ASKED_FOR[kind] for kind in kinds}


def run_asked(runtime: Runtime, models: Models, job: ScheduledJob) -> datetime | None:
    name = ASKED_FOR[job.kind]
    with runtime.leases.hold(scheduled_jobs.lease_name(name, 0)) as lease:
        if lease is None:
            return runtime.clock.now() + timedelta(seconds=runtime.settings.chores.retry)
        perform(runtime, models, name)
    return None
