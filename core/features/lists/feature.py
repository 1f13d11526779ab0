"""Declares the lists feature."""

from functools import partial

from core.feature import ChangedOverHttp, Feature, ReplyPosted
from core.features.lists import data, listeners, service
from core.routing.commands import Command

FEATURE = Feature(
    name="lists",
    commands=[Command("list", "[NAME [add|tick|remove ITEMS]]", "Show and change lists", service.list_command)],
    buttons={
        "list.open": service.open_page,
        "list.sweep": service.sweep,
        "list.tick": partial(service.toggle, verb="tick"),
        "list.undo": service.undo,
        "list.untick": partial(service.toggle, verb="untick"),
    },
    tools=[service.list_],
    listeners={
        ReplyPosted: listeners.follow_card,
        ChangedOverHttp: listeners.refresh_cards,
    },
    tables=data.TABLES,
)
