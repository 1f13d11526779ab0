"""Declares the lists feature."""

from functools import partial

from core import hooks
from core.base.i18n import N_
from core.feature import Feature, Help, PromptSection
from core.features.lists import data, listeners, prompt, service, tools
from core.routing.commands import Command

FEATURE = Feature(
    name="lists",
    help=Help(N_("Lists"), [N_("add milk and eggs to the shopping list")]),
    commands=[Command("list", N_("[NAME [add|tick|remove ITEMS]]"), N_("Show and change lists"), service.list_command)],
    buttons={
        "list.open": service.open_page,
        "list.sweep": service.clear_ticked,
        "list.tick": partial(service.toggle, verb="tick"),
        "list.undo": service.undo,
        "list.untick": partial(service.toggle, verb="untick"),
    },
    tools=[tools.list_],
    intents=[service.match],
    prompt_sections=[PromptSection("Lists, open items only:", prompt.relevant_lists)],
    listeners={
        hooks.ReplyPosted: listeners.follow_card,
        hooks.ChangedOutsideChat: listeners.refresh_cards,
        hooks.UndoAsked: listeners.undo,
    },
    tables=data.TABLES,
)
