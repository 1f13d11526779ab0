"""Listing, moving, snoozing, completing and cancelling reminders, by plain words, command and button."""

import re
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

from core.act.request import Refused, Request
from core.delivery import chats, transcript
from core.lists import names
from core.reminders import cards, reading, store
from core.reminders.drafts import Draft
from core.reminders.reading import Change, Query
from core.reminders.store import Plan, Reminder, Reminders
from core.replies import Action, Card, Reply
from core.skills import remind
from core.skills.remind import shown
from core.text import counted, literal
from core.when import grammar
from core.when.grammar import Phrase
from core.when.phrase import TIME_SLOTS
from core.when.recurrence import Timing, Unclear
from core.when.wording import spell

_LOOK_AHEAD = 40  # times of a repeat
_UNIT = re.compile(r"\b(?:in|snooze|for) \d+ ?(m|mins?|minutes?|h|hrs?|hours?|days?|weeks?)\b", re.IGNORECASE)
_LATELY = timedelta(days=2)
_CHOICES = {"cancel": ("Cancel", "reminder.undo"), "complete": ("Done", "reminder.done")}


def _store(request: Request) -> Reminders:
    return Reminders(request.tx, request.audience)


def _may_change(request: Request, reminder: Reminder) -> bool:
    is_theirs = request.asker.id in (reminder.author_id, reminder.for_id)
    return is_theirs or reminder.kind == "room" or not request.conversation.is_room


def owned(request: Request, reminder_id: int, *, must_be_open: bool = True) -> Reminder:
    reminder = _store(request).get(reminder_id)
    if reminder is None:
        raise Refused("I can't find that reminder. /reminders shows the ones that are waiting.")
    if not _may_change(request, reminder):
        raise Refused("Only the person who set that reminder, or whom it is for, can change it.")
    if must_be_open and reminder.state != "open":
        raise Refused(f"That reminder is already {reminder.state}.")
    return reminder


def _fits(request: Request, reminder: Reminder, words: str, at: Phrase | None) -> bool:
    if words and not names.is_within(words, f"{cards.subject(reminder)} {reminder.whom}"):
        return False
    return at is None or _time_meant(request, reminder, at) is not None


def _time_meant(request: Request, reminder: Reminder, at: Phrase) -> datetime | None:
    times = [reminder.next_at or reminder.timing.first, *reminder.coming(request.zone, _LOOK_AHEAD)]
    return next((time for time in times if grammar.covers(at, time, request.event.sent_at, request.zone)), None)


def _listing(request: Request, found: list[Reminder], **options: Any) -> Reply:
    return cards.listing(
        found, request.zone, viewer=request.asker.id, most=request.settings.reminders.listed, **options
    )


def look_up(request: Request, query: Query) -> Reply:
    found = [each for each in _store(request).upcoming() if _fits(request, each, query.words, query.at)]
    if query.at:
        found = [each.model_copy(update={"next_at": _time_meant(request, each, query.at)}) for each in found]
    if not found and (query.words or query.at):
        return Reply("No reminder fits that. /reminders shows them all.")
    return _listing(request, found, undelivered=_store(request).undelivered())


def reminders(request: Request, words: str = "") -> Reply | None:
    """Takes nothing, something to look for, or a change such as "cancel dentist"."""
    for phrasing in (words, f"{words} reminder") if words else ():
        if isinstance(change := reading.read(phrasing), Change):
            return alter(request, replace(change, is_explicit=True))
    at = reading.read_time(words) if words else None
    return look_up(request, Query("" if at else words, at))


def alter(request: Request, change: Change) -> Reply | None:
    """None if the words only looked like a change to a reminder."""
    candidates = [each for each in _store(request).unfinished(request.now - _LATELY) if _may_change(request, each)]
    if change.words or change.at or change.everything:
        found = [each for each in candidates if _fits(request, each, change.words, change.at)]
        found = [each for each in found if each.next_at] or found * (not change.everything)
    else:
        spoken_of = request.spoken_of("reminder", lately=change.is_explicit)
        found = [each for each in candidates if each.id in spoken_of]
        found = found or candidates * (change.is_explicit and not spoken_of)
    if not found:
        return Reply("No reminder fits that. /reminders shows them all.") if change.is_explicit else None
    if change.everything and change.verb == "cancel":
        return _cancel_all(request, found, change.at, is_filtered=bool(change.words or change.at))
    if len(found) > 1:
        lead = "Which one?" if change.verb in _CHOICES else "Several fit. Say it again with the subject or the time."
        return _listing(request, found, lead=lead, button=_CHOICES.get(change.verb, ("", "")))
    reminder = owned(request, found[0].id)
    match change.verb:
        case "cancel":
            return _cancel_at(request, reminder, change.at)
        case "complete":
            return complete(request, reminder)
        case "nag":
            return _nag(request, reminder)
        case "snooze":
            return snooze(request, reminder, _snoozed_until(request, reminder, change.to))
    return _move(request, reminder, change.at, _in_the_unit_just_used(request, change.to) if change.to else None)


def _in_the_unit_just_used(request: Request, to: Phrase) -> Phrase:
    """After "in 20 minutes", "make it 10" is not ten o'clock; and after "on the 15th", 16 is a day."""
    number = re.fullmatch(r"(?:at )?(\d+)", to.text)
    if not (number and (last := transcript.last_substantial(request.tx, request.conversation.id))):
        return to
    if unit := _UNIT.search(last.text):
        return grammar.parse(f"in {number[1]} {unit[1]}") or to
    is_a_day = re.search(r"\d(st|nd|rd|th)\b", last.text) and len(re.findall(r"\d+", last.text)) == 1
    return (grammar.parse(f"the {number[1]}th") if is_a_day and int(number[1]) > 12 else None) or to


def _move(request: Request, reminder: Reminder, at: Phrase | None, to: Phrase | None) -> Reply:
    """Naming one day of a repeat moves that time alone."""
    sent_at, zone = request.event.sent_at, request.zone
    day = at if at and at.has_day else to.without(TIME_SLOTS) if to and to.days_ahead is not None else None
    if to and day and not to.repeats and reminder.repeat and reminder.due_at:
        one = _time_meant(request, reminder, day) or reminder.due_at
        if isinstance(timing := grammar.amend(to, Timing(one), sent_at, zone), Unclear):
            raise Refused(f"I haven't moved it. {literal(timing.question)}")
        return _skip(request, reminder, one, "Moved, that one time", again_at=timing.first)
    timing = grammar.amend(to, reminder.timing, sent_at, zone) if to else Unclear("To when?")
    return remind.settle(request, Draft(moving=reminder.id, said=to.text if to else ""), timing)


def _skip(request: Request, reminder: Reminder, one: datetime, title: str, **changes: object) -> Reply:
    skipped = [*(time for time in reminder.skipped if time > request.now), one]
    due_at = reminder.due_at
    if due_at == one:
        due_at = reminder.model_copy(update={"skipped": skipped}).regular_after(one, request.zone)
    if one == reminder.again_at:
        changes = {"again_at": None} | changes
    changed = _store(request).change(reminder, skipped=skipped, due_at=due_at, **changes)
    return shown(request, changed, f"{title}: {spell(one, request.zone)}")


def _cancel_at(request: Request, reminder: Reminder, at: Phrase | None) -> Reply:
    """Naming one day of a repeat skips that time alone."""
    one = _time_meant(request, reminder, at) if at and at.has_day and not at.repeats and reminder.repeat else None
    return _skip(request, reminder, one, "Skipped, that one time") if one else cancel(request, reminder)


def _snoozed_until(request: Request, reminder: Reminder, to: Phrase | None) -> datetime:
    """One that has not rung yet is put off from its own time, since a snooze never brings it forward."""
    sent_at = request.event.sent_at
    start = sent_at if reminder.rang_at else max(reminder.timing.first, sent_at)
    if to is None:
        return start + timedelta(seconds=request.settings.reminders.snooze)
    timing = grammar.resolve(to, sent_at, request.zone)
    if isinstance(timing, Timing) and timing.first <= start:
        timing = grammar.resolve(to, start, request.zone)
    if isinstance(timing, Unclear):
        raise Refused(f'I haven\'t snoozed it. {literal(timing.question)} Say "snooze until" and the time.')
    return timing.first


def snooze(request: Request, reminder: Reminder, until: datetime) -> Reply:
    if request.event.kind == "prompt":
        raise Refused("A scheduled prompt cannot schedule anything.")
    if not reminder.next_at:
        remind.check_count(request, reminder.kind)
    due_at = reminder.due_at
    if not reminder.rang_at:  # Its first ring is the one being put off.
        due_at = reminder.regular_after(until, request.zone)
    nags = reminder.nags_left + bool(reminder.nag_every)
    return shown(request, _store(request).change(reminder, due_at=due_at, again_at=until, nags_left=nags), "Snoozed")


def _nag(request: Request, reminder: Reminder) -> Reply:
    gap = remind.nag_gap(request, None)
    again_at = request.now + gap if reminder.rang_at else None
    nagging = _store(request).change(
        reminder, nag_every=gap, nags_left=request.settings.reminders.nags, again_at=again_at
    )
    return shown(request, nagging, "I'll keep reminding you")


def complete(request: Request, reminder: Reminder) -> Reply:
    """A repeating one is done for this time only. If it has not rung lately, that is the time to come."""
    _store(request).note_done(reminder, request.now)
    if not (reminder.repeat and reminder.due_at):
        return shown(request, _store(request).change(reminder, state="done", again_at=None), "Done")
    due_at: datetime | None = reminder.due_at
    if _means_the_next(request, reminder):
        due_at = reminder.regular_after(reminder.due_at, request.zone)
    changed = _store(request).change(reminder, due_at=due_at, again_at=None, state="open" if due_at else "done")
    return shown(request, changed, "Done for now" if due_at else "Done")


def _means_the_next(request: Request, reminder: Reminder) -> bool:
    """A button is on a ring. Words mean today's time if that is nearer than a ring of an earlier day."""
    if not (reminder.rang_at and reminder.due_at):
        return True
    rang_on, today, due_on = (
        at.astimezone(request.zone).date() for at in (reminder.rang_at, request.now, reminder.due_at)
    )
    is_nearer = reminder.due_at - request.now < request.now - reminder.rang_at
    return request.event.kind != "button" and rang_on < today == due_on and is_nearer


def cancel(request: Request, reminder: Reminder) -> Reply:
    cancelled = _store(request).change(reminder, state="cancelled")
    if not _is_from_another(request, reminder):
        return shown(request, cancelled, "Reminder cancelled")
    if reminder.asked_in != request.conversation.id:
        news = Reply(f"{literal(reminder.whom)} refused your reminder: {literal(cards.subject(reminder))}")
        request.tell(chats.get(request.tx, reminder.asked_in), news)
    never = Action(f"Refuse all from {reminder.author}"[:60], f"reminder.bar:{reminder.id}:1")
    return Reply(f"Refused, and {literal(reminder.author)} has been told.", Card(actions=(never,)))


def _is_from_another(request: Request, reminder: Reminder) -> bool:
    if request.conversation.is_room:
        return reminder.kind == "other" and reminder.author_id != request.asker.id
    return reminder.scope_id not in request.audience.readable


def _cancel_all(request: Request, found: list[Reminder], at: Phrase | None, *, is_filtered: bool) -> Reply:
    if not is_filtered and len(found) > 1:
        confirm = Action("Cancel them all", f"reminder.clear:{max(each.id for each in found)}")
        return Reply(f"Cancel all {len(found)} reminders?", Card(actions=(confirm,)))
    cancelled = [_cancel_at(request, owned(request, reminder.id), at) for reminder in found]
    if len(cancelled) == 1:
        return cancelled[0]
    return Reply("\n\n".join([f"{counted(len(found), 'reminder')} changed:", *(each.markdown for each in cancelled)]))


def undo(request: Request, reminder: Reminder) -> Reply:
    """Takes back its last change or, if it has had none, the setting of it."""
    if reminder.version == 0:
        return cancel(request, reminder)
    before = _store(request).before(reminder)
    if before is None:
        raise Refused("There is no change to that reminder left to undo.")
    if reminder.kind == "other" and reminder.state == "cancelled":  # Or a refusal could be undone by whoever asked.
        raise Refused("That reminder was for someone else, so set it again if you need it.")
    restored = _store(request).change(reminder, **{name: getattr(before, name) for name in Plan.model_fields})
    return shown(request, restored, "Undone", can_undo=False)


def press_cancel(request: Request, reminder_id: int) -> Reply:
    return cancel(request, owned(request, reminder_id)).in_its_place()


def press_back(request: Request, reminder_id: int, version: int) -> Reply:
    reminder = owned(request, reminder_id, must_be_open=False)
    if reminder.version != version:
        return shown(request, reminder, "It has changed since, so I undid nothing", can_undo=False)
    return undo(request, reminder).in_its_place()


def press_done(request: Request, reminder_id: int) -> Reply:
    return complete(request, owned(request, reminder_id)).in_its_place()


def press_snooze(request: Request, reminder_id: int, minutes: int) -> Reply:
    until = request.now + timedelta(minutes=min(max(minutes, 1), 1440))
    return snooze(request, owned(request, reminder_id), until).in_its_place()


def press_drop(request: Request, reminder_id: int) -> Reply:
    """Cancels from the list, and shows the list as it is then."""
    cancelled, left = cancel(request, owned(request, reminder_id)), look_up(request, Query())
    return Reply(f"{cancelled.markdown}\n\n{left.text}", left.card, in_place=True, about=cancelled.about)


def press_clear(request: Request, last_id: int) -> Reply:
    found = [each for each in _store(request).upcoming() if each.id <= last_id and _may_change(request, each)]
    return _cancel_all(request, found, None, is_filtered=True).in_its_place()


def press_bar(request: Request, reminder_id: int, barred: int) -> Reply:
    reminder = owned(request, reminder_id, must_be_open=False)
    if not _is_from_another(request, reminder):
        raise Refused("Only the person whom that reminder was for can decide that.")
    store.set_refusal(request.tx, reminder.for_id, reminder.author_id, refused=bool(barred))
    for other in _store(request).upcoming() if barred else ():
        if (other.author_id, other.for_id) == (reminder.author_id, reminder.for_id):
            cancel(request, other)
    action = Action(
        "Allow them again" if barred else "Refuse them all", f"reminder.bar:{reminder.id}:{int(not barred)}"
    )
    text = f"{literal(reminder.author)} can {'no longer' if barred else 'again'} set reminders for you."
    return Reply(text, Card(actions=(action,)), in_place=True)
