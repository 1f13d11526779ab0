"""What /agenda asks of a vault."""

from datetime import datetime

from core.db.runtime import Runtime
from core.db.scheduled_jobs import ScheduledJob
from core.features.vault import indexing, review, store
from core.llm.models import Models


def refresh(runtime: Runtime, _: Models, job: ScheduledJob) -> None:
    with runtime.database.transaction() as tx:
        vault = store.get(tx, job.subject)
    if vault:
        indexing.scan(runtime, vault)
        with runtime.database.transaction() as tx:
            store.plan_page_update(tx, vault, runtime.clock.now())


def write_backlog(runtime: Runtime, _: Models, job: ScheduledJob) -> datetime | None:
    return review.review(runtime, job.subject, ["Backlog"])
