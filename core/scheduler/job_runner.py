"""Runs a scheduled job under its lease, and plans its next run or its retry."""

import logging
from datetime import timedelta

from core.base.clock import backoff
from core.db import scheduled_jobs
from core.db.runtime import Runtime
from core.db.scheduled_jobs import RunAgain
from core.llm.models import Models
from core.llm.types import ModelError
from core.scheduler import periodic

log = logging.getLogger(__name__)

_LONGEST_RETRY = timedelta(hours=1)


def run(runtime: Runtime, models: Models, kind: str, subject: int) -> None:
    with runtime.leases.hold(scheduled_jobs.lease_name(kind, subject)) as lease:
        with runtime.database.transaction() as tx:
            job = scheduled_jobs.find_due(tx, kind, subject, runtime.clock.now())
        if not (lease and job):
            return
        failed = False
        models = models.retrying(job.failures)
        try:
            declared = runtime.features.jobs.get(kind) or periodic.jobs_of(runtime.features)[kind]
            is_off = declared.nightly_subjects and runtime.settings.schedule.patterns.is_off
            again_at = None if is_off else declared.run(runtime, models, job)
        except RunAgain:
            again_at = runtime.clock.now()
        except Exception as error:
            log.warning(
                "scheduled_job.failed kind=%s subject=%d %s",
                kind,
                subject,
                error,
                exc_info=not isinstance(error, ModelError),
            )
            failed = True
            wait = backoff(runtime.settings.chores.retry, _LONGEST_RETRY.total_seconds(), job.failures + 1)
            retry_after = error.retry_after if isinstance(error, ModelError) else timedelta()
            again_at = runtime.clock.now() + max(timedelta(seconds=wait), retry_after)
        with runtime.database.transaction() as tx:
            scheduled_jobs.end(tx, job, again_at, failed=failed)
