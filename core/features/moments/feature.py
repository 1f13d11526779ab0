"""Declares the moments feature."""

from core import hooks
from core.base.i18n import N_
from core.feature import Feature, Help, Job
from core.features.moments import data, jobs, listeners, service
from core.routing.commands import Command

FEATURE = Feature(
    name="moments",
    help=Help(N_("Memory")),
    commands=[
        Command("pin", "", N_("Keep my last answer, or on Telegram and Matrix the message you reply to"), service.pin),
        Command("moments", N_("[QUERY]"), N_("Look through what was pinned"), service.moments),
    ],
    buttons={
        "moment.open": service.open_one,
        "moment.page": service.turn_page,
        "moment.remove": service.remove,
    },
    tools=[service.moment],
    jobs=[Job(jobs.JOB_KIND, jobs.run)],
    listeners={
        hooks.MessagePinned: listeners.pin,
        hooks.PinRemoved: listeners.unpin,
        hooks.MessageDeleted: listeners.follow_deletion,
        hooks.ModelMissing: listeners.answer_without_model,
    },
    tables=data.TABLES,
)
