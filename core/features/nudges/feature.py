"""Declares the nudges feature."""

from functools import partial

from core import hooks
from core.base.i18n import N_
from core.feature import Feature, Help, Job
from core.features.knowledge.hooks import BatchLearned, UpcomingWanted
from core.features.nudges import (
    data,
    focus_commands,
    idle_thoughts,
    jobs,
    learning,
    listeners,
    research,
    service,
    store,
)
from core.routing.commands import Command

FEATURE = Feature(
    name="nudges",
    help=Help(N_("Settings")),
    commands=[
        Command(
            "focus",
            N_("[on WHAT for HOW LONG|off]"),
            N_("Hold nudges back, and stay on topic"),
            focus_commands.focus_command,
            only="in private",
        ),
        Command(
            "nudges",
            "[on|off|less|more]",
            N_("Say how often I may write first"),
            service.nudges_command,
            only="in private",
        ),
        Command(
            "quiet",
            "[22:00-07:00|off]",
            N_("Set the hours in which I don't write first"),
            service.quiet,
            only="in private",
        ),
        Command(
            "brief", "[08:00|now|off]", N_("Get your day in one message"), service.brief_command, only="in private"
        ),
    ],
    buttons={
        "nudge.less": partial(service.press, response="less"),
        "nudge.look_up": service.press_look_up,
        "nudge.stop": partial(service.press, response="stop"),
        "nudge.useful": partial(service.press, response="useful"),
    },
    tools=[focus_commands.focus, service.nudges],
    jobs=[
        Job(store.JOB_KIND, jobs.run, is_timed=True),
        Job(idle_thoughts.JOB_KIND, idle_thoughts.run),
    ],
    lookups={"nudge": service.answer_typed_response},
    background_turns={"thread": research.run},
    listeners={
        hooks.TurnEnded: listeners.plan_attention,
        hooks.LocationShared: listeners.note_location,
        hooks.Chatted: listeners.note_drift,
        hooks.ClockSetBack: listeners.rewind,
        UpcomingWanted: learning.list_upcoming,
        BatchLearned: learning.save_upcoming,
    },
    tables=data.TABLES,
)
