"""Declares the conversation feature."""

from core import hooks
from core.feature import Feature
from core.features.conversation import commands, introspect, rooms, why
from core.routing.commands import Command

FEATURE = Feature(
    name="conversation",
    commands=[
        Command("start", "", "Say hello", commands.start),
        Command("help", "", "List the commands", commands.help_command),
        Command("new", "", "Start a fresh topic", commands.new),
        Command("stop", "", "Cancel the answer in progress", commands.stop),
        Command("listen", "on|off", "Store everything said in this room", rooms.listen),
        Command("why", "", "Explain how I handled the last message", why.why),
    ],
    buttons={"question.private": rooms.answer_in_private},
    tools=[introspect.introspect],
    listeners={hooks.Greeted: lambda hook: commands.welcome(hook.request, only_first=True)},
)
