"""Declares the persona feature."""

from core.feature import Feature, Job
from core.features.persona import data, habits

FEATURE = Feature(
    name="persona",
    jobs=[Job(habits.JOB_KIND, habits.run)],
    tables=data.TABLES,
)
