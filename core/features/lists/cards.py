"""What is said about a list, always from its stored rows."""

import re
from collections.abc import Sequence
from zoneinfo import ZoneInfo

from core.base.i18n import N_, _, ngettext
from core.base.ids import Item
from core.base.replies import Action, Card, Reply
from core.base.text import clip, literal
from core.features.lists import names
from core.features.lists.store import List, ListChange, ListItem
from core.language.time.formatting import format_time

# Translators: each follows a name or a date, as in "Ada added milk", or stands in brackets.
_PAST = {
    "create": N_("made the list"),
    "add": N_("added {items}"),
    "tick": N_("ticked off {items}"),
    "untick": N_("unticked {items}"),
    "remove": N_("removed {items}"),
    "clear": N_("cleared {items}"),
    "rename": N_("renamed the list"),
    "delete": N_("deleted the list"),
}
_LONGEST_CARD = 2400  # So that it is one message everywhere, and can be rewritten in place.
_LONGEST_LABEL = 24


def name_of(name: str) -> str:
    """Return a list's name with the word "list" in it once."""
    name = names.bare(name)
    if re.search(r"(?:\b|wish|check|play)list\b", name, re.IGNORECASE):
        return name
    # Translators: this is the {list} of other messages. Give the bare name, and put the word "list" in those.
    return _("{name} list", name=name).strip()


def title(of: List) -> str:
    name = name_of(of.name)
    return name[:1].upper() + name[1:] + (f" ({_('shared')})" if of.is_shared else "")


def card(of: List, items: Sequence[ListItem], note: str = "", *, page: int = 0, size: int) -> Reply:
    about = (Item("list", of.id),)
    undo = Action(_("Undo"), f"list.undo:{of.id}")
    if of.deleted:
        return Reply(
            note or _("The {list} was deleted.", list=literal(name_of(of.name))), Card(actions=(undo,)), about=about
        )
    last = max(len(items) - 1, 0) // size
    page = min(page, last)
    shown = items[page * size : (page + 1) * size]
    room = _LONGEST_CARD // max(len(shown), 1)
    rows = [f"{'☐' if item.state == 'open' else '☑'} {literal(clip(item.text, room))}" for item in shown]
    heading = f"**{literal(title(of))}**"
    if last > 0:
        heading += " " + _("(page {page} of {pages})", page=page + 1, pages=last + 1)
    actions = [_toggle(item, page) for item in shown]
    if page > 0:
        actions.append(Action(_("Previous"), f"list.open:{of.id}:{page - 1}"))
    if page < last:
        actions.append(Action(_("Next"), f"list.open:{of.id}:{page + 1}"))
    if any(item.state == "ticked" for item in items):
        actions.append(Action(_("Clear ticked"), f"list.sweep:{of.id}"))
    text = "\n\n".join(filter(None, [note, "\n".join([heading, *(rows or [_("It is empty.")])])]))
    return Reply(text, Card(actions=(*actions, undo)), about=about)


def _toggle(item: ListItem, page: int) -> Action:
    """Return an item's button. It says which state it wants, so two people pressing it do not cancel each other out."""
    mark, verb = ("✓", "tick") if item.state == "open" else ("↩", "untick")
    return Action(f"{mark} {clip(item.text, _LONGEST_LABEL)}", f"list.{verb}:{item.id}:{page}")


def overview(lists: Sequence[tuple[List, Sequence[ListItem]]]) -> Reply:
    if not lists:
        return Reply(_('No lists yet. Try "add milk and eggs to my shopping list".'))
    rows = []
    for of, items in lists:
        left = [item.text for item in items if item.state == "open"]
        some = f": {literal(clip(', '.join(left), 160))}" if left else ""
        count = ngettext("{count} open item", "{count} open items", len(left))
        rows.append(f"- **{literal(title(of))}**, {count}{some}")
    actions = (Action(clip(title(of), _LONGEST_LABEL), f"list.open:{of.id}:0") for of, _items in lists[:20])
    return Reply(
        "\n".join([f"**{_('Lists')}**\n", *rows]), Card(actions=tuple(actions)), quotes_outside=has_outside_text(lists)
    )


def has_outside_text(lists: Sequence[tuple[List, Sequence[ListItem]]]) -> bool:
    return any(of.is_outside or any(item.is_outside for item in items) for of, items in lists)


def named(texts: Sequence[str]) -> str:
    return literal(clip(", ".join(texts), 400))


def describe_change(change: ListChange) -> str:
    return _(_PAST[change.verb], items=named(change.items))


def history(of: List, changes: Sequence[ListChange], zone: ZoneInfo) -> Reply:
    rows = (f"- {format_time(change.at, zone)}: {literal(change.who)} {describe_change(change)}" for change in changes)
    heading = _("History of the {list}", list=literal(name_of(of.name)))
    return Reply("\n".join([f"**{heading}**\n", *rows]), quotes_outside=any(change.is_outside for change in changes))
