"""Declares the vault feature."""

from core.feature import ChangedOverHttp, Feature, Job, TurnEnded
from core.features.vault import data, jobs, listeners, service, store

FEATURE = Feature(
    name="vault",
    tools=[service.notes],
    jobs=[Job(store.JOB_KIND, jobs.keep_pages)],
    listeners={
        TurnEnded: listeners.renew_pages_after_turn,
        ChangedOverHttp: listeners.renew_pages,
    },
    tables=data.TABLES,
)
