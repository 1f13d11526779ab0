"""Declares the personal data feature."""

from core.base.i18n import N_
from core.feature import Feature, Help, Job
from core.features.personal_data import commands, erasure
from core.routing.commands import Command

FEATURE = Feature(
    name="personal_data",
    help=Help(N_("Memory")),
    commands=[Command("export", "", N_("Send all your data as Markdown and JSON"), commands.export, only="in private")],
    jobs=[Job(erasure.JOB_KIND, erasure.run, is_timed=True)],
)
