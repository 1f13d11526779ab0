"""Declares the reminders feature."""

from core import hooks
from core.base.i18n import N_
from core.feature import DueRows, Feature, Help
from core.features.reminders import changing, creating, data, firing, listeners, managing, matching, tools
from core.routing.commands import Command

FEATURE = Feature(
    name="reminders",
    help=Help(
        N_("Reminders"),
        [N_("remind me in 10 minutes to stretch"), N_("remind me every Monday at 8am to put the bins out")],
    ),
    commands=[
        Command("remind", N_("WHEN to WHAT"), N_("Set a reminder"), creating.remind),
        Command("reminders", N_("[WHICH]"), N_("List, move and cancel reminders"), changing.reminders),
    ],
    buttons={
        "reminder.back": managing.press_back,
        "reminder.bar": managing.press_refuse,
        "reminder.clear": managing.press_clear,
        "reminder.done": managing.press_done,
        "reminder.drop": managing.press_drop,
        "reminder.pick": creating.pick,
        "reminder.snooze": managing.press_snooze,
        "reminder.undo": managing.press_cancel,
        "reminder.which": changing.choose,
    },
    tools=[tools.schedule],
    intents=[matching.match],
    jobs=[DueRows(firing.ANY_DUE, firing.fire_due)],
    listeners={
        hooks.AnswerExpected: listeners.expect_time,
        hooks.AnswerDue: listeners.lift_timeouts,
        hooks.MessageEdited: listeners.follow_edit,
        hooks.UndoAsked: listeners.undo,
        hooks.RequestUnread: listeners.say_how_to_ask,
        hooks.PromptSkipped: listeners.put_off_single_prompt,
        hooks.ClockSetBack: listeners.rewind,
    },
    tables=data.TABLES,
)
