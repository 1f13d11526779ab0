"""Declares the persona feature."""

from core import hooks
from core.feature import Feature, Job, PromptSection
from core.features.persona import data, habits, listeners, prompt

FEATURE = Feature(
    name="persona",
    jobs=[Job(habits.JOB_KIND, habits.run, nightly_subjects="SELECT id FROM accounts")],
    prompt_sections=[PromptSection("", lines, is_memory=False) for lines in (prompt.tone, prompt.whereabouts)],
    listeners={hooks.LocationShared: listeners.note_location, hooks.Tidying: listeners.tidy},
    tables=data.TABLES,
)
