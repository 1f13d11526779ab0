"""Declares the agenda feature."""

from core import hooks
from core.base.i18n import N_
from core.feature import Feature, Help, Job, Specialist
from core.features.agenda import brief, data, jobs, page, service
from core.features.vault.pages import AgendaPageWanted
from core.routing.commands import Command

FEATURE = Feature(
    name="agenda",
    help=Help(N_("Reminders")),
    commands=[
        Command("agenda", "[refresh|backlog]", N_("Show today, or renew your vault's pages"), service.agenda_command)
    ],
    tools=[service.agenda],
    jobs=[
        Job(brief.JOB_KIND, brief.run, is_timed=True),
        Job(service.REFRESH, jobs.refresh),
        Job(service.BACKLOG, jobs.write_backlog),
    ],
    specialists=[Specialist("agenda", ["agenda", "schedule", "list", "calendar"], intercept=service.as_specialist)],
    listeners={hooks.ClockSetBack: brief.rewind, AgendaPageWanted: page.render},
    tables=data.TABLES,
)
