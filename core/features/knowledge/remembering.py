"""Telling Bethink what to keep, and seeing what it knows."""

from collections.abc import Sequence
from datetime import datetime

from core.agent.request import Refused, Request
from core.base.audience import Audience, Origin
from core.base.i18n import _, format_number
from core.base.ids import Item
from core.base.replies import Action, Card, Reply
from core.base.text import clip, literal, one_line
from core.chat import sources, transcript
from core.features.knowledge import intents, labels, scheduling
from core.language.time.formatting import format_local_date
from core.memory import corrections, snapshot
from core.memory.knowledge import Knowledge, MemoryRow, words_of
from core.people.secrets.detection import holds_secret

_PAGE = 15

CORRECTABLE = ("fact", "trait", "note", "rule")

LONGEST_NOTE = 4000


def knowledge(request: Request) -> Knowledge:
    return Knowledge(request.tx, request.audience, request.now, request.conversation.chat_id)


def remember(request: Request, words: str) -> Reply:
    """Word for word. The owner's "for everyone" goes to the install, which every chat can read."""
    store = knowledge(request)
    text = words or request.event.quote
    shared = intents.after_for_everyone(text)
    is_shared = shared is not None
    if shared is not None:
        if not request.asker.runs_install:
            raise Refused(_("Only my owner can have me remember something for everyone."))
        store = Knowledge.of_scope(
            request.tx, request.tx.value("SELECT scope_id FROM install"), request.now, store.chat_id
        )
        text = shared
    if not text.strip():
        raise Refused(_("What should I remember? Try /remember my locker is number 42."))
    if len(text) > LONGEST_NOTE:
        raise Refused(
            _("A note can hold {most} characters. Send anything longer as a file.", most=format_number(LONGEST_NOTE))
        )
    drawn_from = request.sources + ([] if words else _replied_to(request))
    if same := store.same_as(text, "note"):
        store.reinforce(same.id, drawn_from)
        return Reply(_("I have that already: {note}", note=literal(clip(same.text, 300))), about=(same.item,))
    said_in = request.event.message_id if words and not is_shared else None
    origin: Origin = "member" if words else "outside"
    note_id = store.add("note", text, drawn_from, author_id=request.asker.id, origin=origin, message_id=said_in)
    replaced = end_replaced(request, note_id) if words else []
    if is_shared:
        snapshot.refresh(store)
    if said_in:
        scheduling.learn_from(
            request.tx,
            request.settings,
            store.audience.own,
            request.conversation.chat_id,
            request.now,
            message_id=said_in,
        )
    note = literal(clip(text, 300))
    kept = _("I'll remember for everyone: {note}", note=note) if is_shared else _("I'll remember: {note}", note=note)
    return Reply(kept + replacement_note(replaced))


def _store_with_duplicates(request: Request, known: MemoryRow) -> Knowledge:
    """Return the store in which a memory's twins are found.

    A person's twins are in any account that this chat reads. The install's notes are a matter apart.
    """
    install = request.tx.value("SELECT scope_id FROM install")
    scopes = [scope for scope in request.audience.readable if (scope == install) == (known.scope_id == install)]
    return Knowledge(request.tx, Audience(known.scope_id, tuple(scopes)), request.now, request.conversation.chat_id)


def _refresh_profiles(request: Request, store: Knowledge) -> None:
    for scope_id in store.audience.readable:
        snapshot.refresh(Knowledge.of_scope(request.tx, scope_id, request.now, store.chat_id))


def end_replaced(request: Request, note_id: int, named: Sequence[MemoryRow] = ()) -> list[MemoryRow]:
    """End the `named` statements and those that the note plainly replaces, with their twins, and return them."""
    [note] = knowledge(request).get_many([note_id])
    store = _store_with_duplicates(request, note)
    for old in named:
        corrections.supersede(store, old, note)
    if replaced := [*named, *corrections.end_replaced(store, note)]:
        _refresh_profiles(request, store)
    return replaced


def replacement_note(replaced: Sequence[MemoryRow]) -> str:
    """Return the end of a confirmation, which names what the note took the place of."""
    if not replaced:
        return ""
    if any(holds_secret(each.text) for each in replaced):
        return "\n\n" + _("That replaces the one that I had.")
    return "\n\n" + _("That replaces: {note}", note=literal(clip(replaced[0].text, 200)))


def follow_edit(request: Request, text: str) -> Reply | None:
    """Give the note that the edited message made its new words."""
    store = knowledge(request)
    note = next((note for note in store.current("note") if note.message_id == request.event.message_id), None)
    if note is None or not 0 < len(text.strip()) <= LONGEST_NOTE:
        return None
    store.reword(note.id, text, [], request.now)
    corrections.end_twins_of(twins := _store_with_duplicates(request, note), note, store.get_many([note.id])[0])
    _refresh_profiles(request, twins)
    return Reply(_("I'll remember instead: {note}", note=literal(clip(text, 300))), about=(note.item,))


def correct(request: Request, known: MemoryRow, text: str) -> int:
    """Replace a memory with the person's own wording, and return the new id. The old wording stays in its history."""
    if known.kind not in CORRECTABLE or known.valid_to:
        raise Refused(
            _("Only a fact, trait, note or rule that still holds can be corrected. Anything can be forgotten.")
        )
    if len(text) > LONGEST_NOTE:
        raise Refused(_("It can hold {most} characters.", most=format_number(LONGEST_NOTE)))
    if text == known.text:
        return known.id
    store = _store_with_duplicates(request, known)
    new_id = store.add(known.kind, text, [], author_id=request.asker.id, category=known.category)
    corrections.supersede(store, known, store.get_many([new_id])[0])
    for concept in store.linked(known.id):
        if concept.kind == "concept" and set(words_of(concept.title)) <= set(words_of(text)):
            store.link(new_id, concept.id, "about")
    _refresh_profiles(request, store)
    return new_id


def _replied_to(request: Request) -> list[Item]:
    said = transcript.locate(request.tx, request.conversation.chat_id, request.event.reply_to)
    return [Item("message", said.id)] if said else []


def memory(request: Request, words: str = "") -> Reply:
    store = knowledge(request)
    if words.lower() == "story":
        return _story(request, store.current("autobiography"))
    if words.lower() == "past":
        return _listing(request, _("What no longer holds"), store.past()[::-1][:_PAGE])
    if words:
        fitting = store.with_words(words, "fact", "trait", "note")
        return _listing(request, _("What I know"), fitting[-_PAGE:])
    return page(request, 0, in_place=False)


def page(request: Request, number: int, *, in_place: bool = True) -> Reply:
    known = sorted(knowledge(request).current("fact", "trait", "note"), key=lambda each: (each.kind, each.category))
    shown = _listing(request, _("What I know"), known[number * _PAGE : (number + 1) * _PAGE])
    actions = [Action(_("Previous"), f"memory.page:{number - 1}")] if number > 0 else []
    if (number + 1) * _PAGE < len(known):
        actions.append(Action(_("Next"), f"memory.page:{number + 1}"))
    return Reply(shown.text, Card(actions=tuple(actions)) if actions else None, in_place=in_place, about=shown.about)


def _listing(request: Request, title: str, known: Sequence[MemoryRow]) -> Reply:
    if not known:
        return Reply(
            _(
                "I have nothing of that kind. I draw facts from a conversation once it has been quiet for a while;"
                " /remember keeps something at once, and /recall searches all that was said."
            )
        )
    rows = (f"- {literal(clip(each.text, 200))} ({_provenance(request, each)})" for each in known)
    text = "\n".join([f"**{title}**\n", *rows, "", _("Tell me if something has changed, or use /forget.")])
    return Reply(text, about=tuple(each.item for each in known))


def _provenance(request: Request, known: MemoryRow) -> str:
    def day(instant: datetime) -> str:
        return format_local_date(instant, request.zone)

    until = _("until {day}", day=day(known.valid_to)) if known.valid_to else ""
    if known.kind == "note":
        is_shared = known.scope_id == request.tx.value("SELECT scope_id FROM install")
        made = (
            _("a note for everyone from {day}", day=day(known.at))
            if is_shared
            else _("a note from {day}", day=day(known.at))
        )
        return f"{made}, {until}" if until else made
    sure = known.confidence * known.strength(request.now)
    cited = sources.of(request.tx, known.item, "message")
    said = transcript.get(request.tx, request.audience, max(cited)) if cited else None
    # Translators: as in "preference fact" or "core trait". "{kind} ({category})" will do.
    sort = _("{category} {kind}", category=labels.of_category(known.category), kind=labels.of_kind(known.kind))
    notes = [sort, until or _("{percent} sure", percent=f"{sure:.0%}")]
    if known.is_disputed:
        notes.append(_("disputed"))
    if said:
        notes.append(_('from "{said}", {day}', said=literal(one_line(said.text, 60)), day=day(said.at)))
    else:
        notes.append(_("since {day}", day=day(known.at)))
    return ", ".join(notes)


def _story(request: Request, stories: Sequence[MemoryRow]) -> Reply:
    blocks = [
        "\n\n".join([literal(story.text), _("Last changed: {change}", change=literal(story.title))])
        for story in stories
    ]
    text = "\n\n".join(blocks) or _("There is no story yet. I write it at night, from what I learned that day.")
    return Reply(text, about=tuple(story.item for story in stories))
