"""Declares the tasks feature."""

from functools import partial

from core.feature import ChangedOverHttp, Feature, Job, ReplyPosted, TurnEnded
from core.features.tasks import data, listeners, pacing, service
from core.routing.commands import Command

FEATURE = Feature(
    name="tasks",
    commands=[
        Command(
            "tasks",
            "[NUMBER] [step|pause|resume|cancel|priority ...]",
            "Show and steer background tasks",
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
    listeners={
        TurnEnded: listeners.note_dropped_step,
        ReplyPosted: listeners.follow_card,
        ChangedOverHttp: listeners.refresh_cards,
    },
    tables=data.TABLES,
)
