"""Declares the accounts feature."""

from core.base.i18n import N_
from core.feature import Feature, Help
from core.features.accounts import linking, owner_commands, sign_in, usage
from core.routing.commands import Command

FEATURE = Feature(
    name="accounts",
    help=Help(N_("People and accounts")),
    commands=[
        Command("dashboard", "", N_("Get a link to see and correct what I know"), sign_in.dashboard, only="in private"),
        Command("link", "", N_("Join this account with another of yours"), linking.link, only="in private"),
        Command("unlink", "", N_("Part this account from your others"), linking.unlink, only="in private"),
        Command("home", "", N_("Make this your home chat"), linking.home, only="in private"),
        Command("invite", "", N_("Make a code that lets someone in"), owner_commands.invite, only="by the owner"),
        Command(
            "people", N_("[remove NAME]"), N_("List and remove members"), owner_commands.people, only="by the owner"
        ),
        Command("usage", "", N_("Show what you have used, and its cost"), usage.usage, only="in private"),
    ],
    buttons={
        "link.both": linking.both_ways,
        "link.here": linking.from_here,
        "link.there": linking.from_there,
        "link.refuse": linking.refuse,
        "person.ask": owner_commands.ask_to_remove,
        "person.remove": owner_commands.remove,
    },
)
