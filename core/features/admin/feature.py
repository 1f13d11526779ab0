"""Declares the admin feature."""

from core.base.i18n import N_
from core.feature import Feature
from core.features.admin import data, tool_commands
from core.routing.commands import Command

FEATURE = Feature(
    name="admin",
    commands=[
        Command(
            "tools",
            "[prefer|avoid|allow|ask|deny NAME]",
            N_("List the tools, and say who may use them"),
            tool_commands.tools,
        )
    ],
    tables=data.TABLES,
)
