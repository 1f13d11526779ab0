"""Declares the vault feature."""

from core import hooks
from core.feature import Feature, Job, Specialist
from core.features.vault import code_tool, data, jobs, listeners, periodic, service, store

FEATURE = Feature(
    name="vault",
    tools=[service.notes],
    jobs=[Job(store.JOB_KIND, jobs.update_pages), *periodic.JOBS],
    lookups={"vault": service.answer},
    specialists=[
        Specialist("notes", ["notes", "recall", "moment", "memorize"]),
        Specialist("code", ["code"], own_tools=[code_tool.code], intercept=code_tool.refusal),
    ],
    listeners={
        hooks.LineCaptured: listeners.take_capture,
        hooks.AnswerWritten: listeners.cite_notes,
        hooks.TurnEnded: listeners.follow_turn,
        hooks.ChangedOutsideChat: listeners.follow_change,
        hooks.Tidying: listeners.tidy,
    },
    tables=data.TABLES,
)
