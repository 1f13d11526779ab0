"""Declares the admin feature."""

from core.base.i18n import N_
from core.feature import Feature, Help
from core.features.admin import data, tool_commands
from core.routing.commands import Command

FEATURE = Feature(
    name="admin",
    help=Help(N_("Settings")),
    commands=[
        Command(
            "tools",
            N_("[prefer|avoid|allow|ask|deny|local|nonlocal NAME]"),
            N_("List the tools, and say who may use them"),
            tool_commands.tools,
        )
    ],
    tables=data.TABLES,
)
