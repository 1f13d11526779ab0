"""The engine's own periodic jobs."""

from datetime import timedelta

from core.agent import tool_stats
from core.chat import attachments, inbox, tool_results, transcript, web_chat
from core.db import heartbeats, scheduled_jobs
from core.db.runtime import Runtime
from core.db.scheduled_jobs import ScheduledJob
from core.feature import PeriodicJob
from core.hooks import Tidying
from core.llm.models import Models
from core.memory import index
from core.people import codes, credentials
from core.routing import reflexes

_KEEP_REFLEXES = timedelta(days=90)


def _run_nightly_jobs(runtime: Runtime, models: Models) -> None:
    """Run each nightly job now, for everyone. None calls a model where nothing is new."""
    for job in runtime.features.jobs.values():
        if not job.nightly_subjects:
            continue
        with runtime.database.transaction() as tx:
            subjects = tx.column(job.nightly_subjects)
        for subject in subjects:
            with runtime.leases.hold(scheduled_jobs.lease_name(job.kind, subject)) as lease:
                if lease:
                    job.run(runtime, models, ScheduledJob(job.kind, subject, runtime.clock.now(), 0))


def _archive(runtime: Runtime, _: Models) -> None:
    with runtime.database.transaction() as tx:
        transcript.archive(tx, runtime.clock.now() - timedelta(seconds=runtime.settings.chores.archive_after))


def _tidy(runtime: Runtime, models: Models) -> None:
    settings = runtime.settings
    now = runtime.clock.now()
    finished_before = now - timedelta(seconds=settings.chores.keep_finished)
    with runtime.database.transaction() as tx:
        attachments.prune(tx, now - timedelta(seconds=settings.attachments.keep_images))
        tool_results.prune(tx, now)
        inbox.prune(tx, finished_before)
        codes.prune(tx, now)
        heartbeats.prune(tx)
        credentials.prune(tx, now)
        web_chat.expire(tx, now)
        tool_stats.prune(tx, now)
        reflexes.prune(tx, now - _KEEP_REFLEXES)
    with runtime.database.transaction() as tx:
        index.plan_missing(tx, models.embedder, now)
    with runtime.database.transaction() as tx:
        runtime.features.notify(Tidying(tx, now, finished_before))


JOBS = [
    # It runs only on demand. A change plans a scope's own nightly job, at this time in its person's zone.
    PeriodicJob(
        "patterns",
        "Update stories, proposed rules, learned notes and habits",
        _run_nightly_jobs,
        is_needed=lambda _: False,
    ),
    PeriodicJob("archive", "Archive old messages, which stay searchable", _archive),
    PeriodicJob("tidy", "Drop finished events, expired codes and old images", _tidy),
]
