"""Declares the tasks feature."""

from functools import partial

from core import hooks
from core.base.i18n import N_
from core.feature import Feature, Help, Job, Specialist
from core.features.tasks import data, listeners, pacing, service, steps
from core.routing.commands import Command

FEATURE = Feature(
    name="tasks",
    help=Help(N_("Longer work"), [N_("work out a weekend in Ghent in the background")]),
    commands=[
        Command(
            "tasks",
            N_("[NUMBER] [step|pause|resume|cancel|priority ...]"),
            N_("Show and steer background tasks"),
            service.tasks,
        )
    ],
    buttons={
        "task.accept": partial(service.press, verb="accept"),
        "task.cancel": partial(service.press, verb="cancel"),
        "task.first": partial(service.press, verb="high"),
        "task.pause": partial(service.press, verb="pause"),
        "task.resume": partial(service.press, verb="resume"),
        "task.show": partial(service.press, verb="show"),
        "task.step": service.open_step,
    },
    tools=[service.task],
    jobs=[Job(pacing.JOB_KIND, pacing.run, is_timed=True)],
    specialists=[Specialist("do", ["task", "schedule", "list"], with_external_tools=True)],
    background_turns={"step": steps.run},
    listeners={
        hooks.TurnEnded: listeners.note_dropped_step,
        hooks.ApprovalAnswered: listeners.note_answered_approval,
        hooks.ApprovalWithdrawn: listeners.note_unanswered_approval,
        hooks.ReplyPosted: listeners.follow_card,
        hooks.ChangedOutsideChat: listeners.refresh_cards,
    },
    tables=data.TABLES,
)
