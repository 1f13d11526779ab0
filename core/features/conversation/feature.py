"""Declares the conversation feature."""

from core import hooks
from core.base.i18n import N_
from core.feature import Feature, Help
from core.features.conversation import commands, help, introspect, rooms, why
from core.routing.commands import Command

FEATURE = Feature(
    name="conversation",
    help=Help(N_("Basics")),
    commands=[
        Command("start", "", N_("Say hello"), commands.start),
        Command("help", N_("[all|SUBJECT]"), N_("Show what I can do"), help.help_command),
        Command("new", "", N_("Start a fresh topic"), commands.new),
        Command("stop", "", N_("Cancel the answer in progress"), commands.stop),
        Command("listen", "on|off", N_("Store everything said in this room"), rooms.listen),
        Command("why", "", N_("Explain how I handled the last message"), why.why),
    ],
    buttons={"help.all": help.all_commands, "question.private": rooms.answer_in_private},
    tools=[introspect.introspect],
    listeners={hooks.Greeted: lambda hook: commands.welcome(hook.request, only_first=True)},
)
