"""The engine's own buttons, tools, jobs and tables, declared as a feature's are."""

from datetime import datetime
from functools import partial

from core.agent import approvals, trigger_phrases
from core.db import engine_tables
from core.db.runtime import Runtime
from core.db.scheduled_jobs import ScheduledJob
from core.feature import Feature, Job
from core.hooks import MessageOverheard
from core.llm.models import Models
from core.memory import index, summaries
from core.routing import decisions, reflection, regulator
from core.scheduler import upkeep
from core.turn import summarizing
from core.turn.read_more import read_more


def _embed(runtime: Runtime, models: Models, job: ScheduledJob) -> datetime | None:
    return runtime.clock.now() if index.embed_some(runtime.database, models.embedder, job.subject) else None


ENGINE = Feature(
    name="engine",
    buttons={
        "approval.local": approvals.press_local,
        "approval.no": partial(approvals.press, approves=False),
        "approval.yes": partial(approvals.press, approves=True),
    },
    tools=[read_more],
    jobs=[
        Job(approvals.JOB_KIND, approvals.expire, is_timed=True),
        Job(trigger_phrases.JOB_KIND, trigger_phrases.run),
        Job(index.JOB_KIND, _embed),
        Job(summaries.JOB_KIND, summarizing.run),
        Job(reflection.JOB_KIND, reflection.run),
        Job(decisions.REGULATE, regulator.run),
        *upkeep.JOBS,
    ],
    listeners={MessageOverheard: summarizing.plan_for_room},
    tables=engine_tables.TABLES,
)
