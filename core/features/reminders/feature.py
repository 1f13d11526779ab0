"""Declares the reminders feature."""

from core.feature import Feature
from core.features.reminders import creating, data, managing, tools
from core.routing.commands import Command

FEATURE = Feature(
    name="reminders",
    commands=[
        Command("remind", "WHEN to WHAT", "Set a reminder", creating.remind),
        Command("reminders", "[WHICH]", "List, move and cancel reminders", managing.reminders),
    ],
    buttons={
        "reminder.back": managing.press_back,
        "reminder.bar": managing.press_bar,
        "reminder.clear": managing.press_clear,
        "reminder.done": managing.press_done,
        "reminder.drop": managing.press_drop,
        "reminder.pick": creating.pick,
        "reminder.snooze": managing.press_snooze,
        "reminder.undo": managing.press_cancel,
    },
    tools=[tools.schedule],
    tables=data.TABLES,
)
