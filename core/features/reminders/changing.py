"""Carries out a change that was asked for in words, on the reminder and the time of it that are meant."""

import re
from dataclasses import replace
from datetime import datetime, timedelta

from core.agent.request import Refused, Request
from core.base.i18n import _
from core.base.replies import Action, Reply
from core.base.text import literal
from core.chat import transcript
from core.features.reminders import cards, creating, drafts, intents, managing, occurrences, ringing
from core.features.reminders.drafts import Choice, Draft
from core.features.reminders.intents import ReminderChange, ReminderQuery, ReminderRequest
from core.features.reminders.store import Occurrence, Reminder, Reminders
from core.language.grammars import LANGUAGES
from core.language.time import grammar
from core.language.time.formatting import format_time
from core.language.time.phrase import TIME_SLOTS, Phrase
from core.language.time.recurrence import Timing, Unclear

_DEFAULT_SNOOZE = timedelta(minutes=10)
_NUMBER = re.compile(r"\d+")
_LAST_HOUR = 12


def reminders(request: Request, words: str = "") -> Reply | None:
    """Handle /reminders with nothing, something to look for, or a change such as "cancel dentist"."""
    if change := intents.read_command_change(words):
        return apply_change(request, change)
    at = intents.read_time(words) if words else None
    return managing.look_up(request, ReminderQuery("" if at else words, at))


def apply_change(request: Request, change: ReminderChange) -> Reply | None:
    """Change a reminder, or return None if the words only looked like a change to one."""
    found = _candidates(request, change)
    if not found:
        return Reply(_("No reminder fits that. /reminders shows them all.")) if change.is_explicit else None
    if change.everything and change.verb == "cancel":
        return managing.cancel_all(request, found, change.at, is_filtered=bool(change.words or change.at))
    if len(found) == 1:
        return _change(request, found[0].id, change)
    if not are_twins(found):
        return _ask_which(request, found, change)
    replies = [_change(request, each.id, change) for each in found]
    if not replies[0].about:
        raise Refused(_("I haven't moved it. {question}", question=replies[0].text.partition("\n")[0]))
    return cards.several_changed(replies)


def are_twins(found: list[Reminder]) -> bool:
    """Return whether they are one reminder for several people, so that "it" means them all."""
    is_the_same = len({(each.author_id, each.text, each.timing) for each in found}) == 1
    return is_the_same and len({each.for_id for each in found}) == len(found)


def choose(request: Request, draft_id: int | None, number: int) -> Reply:
    """Carry out a change on the reminder that the asker has now chosen."""
    draft = drafts.drop(request.tx, request.conversation.id, request.asker.id, draft_id)
    if draft is None or draft.choice is None or number >= len(draft.choice.among):
        raise Refused(_("That question is closed, or was put to someone else."))
    at, to = (grammar.parse(said, draft.language) for said in (draft.choice.at, draft.said))
    change = ReminderChange(draft.choice.verb, at=at, to=to, text=draft.subject, language=draft.language)
    return _change(request, draft.choice.among[number], change).in_its_place()


def _candidates(request: Request, change: ReminderChange) -> list[Reminder]:
    unfinished = Reminders(request.tx, request.audience).unfinished(request.now - occurrences.LATELY)
    theirs = [each for each in unfinished if managing.may_change(request, each)]
    if change.words or change.at or change.everything:
        found = [each for each in theirs if managing.fits(request, each, change.words, change.at)]
        return [each for each in found if each.next_at] or (found if not change.everything else [])
    referenced_ids = request.referenced_ids("reminder", lately=change.is_explicit)
    found = [each for each in theirs if each.id in referenced_ids]
    return found or (theirs if change.is_explicit and not referenced_ids else [])


def _change(request: Request, reminder_id: int, change: ReminderChange) -> Reply:
    reminder = managing.owned(request, reminder_id)
    occurrence = _occurrence_meant(request, reminder, change.at)
    match change.verb:
        case "cancel":
            return managing.cancel_at(request, reminder, change.at)
        case "complete":
            return managing.complete(request, reminder, occurrence)
        case "nag":
            return _nag(request, reminder)
        case "rename":
            return managing.rename(request, reminder, change.text)
        case "snooze":
            until = _snoozed_until(request, reminder, occurrence, change.to)
            return managing.snooze(request, reminder, occurrence, until)
    to = _in_the_unit_just_used(request, change.to) if change.to else None
    return _move(request, reminder, occurrence, replace(change, to=to))


def _ask_which(request: Request, found: list[Reminder], change: ReminderChange) -> Reply:
    meant = {each.id: _occurrence_meant(request, each, change.at) for each in found}
    choice = Choice(
        verb=change.verb,
        among=tuple(meant)[: managing.MOST_LISTED_REMINDERS],
        at=change.at.text if change.at else "",
    )
    said = change.to.text if change.to else ""
    draft_id = creating.keep_draft(
        request, Draft(subject=change.text, said=said, language=change.language, choice=choice)
    )

    def button(number: int, reminder: Reminder) -> Action:
        if change.verb == "cancel":
            return cards.cancel_button(number, reminder)
        if change.verb == "complete":
            return cards.done_button(number, reminder, meant[reminder.id])
        return Action(str(number), f"reminder.which:{draft_id}:{number - 1}")

    rows = [managing.shown_at(each, meant[each.id]) for each in found]
    return managing.listing(request, rows, lead=_("Which one?"), button=button)


def _occurrence_meant(request: Request, reminder: Reminder, at: Phrase | None) -> Occurrence:
    """Return the occurrence that a message names, or whose ring it replies to, or else the current one."""
    if at and (named := managing.occurrence_at(request, reminder, at)):
        return named
    reply_to = request.event.reply_to
    target = transcript.locate(request.tx, request.conversation.chat_id, reply_to) if reply_to else None
    key = ringing.occurrence_shown(request.tx, target.id, reminder.id) if target else None
    return managing.occurrence_of(request, reminder, key)


def _in_the_unit_just_used(request: Request, to: Phrase) -> Phrase:
    """Read a bare number in the unit just used.

    After "in 20 minutes", "make it 10" is not ten o'clock; and after "on the 15th", 16 is a day.
    """
    number = to.text.removeprefix(LANGUAGES[to.language].requests.at.format(""))
    last = transcript.last_substantial(request.tx, request.conversation.id) if number.isdecimal() else None
    earlier = intents.read(last.text) if last else None
    was = earlier.when if isinstance(earlier, ReminderRequest) else getattr(earlier, "to", None)
    if was is None or len(_NUMBER.findall(was.text)) != 1:
        return to
    is_same_unit = was.span or (was.month_days and int(number) > _LAST_HOUR)
    return (grammar.parse(_NUMBER.sub(number, was.text), was.language) if is_same_unit else None) or to


def _move(request: Request, reminder: Reminder, occurrence: Occurrence, change: ReminderChange) -> Reply:
    sent_at, zone, to = request.event.sent_at, request.zone, change.to
    if to and (one := _one_to_move(request, reminder, occurrence, change)):
        if isinstance(timing := grammar.amend(to, Timing(one.at), sent_at, zone), Unclear):
            raise Refused(_("I haven't moved it. {question}", question=literal(timing.question)))
        return managing.put_off(
            request, reminder, one, timing.first, _("Moved, that one time: {time}", time=format_time(one.at, zone))
        )
    timing = grammar.amend(to, reminder.timing, sent_at, zone) if to else Unclear(_("To when?"))
    draft = Draft(moving=reminder.id, said=to.text if to else "", language=change.language)
    return creating.set_or_ask(request, draft, timing)


def _one_to_move(
    request: Request, reminder: Reminder, occurrence: Occurrence, change: ReminderChange
) -> Occurrence | None:
    """Return the single time of a repeat that is meant, or None if the whole reminder moves."""
    at, to = change.at, change.to
    if not (to and reminder.repeat) or to.repeats or (at and at.repeats):
        return None
    if (at and at.has_day) or to.shifts:  # "tomorrow's", or "push it back an hour"
        return occurrence
    if to.days_ahead is not None:
        waiting = occurrences.waiting(reminder, request.zone)
        return managing.first_at(request, [occurrence, *waiting], to.without(TIME_SLOTS)) or occurrence
    was_put_off = occurrence in reminder.put_off and not change.words  # "Make that 10", after a snooze
    return occurrence if was_put_off else None


def _snoozed_until(request: Request, reminder: Reminder, occurrence: Occurrence, to: Phrase | None) -> datetime:
    """Return when a snooze ends.

    A length counts from the occurrence's own time if that is still ahead: a snooze never brings it forward.
    """
    sent_at = request.event.sent_at
    start = max(occurrence.at, sent_at)
    if to is None:
        return start + _DEFAULT_SNOOZE
    is_from_now = LANGUAGES[to.language].changes.from_now.match(to.text)
    timing = grammar.resolve(to, start if to.span and not is_from_now else sent_at, request.zone)
    if isinstance(timing, Timing) and timing.first <= start and occurrence.key != reminder.rang_for:
        timing = grammar.resolve(to, start, request.zone)
    if isinstance(timing, Unclear):
        raise Refused(
            _('I haven\'t snoozed it. {question} Say "snooze until" and the time.', question=literal(timing.question))
        )
    return timing.first


def _nag(request: Request, reminder: Reminder) -> Reply:
    nagging = occurrences.nagging(reminder, creating.nag_gap(None), request.settings.reminders.nags, request.now)
    return creating.confirmation(
        request, Reminders(request.tx, request.audience).save(reminder, nagging), _("I'll keep reminding you")
    )
