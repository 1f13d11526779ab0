"""Runs errands. Each is a function that returns when to run it again, if ever."""

import logging
from collections.abc import Callable
from datetime import datetime, timedelta

from core.agent import approvals, trigger_phrases
from core.base.clock import backoff
from core.db import scheduled_jobs
from core.db.runtime import Runtime
from core.db.scheduled_jobs import ScheduledJob
from core.features.agenda import brief
from core.features.agenda import service as agenda_service
from core.features.knowledge import consolidation, maintenance
from core.features.knowledge import scheduling as knowledge_scheduling
from core.features.knowledge.learning_run import MemoryChanged
from core.features.local_tools import store as local_tools
from core.features.local_tools import unattended
from core.features.moments import jobs as moment_jobs
from core.features.nudges import idle_thoughts
from core.features.nudges import jobs as nudge_jobs
from core.features.nudges import store as nudges
from core.features.personal_data import erasure as personal_data_erasure
from core.features.tasks import pacing
from core.features.vault import store as vaults
from core.llm.models import Models
from core.llm.types import ModelError
from core.memory import index
from core.routing import decisions, reflection, regulator
from core.scheduler import periodic

log = logging.getLogger(__name__)

_LONGEST_RETRY = timedelta(hours=1)


def _embed(runtime: Runtime, models: Models, job: ScheduledJob) -> datetime | None:
    return runtime.clock.now() if index.embed_some(runtime.database, models.embedder, job.subject) else None


HANDLERS: dict[str, Callable[[Runtime, Models, ScheduledJob], datetime | None]] = {
    **dict.fromkeys(periodic.PERIODIC_JOBS, periodic.run),
    **dict.fromkeys(periodic.ASKED_FOR, periodic.run_asked),
    **periodic.NIGHTLY,
    vaults.JOB_KIND: periodic.keep_pages,
    agenda_service.REFRESH: periodic.refresh,
    agenda_service.BACKLOG: periodic.write_backlog,
    approvals.JOB_KIND: approvals.expire,
    trigger_phrases.JOB_KIND: trigger_phrases.run,
    pacing.JOB_KIND: pacing.run,
    nudges.JOB_KIND: nudge_jobs.run,
    idle_thoughts.JOB_KIND: idle_thoughts.run,
    brief.JOB_KIND: brief.run,
    index.JOB_KIND: _embed,
    moment_jobs.JOB_KIND: moment_jobs.run,
    knowledge_scheduling.CONSOLIDATE: consolidation.run,
    knowledge_scheduling.MAINTAIN: maintenance.run,
    personal_data_erasure.JOB_KIND: personal_data_erasure.run,
    reflection.JOB_KIND: reflection.run,
    decisions.REGULATE: regulator.run,
    local_tools.JOB_KIND: unattended.run,
}

TIMED = frozenset(
    {
        approvals.JOB_KIND,
        brief.JOB_KIND,
        personal_data_erasure.JOB_KIND,
        local_tools.JOB_KIND,
        nudges.JOB_KIND,
        pacing.JOB_KIND,
    }
)
"""The kinds that somebody expects at their time. The others are bulk work."""


def run(runtime: Runtime, models: Models, kind: str, subject: int) -> None:
    with runtime.leases.hold(scheduled_jobs.lease_name(kind, subject)) as lease:
        with runtime.database.transaction() as tx:
            job = scheduled_jobs.find_due(tx, kind, subject, runtime.clock.now())
        if not (lease and job):
            return
        failed = False
        models = models.retrying(job.failures)
        try:
            is_off = kind in periodic.NIGHTLY and runtime.settings.schedule.patterns.is_off
            again_at = None if is_off else HANDLERS[kind](runtime, models, job)
        except MemoryChanged:
            again_at = runtime.clock.now()
        except Exception as error:
            log.warning(
                "errand.failed kind=%s subject=%d %s", kind, subject, error, exc_info=not isinstance(error, ModelError)
            )
            failed = True
            wait = backoff(runtime.settings.chores.retry, _LONGEST_RETRY.total_seconds(), job.failures + 1)
            retry_after = error.retry_after if isinstance(error, ModelError) else timedelta()
            again_at = runtime.clock.now() + max(timedelta(seconds=wait), retry_after)
        with runtime.database.transaction() as tx:
            scheduled_jobs.end(tx, job, again_at, failed=failed)
