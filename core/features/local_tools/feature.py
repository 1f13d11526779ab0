"""Declares the local tools feature."""

from core.feature import Feature, Job
from core.features.local_tools import data, store, unattended

FEATURE = Feature(
    name="local_tools",
    jobs=[Job(store.JOB_KIND, unattended.run, is_timed=True)],
    tables=data.TABLES,
)
