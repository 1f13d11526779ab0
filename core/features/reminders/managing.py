"""Listing, moving, renaming, snoozing, completing and cancelling a reminder that is known, and their buttons."""

from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any

from core.agent.request import Refused, Request
from core.base.i18n import _, ngettext, pgettext
from core.base.ids import Item
from core.base.replies import Action, Card, Reply
from core.base.text import literal, storable
from core.chat import chats, sources
from core.features.lists import names
from core.features.reminders import cards, creating, occurrences, store
from core.features.reminders.creating import confirmation
from core.features.reminders.intents import ReminderQuery
from core.features.reminders.store import Occurrence, Plan, Reminder, Reminders
from core.language.time import grammar
from core.language.time.formatting import format_time
from core.language.time.grammar import Phrase
from core.language.time.recurrence import Timing

_LAST_SECOND = int(datetime(9000, 1, 1, tzinfo=UTC).timestamp())

MOST_LISTED_REMINDERS = 20


def _store(request: Request) -> Reminders:
    return Reminders(request.tx, request.audience)


def may_change(request: Request, reminder: Reminder) -> bool:
    is_theirs = request.asker.id in (reminder.author_id, reminder.for_id)
    return is_theirs or reminder.kind == "room" or not request.conversation.is_room


def owned(request: Request, reminder_id: int, *, must_be_open: bool = True) -> Reminder:
    reminder = _store(request).get(reminder_id)
    if reminder is None:
        raise Refused(_("I can't find that reminder. /reminders shows the ones that are waiting."))
    if not may_change(request, reminder):
        raise Refused(_("Only the person who set that reminder, or whom it is for, can change it."))
    if must_be_open and reminder.state == "done":
        raise Refused(_("That reminder is already done."))
    if must_be_open and reminder.state == "cancelled":
        raise Refused(_("That reminder is already cancelled."))
    return reminder


def fits(request: Request, reminder: Reminder, words: str, at: Phrase | None) -> bool:
    if words and not names.is_within(words, f"{cards.subject(reminder)} {reminder.whom}"):
        return False
    return at is None or occurrence_at(request, reminder, at) is not None


def first_at(request: Request, among: list[Occurrence], at: Phrase) -> Occurrence | None:
    return next((each for each in among if grammar.covers(at, each.at, request.event.sent_at, request.zone)), None)


def occurrence_at(request: Request, reminder: Reminder, at: Phrase) -> Occurrence | None:
    """Return the occurrence that words such as "my 8pm" or "tomorrow's" describe."""
    return first_at(request, [occurrence_of(request, reminder), *occurrences.waiting(reminder, request.zone)], at)


def occurrence_of(request: Request, reminder: Reminder, key: datetime | None = None) -> Occurrence:
    """Return the occurrence that was shown with this key, or with none the current one."""
    if key is None:
        return occurrences.current(reminder, request.now, request.zone)
    if found := occurrences.find(reminder, key, request.now, request.zone):
        return found
    raise Refused(
        _("That reminder is not set for {time} any more, so I changed nothing.", time=format_time(key, request.zone))
    )


def shown_at(reminder: Reminder, occurrence: Occurrence) -> Reminder:
    return reminder.model_copy(update={"next_at": occurrence.at})


def listing(request: Request, found: list[Reminder], **options: Any) -> Reply:
    return cards.listing(found, request.zone, viewer=request.asker.id, most=MOST_LISTED_REMINDERS, **options)


def look_up(request: Request, query: ReminderQuery) -> Reply:
    found = [each for each in _store(request).upcoming() if fits(request, each, query.words, None)]
    if query.at:
        meant = [(each, first_at(request, occurrences.waiting(each, request.zone), query.at)) for each in found]
        found = [shown_at(each, one) for each, one in meant if one]
    if not found and (query.words or query.at):
        return Reply(_("No reminder fits that. /reminders shows them all."))
    return listing(request, found, undelivered=_store(request).undelivered())


def cancel_at(request: Request, reminder: Reminder, at: Phrase | None) -> Reply:
    """Cancel it, or skip one time if a day of its repeat is named."""
    one = occurrence_at(request, reminder, at) if at and at.has_day and not at.repeats and reminder.repeat else None
    if one is None:
        return cancel(request, reminder)
    changed = _store(request).save(reminder, occurrences.finished(reminder, one.key, request.now, request.zone))
    return confirmation(request, changed, _("Skipped, that one time: {time}", time=format_time(one.at, request.zone)))


def snooze(request: Request, reminder: Reminder, occurrence: Occurrence, until: datetime) -> Reply:
    return put_off(request, reminder, occurrence, until, _("Snoozed"))


def put_off(request: Request, reminder: Reminder, occurrence: Occurrence, until: datetime, title: str) -> Reply:
    if request.event.kind == "prompt":
        raise Refused(_("A scheduled prompt cannot schedule anything."))
    if not reminder.next_at:
        creating.check_count(request, reminder.kind)
    changed = occurrences.moved(reminder, occurrence.key, until, request.now, request.zone)
    saved = _store(request).save(reminder, changed)
    return confirmation(request, saved.model_copy(update={"next_at": until}), title)


def complete(request: Request, reminder: Reminder, occurrence: Occurrence) -> Reply:
    """Tick off one occurrence. The rest of a repeat goes on."""
    changed = occurrences.finished(reminder, occurrence.key, request.now, request.zone)
    if changed.is_answered or occurrence.at > request.now:  # An earlier day's ring says nothing of today's.
        _store(request).note_done(reminder, request.now)
    saved = _store(request).save(reminder, changed)
    reply = confirmation(
        request, saved, _("Done for now") if saved.state == "open" else pgettext("a reminder is", "Done")
    )
    if saved.state == "open" and occurrence.at > request.now:
        return cards.with_field(
            reply, pgettext("reminder field", "Ticked off"), format_time(occurrence.at, request.zone)
        )
    return reply


def rename(request: Request, reminder: Reminder, text: str, timing: Timing | None = None) -> Reply:
    """Give it a new text and, as part of the same change, a new timing."""
    text = storable(text).strip()
    if not text:
        raise Refused(_("What should the reminder say instead?"))
    if request.event.kind == "prompt" or (request.event.kind == "step" and reminder.kind == "prompt"):
        raise Refused(_("A scheduled prompt or a task cannot reword what is scheduled."))
    if _is_from_another(request, reminder):
        raise Refused(_("Only {name}, who set that reminder, can reword it.", name=literal(reminder.author)))
    creating.check_length(text)
    changed = reminder
    if timing:
        creating.check_gap(timing, reminder.kind)
        changed = occurrences.retimed(reminder, timing, request.zone)
    saved = _store(request).save(reminder, changed.model_copy(update={"text": text}))
    sources.record(request.tx, Item("reminder", reminder.id), request.sources)
    reply = confirmation(request, saved, _("Reminder renamed and moved") if timing else _("Reminder renamed"))
    return cards.with_field(reply, pgettext("reminder field", "Was"), cards.subject(reminder))


def cancel(request: Request, reminder: Reminder) -> Reply:
    cancelled = _store(request).change(reminder, state="cancelled")
    if not _is_from_another(request, reminder):
        return confirmation(request, cancelled, _("Reminder cancelled"))
    if reminder.asked_in != request.conversation.id:
        request.tell(chats.get(request.tx, reminder.asked_in), lambda: _news_of_refusal(reminder))
    label = pgettext("button", "Refuse all from {name}", name=reminder.author)
    never = Action(label[:60], f"reminder.bar:{reminder.id}:1")
    return Reply(_("Refused, and {name} has been told.", name=literal(reminder.author)), Card(actions=(never,)))


def _news_of_refusal(reminder: Reminder) -> Reply:
    name, text = literal(reminder.whom), literal(cards.subject(reminder))
    return Reply(_("{name} refused your reminder: {text}", name=name, text=text))


def _is_from_another(request: Request, reminder: Reminder) -> bool:
    if request.conversation.is_room:
        return reminder.kind == "other" and reminder.author_id != request.asker.id
    return reminder.kind == "other" and reminder.scope_id not in request.audience.readable


def cancel_all(request: Request, found: list[Reminder], at: Phrase | None, *, is_filtered: bool) -> Reply:
    if not is_filtered and len(found) > 1:
        confirm = Action(pgettext("button", "Cancel them all"), f"reminder.clear:{max(each.id for each in found)}")
        question = ngettext("Cancel {count} reminder?", "Cancel all {count} reminders?", len(found))
        return Reply(question, Card(actions=(confirm,)))
    cancelled = [cancel_at(request, owned(request, reminder.id), at) for reminder in found]
    if len(cancelled) == 1:
        return cancelled[0]
    return cards.several_changed(cancelled)


def undo(request: Request, reminder: Reminder) -> Reply:
    """Take back its last change or, if it has had none, the setting of it."""
    if reminder.version == 0:
        return cancel(request, reminder)
    before = _store(request).before(reminder)
    if before is None:
        raise Refused(_("There is no change to that reminder left to undo."))
    if reminder.kind == "other" and reminder.state == "cancelled":  # Or a refusal could be undone by whoever asked.
        raise Refused(_("That reminder was for someone else, so set it again if you need it."))
    restored = _store(request).change(reminder, **{name: getattr(before, name) for name in Plan.model_fields})
    return confirmation(request, restored, _("Undone"), can_undo=False)


def _answering_press(reply: Reply, is_shared: int) -> Reply:
    """Return the answer to a pressed button.

    A message that several rings share must stay, and keep the latest buttons in its chat: a terminal has one set.
    """
    if is_shared:
        return replace(reply, card=reply.card and replace(reply.card, actions=()))
    return reply.in_its_place()


def _pressed(request: Request, reminder: Reminder, key: int) -> Occurrence:
    """Return the occurrence that a button is for.

    A button that was sent by 0.1.0 has no key, and stands for the last ring.
    """
    if key:
        return occurrence_of(request, reminder, datetime.fromtimestamp(min(key, _LAST_SECOND), UTC))
    return occurrence_of(request, reminder, reminder.rang_for)


def press_cancel(request: Request, reminder_id: int, is_shared: int = 0) -> Reply:
    cancelled = cancel(request, owned(request, reminder_id))
    return cancelled if is_shared else cancelled.in_its_place()


def press_back(request: Request, reminder_id: int, version: int) -> Reply:
    reminder = owned(request, reminder_id, must_be_open=False)
    if reminder.version != version:
        return confirmation(request, reminder, _("It has changed since, so I undid nothing"), can_undo=False)
    return undo(request, reminder).in_its_place()


def press_done(request: Request, reminder_id: int, key: int = 0, is_shared: int = 0) -> Reply:
    reminder = owned(request, reminder_id)
    return _answering_press(complete(request, reminder, _pressed(request, reminder, key)), is_shared)


def press_snooze(request: Request, reminder_id: int, minutes: int, key: int = 0, is_shared: int = 0) -> Reply:
    reminder = owned(request, reminder_id)
    occurrence = _pressed(request, reminder, key)
    until = max(occurrence.at, request.now) + timedelta(minutes=min(max(minutes, 1), 1440))
    return _answering_press(snooze(request, reminder, occurrence, until), is_shared)


def press_drop(request: Request, reminder_id: int) -> Reply:
    """Cancel from the list, and show the list as it is then."""
    cancelled = cancel(request, owned(request, reminder_id))
    left = look_up(request, ReminderQuery())
    return Reply(f"{cancelled.markdown}\n\n{left.text}", left.card, in_place=True, about=cancelled.about)


def press_clear(request: Request, last_id: int) -> Reply:
    found = [each for each in _store(request).upcoming() if each.id <= last_id and may_change(request, each)]
    return cancel_all(request, found, None, is_filtered=True).in_its_place()


def press_refuse(request: Request, reminder_id: int, barred: int) -> Reply:
    reminder = owned(request, reminder_id, must_be_open=False)
    if not _is_from_another(request, reminder):
        raise Refused(_("Only the person whom that reminder was for can decide that."))
    store.set_refusal(request.tx, reminder.for_id, reminder.author_id, refused=bool(barred))
    for other in _store(request).upcoming() if barred else ():
        if (other.author_id, other.for_id) == (reminder.author_id, reminder.for_id):
            cancel(request, other)
    if barred:
        label = pgettext("button", "Allow them again")
        text = _("{name} can no longer set reminders for you.", name=literal(reminder.author))
    else:
        label = pgettext("button", "Refuse them all")
        text = _("{name} can again set reminders for you.", name=literal(reminder.author))
    action = Action(label, f"reminder.bar:{reminder.id}:{int(not barred)}")
    return Reply(text, Card(actions=(action,)), in_place=True)
