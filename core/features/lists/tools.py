"""Lists as a tool: what a call means, whether it must ask, and carrying it out."""

from dataclasses import replace
from typing import Annotated, Literal

from pydantic import Field

from core.agent import descriptions, own_words
from core.agent.context import LoopContext
from core.agent.named_reads import has_words
from core.agent.request import Refused, Request
from core.agent.tools import Arguments, Description, ToolOutcome, internal_tool
from core.base.i18n import N_, _
from core.features.lists import cards, intents, names, service
from core.features.lists.intents import ListRequest
from core.features.lists.store import List, Lists
from core.language import changes
from core.language.changes import Change, Subject

_TITLES = {
    "show": N_("Look at a list"),
    "history": N_("Look at a list's history"),
    "add": N_("Add to a list"),
    "tick": N_("Tick off items"),
    "untick": N_("Untick items"),
    "remove": N_("Remove from a list"),
    "clear": N_("Empty a list"),
    "rename": N_("Rename a list"),
    "delete": N_("Delete a list"),
    "undo": N_("Undo your last change to a list"),
}
_ITEM_CHANGES: dict[str, Change] = {"add": "add", "tick": "tick", "untick": "untick", "remove": "remove"}
_LIST_CHANGES: dict[str, Change] = {"clear": "clear", "delete": "remove"}
_LONGEST_PLAIN_NAME = 20  # bytes. "Shopping" is the model's word too, and must not mark that list for good.


def _wanted(arguments: Arguments) -> ListRequest:
    action = arguments["action"]
    items = tuple(item for item in arguments["items"] or () if item.strip())
    if action in _ITEM_CHANGES and not items:
        raise Refused("Give the items.")
    name = "" if names.key(arguments["name"]) == "list" else arguments["name"].strip()
    return ListRequest("all" if action == "show" and not name else action, name, items, arguments["new_name"])


def _describe(request: Request, arguments: Arguments) -> Description:
    wanted = _wanted(arguments)
    title = _(_TITLES[arguments["action"]])
    if wanted.verb == "all":
        return Description(title)
    if wanted.verb == "undo":
        return _describe_undo(request, wanted, title)
    of = service.choose(request, wanted)
    name = of.name if of else wanted.name or _("general")
    fields = [(_("List"), cards.title(of) if of else cards.name_of(name))]
    if wanted.verb in _ITEM_CHANGES:
        fields += descriptions.listed(_("Items"), wanted.items)
    if wanted.verb == "rename":
        fields.append((_("New name"), wanted.new_name))
    return Description(title, tuple(fields), f"{of.scope_id if of else request.audience.own}:{names.key(name)}")


def _describe_undo(request: Request, wanted: ListRequest, title: str) -> Description:
    of = service.choose(request, wanted) if wanted.name else None
    last = Lists(request.tx, request.audience).history(of, by=request.asker.id, most=1)
    if not last:
        raise Refused("The person has no change to undo there.")
    fields = ((_("List"), cards.name_of(last[0].list_name)), *descriptions.listed(_("Items"), last[0].items))
    return Description(title, fields, str(last[0].id))


def _is_harmless(loop_context: LoopContext, arguments: Arguments) -> bool:
    """Return whether it adds to a list that nobody else reads, or is a change that the asker has named."""
    wanted = _wanted(arguments)
    with loop_context.fenced() as request:
        of = service.choose(request, wanted)
        is_shared = of.is_shared if of else request.conversation.is_room
        if wanted.verb == "add" and not is_shared:
            return True
        return of is not None and _is_named(request, wanted, of)


def _is_named(request: Request, wanted: ListRequest, of: List) -> bool:
    said = own_words.of(request)
    name = names.bare(of.name)
    if wanted.verb in _LIST_CHANGES:
        return changes.is_named(said, _LIST_CHANGES[wanted.verb], Subject("list", [name]))
    if wanted.verb not in _ITEM_CHANGES:
        return False
    # What is said in private goes where others read only if they name that list, and not a word more than they wrote.
    is_elsewhere = of.is_shared and not request.conversation.is_room
    subject = Subject("list", [*wanted.items, name]) if is_elsewhere else Subject("list", wanted.items, name)
    is_theirs = wanted.verb != "add" or has_words(said, " ".join(wanted.items))
    return is_theirs and changes.is_named(said, _ITEM_CHANGES[wanted.verb], subject)


@internal_tool(
    "keeps",
    read_actions=("show", "history"),
    is_everyday=True,
    titles=_TITLES,
    labels={"name": N_("List"), "items": N_("Items")},
    describe=_describe,
    is_harmless=_is_harmless,
    triggers=("shopping list", "to-do list", "todo list", "my list", "tick off"),
    guide="add makes the list if it is missing. Put all the items of one change in one call, so that one undo takes"
    " them back. tick keeps an item as done, and remove drops it.",
)
def list_(
    request: Request,
    action: Literal["show", "add", "tick", "untick", "remove", "clear", "rename", "delete", "history", "undo"],
    name: Annotated[str, Field(description="such as shopping; leave out to show all")] = "",
    items: list[str] | None = None,
    new_name: str = "",
) -> ToolOutcome:
    """Show or change lists."""
    wanted = _wanted({"action": action, "name": name, "items": items, "new_name": new_name})
    if action == "add":
        written = [*wanted.items, *([wanted.name] if len(wanted.name.encode()) > _LONGEST_PLAIN_NAME else [])]
        wanted = replace(wanted, outside=tuple(text for text in written if own_words.is_outside(request, text)))
    reply = service.carry_out(request, wanted)
    assert reply
    confirmation = None if action in intents.QUESTIONS else reply
    return ToolOutcome(reply.markdown, confirmation, reply.about, is_outside=reply.quotes_outside)
