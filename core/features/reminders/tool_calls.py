"""What a call of the reminders' tool means: its time, how to say it to a person, and whether it must ask."""

import re
from datetime import datetime

from core.agent import own_words
from core.agent.context import LoopContext
from core.agent.request import Refused, Request
from core.agent.tools import Arguments, Description
from core.base.i18n import N_, _, pgettext
from core.features.reminders import cards, creating, managing, recipients
from core.features.reminders.drafts import Draft
from core.features.reminders.store import Reminder, Reminders
from core.language import changes
from core.language.changes import Subject
from core.language.time.describing import describe_gap, describe_repeat
from core.language.time.formatting import format_time_with_zone
from core.language.time.recurrence import Timing, Unclear
from core.language.time.structured import as_local, from_fields

TITLES = {
    "set": N_("Set a reminder"),
    "list": N_("Look at your reminders"),
    "move": N_("Move a reminder"),
    "rename": N_("Reword a reminder"),
    "snooze": N_("Snooze a reminder"),
    "complete": N_("Mark a reminder as done"),
    "cancel": N_("Cancel a reminder"),
}
_NAMES_UTC = re.compile(r"\b(?:utc|gmt|zulu)\b", re.IGNORECASE)


def bounded(id: int | None) -> int:
    return id if id and 0 < id < 2**63 else 0


def timing_of(request: Request, at: datetime | None, in_seconds: int | None, rrule: str | None) -> Timing:
    sent_at, zone = request.event.sent_at, request.zone
    means_utc = any(_NAMES_UTC.search(entry.text) for entry in request.batch)
    local = as_local(at, sent_at, zone, means_utc=means_utc) if at else None
    timing = from_fields(sent_at, zone, at=local, in_seconds=in_seconds, rrule=rrule)
    if isinstance(timing, Unclear):
        raise Refused(timing.question)
    return timing


def snoozed_until(request: Request, reminder: Reminder, at: datetime | None, in_seconds: int | None) -> datetime:
    """Return when a snooze ends. Seconds count from the occurrence's own time if that is still ahead."""
    occurrence = managing.occurrence_of(request, reminder)
    until = timing_of(request, at, in_seconds, None).first
    if at is None and occurrence.at > request.event.sent_at:
        until += occurrence.at - request.event.sent_at
    return until


def describe(request: Request, arguments: Arguments) -> Description:
    action = arguments["action"]
    if action == "list":
        return Description(_(TITLES[action]))
    if action == "set":
        return _describe_new(request, arguments)
    reminder = managing.owned(request, bounded(arguments["id"]))
    fields = [(pgettext("reminder field", "What"), cards.subject(reminder))]
    if reminder.next_at:
        fields.append((pgettext("reminder field", "When"), format_time_with_zone(reminder.next_at, request.zone)))
    if reminder.repeat:
        fields.append((pgettext("reminder field", "Repeats"), describe_repeat(reminder.repeat, request.zone)))
    if _is_reworded(arguments, reminder):
        label = _("New request for me to carry out") if reminder.kind == "prompt" else _("New text")
        fields.append((label, arguments["text"]))
    if timing := _new_timing(request, arguments, reminder):
        fields.append((_("New time"), format_time_with_zone(timing.first, request.zone)))
        if timing.repeat:
            fields.append((_("Will repeat"), describe_repeat(timing.repeat, request.zone)))
    return Description(_(TITLES[action]), tuple(fields), request.zone.key)


def _describe_new(request: Request, arguments: Arguments) -> Description:
    timing = timing_of(request, arguments["at"], arguments["in_seconds"], arguments["rrule"])
    is_prompt = arguments["style"] == "prompt"
    [recipient], _problems = recipients.find(request, Draft(who=arguments["who"] or "me", is_prompt=is_prompt))
    fields = [(pgettext("reminder field", "What"), arguments["text"])]
    if recipient.kind in ("room", "other"):
        whom = _("everyone here") if recipient.kind == "room" else recipient.account.name
        fields.append((pgettext("reminder field", "For"), whom))
    fields.append((pgettext("reminder field", "When"), format_time_with_zone(timing.first, request.zone)))
    if timing.repeat:
        fields.append((pgettext("reminder field", "Repeats"), describe_repeat(timing.repeat, request.zone)))
    if arguments["style"] == "until_done":
        fields.append((pgettext("reminder field", "Until done"), describe_gap(creating.nag_gap(None))))
    title = _("Schedule a request that I then carry out by myself") if is_prompt else _(TITLES["set"])
    return Description(title, tuple(fields), f"{request.zone.key}:{recipient.account.id}")


def _is_reworded(arguments: Arguments, reminder: Reminder) -> bool:
    return arguments["action"] in ("move", "rename") and arguments["text"].strip() not in ("", reminder.text)


def _new_timing(request: Request, arguments: Arguments, reminder: Reminder) -> Timing | None:
    at, in_seconds, rrule = arguments["at"], arguments["in_seconds"], arguments["rrule"]
    if arguments["action"] == "snooze":
        return Timing(snoozed_until(request, reminder, at, in_seconds))
    if arguments["action"] in ("move", "rename") and (at or in_seconds or rrule):
        return timing_of(request, at, in_seconds, rrule)
    return None


def is_harmless(loop_context: LoopContext, arguments: Arguments) -> bool:
    """Return whether it sets a plain reminder that nobody else sees, or is a change that the asker has named."""
    with loop_context.fenced() as request:
        if arguments["action"] != "set":
            return _is_named(request, arguments, managing.owned(request, bounded(arguments["id"])))
        if arguments["style"] == "prompt" or request.conversation.is_room:
            return False
        [recipient], _problems = recipients.find(request, Draft(who=arguments["who"] or "me"))
        return recipient.kind == "own"


def _is_named(request: Request, arguments: Arguments, reminder: Reminder) -> bool:
    """Return whether the asker's words name this change for this reminder, and for no other."""
    if _is_reworded(arguments, reminder) or arguments["rrule"]:
        return False
    timing = _new_timing(request, arguments, reminder)
    said = own_words.of(request)

    def names(candidate: Reminder) -> bool:
        subject = Subject("reminder", [candidate.text], may_be_shortened=True)
        if timing:
            return own_words.name_move(request, subject, reminder.timing, timing.first)
        return changes.is_named(said, "tick" if arguments["action"] == "complete" else "remove", subject)

    others = (each for each in Reminders(request.tx, request.audience).upcoming() if each.id != reminder.id)
    return names(reminder) and not any(map(names, others))
