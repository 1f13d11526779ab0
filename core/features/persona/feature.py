"""Declares the persona feature."""

from core.feature import Feature, Job
from core.features.persona import habits

FEATURE = Feature(
    name="persona",
    jobs=[Job(habits.JOB_KIND, habits.run)],
)
