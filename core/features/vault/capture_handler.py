"""A line, an answer or a tick from a vault's page. It needs no model, and what came of it is written back there."""

import re
from dataclasses import replace
from datetime import datetime

from core.agent.request import Refused, Request
from core.base.i18n import _
from core.base.ids import Item
from core.base.replies import Reply
from core.base.text import literal, one_line, strip_markdown
from core.chat import languages, sources, transcript
from core.features.knowledge import remembering, rules
from core.features.knowledge.intents import MemoryRequest
from core.features.lists import names
from core.features.lists import service as list_service
from core.features.lists.intents import QUESTIONS, ListRequest
from core.features.lists.store import Lists
from core.features.reminders import creating as reminder_creating
from core.features.reminders import intents as reminder_intents
from core.features.reminders import managing as reminder_managing
from core.features.reminders import occurrences
from core.features.reminders.intents import ReminderQuery, ReminderRequest
from core.features.reminders.store import Reminders
from core.features.vault import captures, exchange, inbox_lines
from core.features.vault.captures import Capture
from core.hooks import ChangedOutsideChat
from core.language import cues, yes_no
from core.language.time import grammar
from core.memory import snapshot
from core.memory.knowledge import Knowledge
from core.routing import commands, router
from core.routing.intents import Match

_YES = re.compile(r"(y|yes|yep|ok|okay|sure|please)\b", re.IGNORECASE)
_NO = re.compile(r"(n|no|nope|never ?mind|skip)\b", re.IGNORECASE)


class _NeedsTime(Exception):
    """Undoes the draft, which would wait for an answer in the chat."""


def take(request: Request) -> None:
    if not (capture := captures.get(request.tx, int(request.event.action or 0))):
        return
    work = {"line": _line, "answer": _answer}.get(capture.kind, _tick)
    reply = request.attempt(lambda: work(request, capture))
    if reply:
        request.features.notify(ChangedOutsideChat(request, reply))
    if reply and capture.message_id:
        said = reply.text.partition("\n")[0] if any(item.kind == "list" for item in reply.about) else reply.markdown
        came_of = "Corrected. " if capture.kind == "line" and capture.subject else ""
        came_of += ", ".join(strip_markdown(said).splitlines())
        captures.settle(request.tx, capture.id, f"{one_line(request.event.text.removeprefix('[ ] '), 80)} → {came_of}")


def _line(request: Request, capture: Capture) -> Reply | None:
    """Carry out a line, and note what it made, for a later tick or correction of it."""
    if capture.subject:
        _take_back(request, Item("message", int(capture.subject)))
    store = Lists(request.tx, request.audience)

    def open_items() -> set[int]:
        return {item.id for of in store.all() for item in store.items(of) if item.state == "open"}

    before = open_items()
    reply = _carry_out(request, capture)
    made = [f"i{item_id}" for item_id in open_items() - before]
    made += [
        f"r{each}" for each in sources.derived_from(request.tx, Item("message", capture.message_id or 0), "reminder")
    ]
    captures.note_made(request.tx, capture.id, made)
    return reply


def _carry_out(request: Request, capture: Capture) -> Reply | None:
    """Carry out a line by the chat's own grammars.

    What they do not read is a to-do if it has a box or is an errand, or else a note.
    """
    text = inbox_lines.as_said(request.event.text.removeprefix("[ ] "))
    has_box = request.event.text.startswith("[ ] ")
    match = router.read(text, router.Situation(request.features.intents))
    match = match if isinstance(match, Match) else None
    read = match.parsed if match else None
    if isinstance(read, ReminderRequest):
        return _remind(request, capture, read)
    if has_box and not (isinstance(read, ListRequest) and read.verb == "add"):  # It is for them to do, and no order.
        match = read = None
    if isinstance(read, MemoryRequest) and read.verb == "forget":
        raise Refused(_("Forgetting needs your confirmation, so ask for it in the chat."))
    is_order = match is not None and match.is_certain
    is_question = isinstance(read, ReminderQuery) or (is_order and getattr(read, "verb", "") in QUESTIONS)
    if is_question or commands.invocation(text, request.features.commands):
        raise Refused(_("Ask for that in the chat, where I can answer."))
    if match and is_order and (reply := match.handle(request)):
        return reply
    is_to_do = has_box or inbox_lines.is_errand(text)
    wanted = reminder_intents.read(f"remind me {text}")
    if isinstance(wanted, ReminderRequest) and wanted.when and wanted.subject:
        # "Dentist Friday 3pm" is ahead of them. "Woke at 6" is a diary.
        is_appointment = wanted.when.clocks and wanted.when.has_day and not inbox_lines.is_past(text)
        if is_to_do or is_appointment:
            return _remind(request, capture, replace(wanted, who="me", is_prompt=False))
    if is_to_do and "lists" in request.features:
        return list_service.carry_out(request, ListRequest("add", names.TO_DO, (text,)))
    return remembering.remember(request, text)


def _take_back(request: Request, message: Item) -> None:
    """Take back what an earlier wording of the line had set."""
    store = Reminders(request.tx, request.audience)
    knowledge = remembering.knowledge(request)
    for reminder in filter(None, map(store.get, sources.derived_from(request.tx, message, "reminder"))):
        if reminder.next_at:
            store.change(reminder, state="cancelled")
    for item_id in (int(made[1:]) for made in captures.made_by(request.tx, message.id) if made.startswith("i")):
        _withdraw(request, item_id)
    for note in knowledge.current("note"):
        if note.message_id == message.id:
            knowledge.remove(note.id)
    request.tx.run("DELETE FROM vault_questions WHERE message_id = %(id)s", id=message.id)


def _withdraw(request: Request, item_id: int) -> None:
    store = Lists(request.tx, request.audience)
    of = store.list_of_item(item_id)
    if of and (items := [item for item in store.items(of) if item.id == item_id and item.state == "open"]):
        store.change(of, "remove", request.asker.id, request.now, items=items)
        store.mark_cards_stale(of)


def _remind(request: Request, capture: Capture, wanted: ReminderRequest, about_id: int | None = None) -> Reply:
    try:
        with request.tx.savepoint():
            if not (reply := reminder_creating.create(request, wanted)).about:
                raise _NeedsTime
    except _NeedsTime:
        question = f'"{one_line(wanted.subject, 120)}": {one_line(strip_markdown(reply.text), 200)}'
        request.tx.run(
            "INSERT INTO vault_questions VALUES (%(id)s, %(vault_id)s, %(text)s) ON CONFLICT DO NOTHING",
            id=about_id or capture.message_id,
            vault_id=capture.vault_id,
            text=question,
        )
        return Reply(_("It needs a time, which I ask for in Exchange.md."))
    return reply


def _answer(request: Request, capture: Capture) -> Reply:
    kind = capture.subject[:1]
    number = capture.subject[1:]
    text = request.event.text
    subject_id = int(number) if number.isdecimal() and len(number) < 16 else 0
    knowledge = remembering.knowledge(request)
    if kind == "t":
        return _give_time(request, capture, subject_id)
    known = next((each for each in knowledge.get_many([subject_id]) if each.valid_to is None), None)
    if known and kind == "p" and known.kind == "proposal":
        answer = yes_no.read(text, languages.of(request.tx, request.settings, request.conversation).code)
        accepts = answer == "yes" or (answer is None and bool(_YES.match(text)))
        if not (accepts or answer == "no" or (answer is None and _NO.match(text))):
            raise Refused(_("Answer that one with yes or no."))
        rules.press(request, known.id, accepts=accepts)
        return Reply(_("It is a rule now.") if accepts else _("Dropped."))
    if known and kind == "d" and (rival := exchange.conflicting_memory(knowledge, known.id)):
        if (place := cues.option_chosen(text)) not in (0, 1):
            return remembering.remember(request, text)
        right, wrong = (rival, known) if place == 0 else (known, rival)
        knowledge.end(wrong.id, request.now)
        knowledge.reinforce(right.id, [])
        snapshot.refresh(Knowledge.of_scope(request.tx, right.scope_id, request.now))
        return Reply(_("Kept: {text}", text=literal(right.text)))
    raise Refused(_("That question is settled already."))


def _give_time(request: Request, capture: Capture, message_id: int) -> Reply:
    asked = transcript.get(request.tx, request.audience, message_id)
    if not (asked and request.tx.run("DELETE FROM vault_questions WHERE message_id = %(id)s", id=message_id)):
        raise Refused(_("That question is settled already."))
    if _NO.match(request.event.text):
        return Reply(_("Dropped."))
    text = inbox_lines.as_said(asked.text.removeprefix("[ ] "))
    wanted = next(
        each for each in map(reminder_intents.read, (text, f"remind me {text}")) if isinstance(each, ReminderRequest)
    )
    if not (when := reminder_intents.read_time(request.event.text)):
        raise Refused(_('I could not read that as a time. Change it to one such as "Friday 9am", or to "no".'))
    return _remind(
        request, capture, replace(wanted, when=grammar.complete(wanted.when, when) if wanted.when else when), message_id
    )


def _tick(request: Request, capture: Capture) -> Reply | None:
    """Tick or untick what a box stands for. Its subject was read from the file, so it is checked as a button's is."""
    if not (found := re.fullmatch(r"([ri])([0-9]{1,15})(?:\.([0-9]{8}))?", capture.subject)):
        return None
    if found[1] == "i":
        return list_service.toggle(request, int(found[2]), 0, verb="tick" if capture.kind == "tick" else "untick")
    reminder = reminder_managing.owned(request, int(found[2]), must_be_open=capture.kind == "tick")
    store = Reminders(request.tx, request.audience)
    zone = request.zone

    def is_for(at: datetime | None) -> bool:
        """Return whether the box stands for that time."""
        return bool(at and f"{at.astimezone(zone):%Y%m%d}" == found[3])

    if capture.kind == "untick":
        request.tx.run("UPDATE reminders SET done_at = NULL WHERE id = %(id)s", id=reminder.id)
        before = store.before(reminder)
        was_waiting = before and (is_for(before.due_at) or is_for(before.again_at))
        was_ringing = before and is_for(reminder.rang_at) and not before.is_answered
        was_ticked = reminder.repeat and reminder.done_at and (was_waiting or was_ringing)
        return reminder_managing.undo(request, reminder) if reminder.state == "done" or was_ticked else None
    if not (reminder.repeat and reminder.due_at):
        return reminder_managing.complete(request, reminder, reminder_managing.occurrence_of(request, reminder))
    for occurrence in (occurrences.upcoming(reminder), occurrences.last_ring(reminder)):
        if occurrence and is_for(occurrence.at):
            reminder_managing.complete(request, reminder, occurrence)
            break
    return None
