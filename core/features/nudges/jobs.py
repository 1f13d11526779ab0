"""The job that attends to one person: after they have written, and whenever one of their nudges may be due."""

from datetime import datetime

from core.base.ids import PersonId
from core.db.runtime import Runtime
from core.db.scheduled_jobs import ScheduledJob
from core.features.nudges import activity, curiosity, sending
from core.llm.models import Models
from core.people import access, accounts


def run(runtime: Runtime, models: Models, job: ScheduledJob) -> datetime | None:
    person_id = PersonId(job.subject)
    with runtime.database.transaction() as tx:
        if not any(access.is_member(runtime.settings, account) for account in accounts.of_person(tx, person_id)):
            return None
        wakes = [activity.catch_up(tx, runtime, person_id), curiosity.start_due(tx, runtime, person_id)]
    wakes.append(sending.send_due(runtime, models, person_id))
    return min(filter(None, wakes), default=None)
