"""Lists by plain words, command and button. They and the tool end in `carry_out`."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Literal

from core.agent.request import Refused, Request
from core.base.i18n import N_, _
from core.base.replies import Reply
from core.base.text import literal, storable
from core.chat import outbox
from core.features.lists import cards, intents, names, rekeying
from core.features.lists.intents import ListRequest
from core.features.lists.store import List, ListChange, ListItem, Lists, State
from core.language.time.formatting import format_time
from core.routing.classifier import Label
from core.routing.intents import Match

_HISTORY_SHOWN = 20
_VERB = re.compile(r"(?<!\S)(?:add|tick|untick|remove|clear|rename|delete|undo|history)\b", re.IGNORECASE)
_MOST_VERBS = 4
_MOVES: dict[str, tuple[State, str, str]] = {
    "tick": ("ticked", N_("Ticked off {items}."), N_("Already ticked off: {items}.")),
    "untick": ("open", N_("Unticked {items}."), N_("Already unticked: {items}.")),
    "remove": ("removed", N_("Removed {items}."), N_("Already removed: {items}.")),
}
"""The new state, and what is said of the items that take it and of those that had it."""

_MOST_LISTS = 50
_LONGEST_NAME = 60
_LONGEST_ITEM = 200


def _store(request: Request) -> Lists:
    return Lists(request.tx, request.audience)


def _card(request: Request, of: List, note: str = "", page: int = 0) -> Reply:
    store = _store(request)
    return cards.card(store.lock(of.id) or of, store.items(of), note, page=page, size=request.settings.lists.page)


def _changed(
    request: Request, of: List, note: str, page: int = 0, *, naming: Sequence[ListItem | ListChange] = ()
) -> Reply:
    """Return the card after a change. What its note is `naming` may have left the list."""
    _store(request).mark_cards_stale(of)
    return replace(_card(request, of, note, page), quotes_outside=any(each.is_outside for each in naming))


def refresh_cards(request: Request, reply: Reply) -> list[List]:
    """Update the cards of the lists that a reply is about, and return those lists."""
    store = _store(request)
    found = []
    for item in reply.about:
        if item.kind == "list" and (of := store.lock(item.id)):
            found.append(of)
            for card_id in store.take_stale_cards(of):
                if not outbox.is_pressed(request.tx, card_id, request.event):
                    outbox.update(request.tx, request.signals, card_id, partial(_card, request, of), request.now)
    return found


def _named(among: Sequence[List], name: str) -> list[List]:
    """Return the lists with this name, the exact ones first. "My new packing list" may be the packing list."""
    for asked in (name, name.removeprefix("new ")):
        if found := [of for of in among if names.is_name_of(asked, of.name)]:
            return sorted(found, key=lambda of: names.key(of.name) != names.key(asked))
    return []


def choose(request: Request, wanted: ListRequest) -> List | None:
    """Choose the list that is meant.

    By name; else the one with the items in question; else the one just spoken of; else the last changed.
    """
    store = _store(request)
    found = _named(store.all(), wanted.name) if wanted.name else store.all()
    found.sort(key=lambda of: wanted.whose != "" and of.is_shared != (wanted.whose == "our"))
    referenced_ids = request.referenced_ids("list")
    if not wanted.name:
        found.sort(key=lambda of: of.id not in referenced_ids)
    if wanted.items and wanted.verb != "add":
        fitting = [of for of in found if all(_matches(store.items(of), asked) for asked in wanted.items)]
        found = fitting or (found if wanted.is_explicit else [])
    elif not (wanted.is_explicit or wanted.name or wanted.names_a_list):
        found = [of for of in found if of.id in referenced_ids]
    return store.lock(found[0].id) if found else None


def _matches(items: Sequence[ListItem], asked: str) -> list[ListItem]:
    same = [item for item in items if names.is_same(asked, item.text)]
    return same or [item for item in items if names.is_short_for(asked, item.text)]


def carry_out(request: Request, wanted: ListRequest) -> Reply | None:
    """Carry out a request, or return None if the words only looked like one."""
    store = _store(request)
    rekeying.rekey(request.tx, request.audience.with_rooms)
    if wanted.verb == "all":
        return cards.overview([(of, store.items(of)) for of in store.all()])
    if wanted.verb == "last":
        answers = [_last_time(request, item) for item in wanted.items]
        is_outside = any(change.is_outside for item in wanted.items for change in store.history_of(item))
        return Reply("\n".join(answers), quotes_outside=is_outside) if all(answers) else None
    if wanted.verb == "undo":
        return undo(request, of.id if wanted.name and (of := choose(request, wanted)) else None)
    of = choose(request, wanted)
    if of is None and not wanted.is_explicit:
        return None
    if of is None and wanted.verb in ("add", "create"):
        of = _create(request, wanted.name or _("general"))
        if wanted.name in wanted.outside:
            store.mark_name_outside(of)
    elif of and wanted.verb == "create":
        return _card(request, of, _("You have that list already."))
    if of is None:
        raise Refused(
            _("There is no {list} here. /list shows the ones there are.", list=literal(cards.name_of(wanted.name)))
        )
    return apply(request, of, wanted)


def apply(request: Request, of: List, wanted: ListRequest) -> Reply:
    store = _store(request)
    asker = request.asker.id
    now = request.now
    items = store.items(of)
    name = literal(cards.name_of(of.name))
    match wanted.verb:
        case "add":
            return _add(request, of, items, wanted.items, wanted.outside)
        case "tick" | "untick" | "remove":
            return _move(request, of, items, wanted.verb, wanted.items)
        case "clear" | "clear_ticked":
            going = [item for item in items if wanted.verb == "clear" or item.state == "ticked"]
            if not going:
                return _card(request, of, _("There is nothing to clear."))
            store.change(of, "clear", asker, now, items=going)
            return _changed(
                request, of, _("Cleared {items}.", items=cards.named([item.text for item in going])), naming=going
            )
        case "rename":
            if not store.rename(of, _checked_name(wanted.new_name)):
                raise Refused(_("There is a {list} already.", list=literal(cards.name_of(wanted.new_name))))
            store.change(of, "rename", asker, now)
            return _changed(request, of, _("Renamed the {list}.", list=name))
        case "create" | "delete":
            store.change(of, wanted.verb, asker, now)
            done = N_("Created the {list}.") if wanted.verb == "create" else N_("Deleted the {list}.")
            return _changed(request, of, _(done, list=name))
        case "history":
            return cards.history(of, store.history(of, most=_HISTORY_SHOWN), request.zone)
        case "has":
            return _card(request, of, " ".join(_answer_is_listed(items, asked) for asked in wanted.items))
    return _card(request, of)


def _checked_name(name: str) -> str:
    name = " ".join(storable(name).split())
    if not 0 < len(name) <= _LONGEST_NAME:
        raise Refused(_("A list's name takes 1 to {limit} characters.", limit=_LONGEST_NAME))
    return name


def _create(request: Request, name: str) -> List:
    store = _store(request)
    if sum(of.scope_id == request.audience.own for of in store.all()) >= _MOST_LISTS:
        raise Refused(_("There are {limit} lists here, which is the limit. Delete one first.", limit=_MOST_LISTS))
    name = names.TO_DO if names.key(name) == names.TO_DO else name
    return store.ensure(_checked_name(name), request.asker.id, request.now)


def _add(request: Request, of: List, items: list[ListItem], wanted: Sequence[str], outside: Sequence[str]) -> Reply:
    store = _store(request)
    limits = request.settings.lists
    if any(len(text) > _LONGEST_ITEM for text in wanted):
        raise Refused(_("An item can hold {limit} characters, so I added nothing.", limit=_LONGEST_ITEM))
    if len(items) + len(wanted) > limits.most_items:
        raise Refused(
            _(
                "A list can hold {limit} items, so I added nothing. Clear the ticked ones first.",
                limit=limits.most_items,
            )
        )
    opened: list[ListItem] = []
    there = []
    for written in wanted:
        text = " ".join(storable(written).split())
        same = next((item for item in [*opened, *items] if names.is_same(text, item.text)), None)
        if same and (same.state == "open" or same in opened):
            there.append(same.text)
        else:
            opened.append(same or store.new_item(of, text, request.asker.id, is_outside=written in outside))
    if opened:
        store.change(of, "add", request.asker.id, request.now, items=opened, to="open")
    added = [item.text for item in opened]
    return _changed(request, of, _notes((N_("Added {items}."), added), (N_("Already there: {items}."), there)))


def _move(
    request: Request, of: List, items: list[ListItem], verb: Literal["tick", "untick", "remove"], wanted: Sequence[str]
) -> Reply:
    to, done, done_before = _MOVES[verb]
    moved: list[ListItem] = []
    missing: list[str] = []
    unclear: list[str] = []
    already: list[str] = []
    for asked in wanted:
        found = _matches(items, asked)
        match [item for item in found if item.state != to and item not in moved]:
            case [only]:
                moved.append(only)
            case [] if not found and (near := [item.text for item in items if names.is_within(asked, item.text)]):
                unclear += near
            case []:
                (already if found else missing).append(asked)
            case several:
                unclear += [item.text for item in several]
    if moved:
        _store(request).change(of, verb, request.asker.id, request.now, items=moved, to=to)
    notes = _notes(
        (done, [item.text for item in moved]),
        (done_before, already),
        (N_("Not on the list: {items}."), missing),
        (N_("Not sure. Give the whole name if you mean {items}."), unclear),
    )
    return _changed(request, of, notes, naming=moved)


def _notes(*groups: tuple[str, list[str]]) -> str:
    return " ".join(_(message, items=cards.named(texts)) for message, texts in groups if texts)


def _answer_is_listed(items: Sequence[ListItem], asked: str) -> str:
    if not (found := _matches(items, asked) or [item for item in items if names.is_within(asked, item.text)]):
        return _("No, {item} isn't on it.", item=literal(asked))
    if found[0].state == "ticked":
        return _("Yes, {item} is on it, ticked off.", item=literal(found[0].text))
    return _("Yes, {item} is on it.", item=literal(found[0].text))


def _last_time(request: Request, item: str) -> str:
    changes = _store(request).history_of(item)
    change = next((change for change in changes if change.verb == "tick"), changes[0] if changes else None)
    if change is None:
        return ""
    what = cards.describe_change(replace(change, items=[text for text in change.items if names.is_within(item, text)]))
    is_own = change.who == request.asker.name
    if change.verb == "tick":
        message = (
            N_("You last {did} on the {list} on {time}.") if is_own else N_("{who} last {did} on the {list} on {time}.")
        )
    elif is_own:
        message = N_("It was never ticked off, but you last {did} on the {list} on {time}.")
    else:
        message = N_("It was never ticked off, but {who} last {did} on the {list} on {time}.")
    name = literal(cards.name_of(change.list_name))
    return _(message, who=literal(change.who), did=what, list=name, time=format_time(change.at, request.zone))


def undo(request: Request, list_id: int | None) -> Reply:
    """Take back the asker's own last change, and never someone else's."""
    store = _store(request)
    of = store.lock(list_id) if list_id else None
    changes = store.history(of, by=request.asker.id, most=1) if of or not list_id else []
    if not changes or not (of := store.lock(changes[0].list_id)):
        raise Refused(_("You have no change to undo there."))
    if not store.undo(of, changes[0]):
        raise Refused(
            _("Another list is called {old_name} now. Rename that one first.", old_name=literal(changes[0].old_name))
        )
    # Translators: {did} is such as "added milk".
    note = _("Undone: you had {did}.", did=cards.describe_change(changes[0]))
    return _changed(request, of, note, naming=changes).in_its_place()


def list_command(request: Request, words: str) -> Reply | None:
    """Handle "NAME", "NAME VERB ITEMS", or a whole request."""
    if not words:
        return carry_out(request, ListRequest("all"))
    wanted = intents.read(words, is_command=True)
    if wanted and not (wanted.verb == "show" and _VERB.search(wanted.name)):
        return carry_out(request, replace(wanted, is_explicit=True)) or Reply(_("That has never been on a list here."))
    name, verb, rest = _parts(_store(request).all(), words)
    if verb in ("add", "tick", "untick", "remove", "rename") and not rest:
        # Translators: {verb} is the English word that was typed after /list. Command words stay English.
        raise Refused(_("Say what to {verb}, as in /list shopping add milk, eggs.", verb=verb))
    if verb == "clear" and intents.is_ticked_ones(rest):
        return carry_out(request, ListRequest("clear_ticked", name))
    if verb == "delete" and name and rest:
        verb = "remove"
    if verb in ("clear", "delete", "history", "undo"):
        if name and rest:
            raise Refused(
                _("I changed nothing, as {verb} is for the whole list. Leave out what follows it.", verb=verb)
            )
        name = name or rest
    items = intents.split(rest.replace("\n", ", "), name) if verb in ("add", *_MOVES) else ()
    return carry_out(request, ListRequest(verb, name, items, rest.removeprefix("to ")))  # type: ignore[arg-type]


def _parts(known: Sequence[List], words: str) -> tuple[str, str, str]:
    """Split a command into name, verb and the rest. A list's own name may hold a verb, as "art history" does."""
    verbs = itertools.islice(_VERB.finditer(words), _MOST_VERBS)
    ways = [(words[: verb.start()].strip(), verb[0].lower(), words[verb.end() :].strip()) for verb in verbs]
    ways.append((words, "show", ""))
    return next((way for way in reversed(ways) if way[0] and _named(known, way[0])), ways[0])


def _pressed(request: Request, of: List | None) -> List:
    if of is None or of.deleted:
        raise Refused(_("That list is gone, or is no longer yours to see."))
    return of


def open_page(request: Request, list_id: int, page: int) -> Reply:
    return replace(_card(request, _pressed(request, _store(request).lock(list_id)), page=page), in_place=True)


def clear_ticked(request: Request, list_id: int) -> Reply:
    return replace(
        apply(request, _pressed(request, _store(request).lock(list_id)), ListRequest("clear_ticked")), in_place=True
    )


def toggle(request: Request, item_id: int, page: int, *, verb: Literal["tick", "untick", "remove"]) -> Reply:
    store = _store(request)
    of = _pressed(request, store.list_of_item(item_id))
    to = _MOVES[verb][0]
    if items := [item for item in store.items(of) if item.id == item_id and item.state != to]:
        store.change(of, verb, request.asker.id, request.now, items=items, to=to)
    return replace(_changed(request, of, "", page), in_place=True)


def match(text: str) -> Match | None:
    if not (parsed := intents.read(text)):
        return None
    label: Label = "list_query" if parsed.verb in intents.QUESTIONS else "list_change"
    return Match(parsed, carry_out, parsed.verb, label, is_certain=parsed.is_explicit)
