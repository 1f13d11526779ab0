"""The job that reads and renews a vault's pages."""

from datetime import datetime

from core.db.runtime import Runtime
from core.db.scheduled_jobs import ScheduledJob
from core.features.vault import dropped_files, indexing, review
from core.llm.models import Models


def update_pages(runtime: Runtime, _: Models, job: ScheduledJob) -> datetime | None:
    indexing.reread_incomplete(runtime, job.subject)
    waits = [dropped_files.take(runtime, job.subject), review.review(runtime, job.subject)]
    return min(filter(None, waits), default=None)
