"""When a request would ring, and what it would say, as far as its own words tell. Pure."""

from dataclasses import replace
from datetime import datetime
from zoneinfo import ZoneInfo

from core.base.i18n import _
from core.features.reminders.reading.parsed import Lead, ReminderRequest
from core.language.time import grammar
from core.language.time.formatting import format_clock, format_date, format_time, format_zone
from core.language.time.loose import ahead_by
from core.language.time.once import HOUR, PARTS, midnight
from core.language.time.phrase import Phrase
from core.language.time.recurrence import Timing, Unclear
from core.language.time.zones import from_wall_clock, wall_clock


def ring_timing(wanted: ReminderRequest, said_at: datetime, zone: ZoneInfo) -> Timing | Unclear:
    timing = stated_timing(wanted.when, wanted.lead, said_at, zone)
    return counted_back(timing, wanted.lead, said_at, zone) if wanted.lead and isinstance(timing, Timing) else timing


def stated_timing(when: Phrase | None, lead: Lead | None, said_at: datetime, zone: ZoneInfo) -> Timing | Unclear:
    """Return the time that was given. With a lead, that is its event's."""
    if lead and not is_exact_enough(when, lead):
        if when and when.has_day:
            return Unclear(_('At what time is "{event}"? I will count back from that.', event=lead.event))
        return Unclear(_('When is "{event}"? I will count back from that.', event=lead.event))
    if when is None:
        return Unclear(_("When should I remind you?"))
    timing = grammar.resolve(when, said_at, zone)
    if isinstance(timing, Timing) and lead is None and _may_be_monthly(when):
        monthly = grammar.resolve(replace(when, is_habit=True), said_at, zone)
        if isinstance(monthly, Timing):
            return Unclear(_("Once, or every month?"), (timing, monthly))
    return timing


def _may_be_monthly(when: Phrase) -> bool:
    """Return whether it is "the first Monday of the month", which names no month."""
    return bool(when.nths) and not (when.repeats or when.months or when.period or when.is_confirmed)


def is_exact_enough(when: Phrase | None, lead: Lead) -> bool:
    """Return whether a lead can count back from it. Minutes cannot from "tomorrow", nor days from "next week"."""
    if when is None:
        return False
    if lead.span.seconds:
        return bool(when.clocks or (when.span and when.span.seconds))
    return bool(when.span or (when.has_day and when.filled != {"period"}))


def counted_back(event: Timing, lead: Lead, said_at: datetime, zone: ZoneInfo) -> Timing | Unclear:
    start = event
    if lead.in_the_evening:
        evening = midnight(wall_clock(event.first, zone).date()) + PARTS["night"] * HOUR
        start = Timing(from_wall_clock(evening, zone))
    if timing := ahead_by(start, lead.span, said_at, zone):
        return timing
    time = format_time(event.first, zone)
    return Unclear(_("I can't ring that long before {time}. When should I remind you?", time=time))


def with_event_time(subject: str, event: Timing, lead: Lead, zone: ZoneInfo) -> str:
    """Return the subject with its event's time, if it is only that event's name: "my flight" alone tells little.

    The zone is named, since the text outlasts a change of zone. Only a repeat that keeps its local time needs none.
    """
    if subject != lead.event:
        return subject
    wall = wall_clock(event.first, zone)
    if event.repeat and not (event.repeat.zone or event.repeat.is_elapsed):
        return f"{subject} ({format_clock(wall.time())})"
    if event.repeat:
        own_zone = event.zone or zone
        return f"{subject} ({format_clock(wall_clock(event.first, own_zone).time())} {format_zone(own_zone)})"
    if lead.span.seconds:
        return f"{subject} ({format_time(event.first, zone)} {format_zone(zone)})"
    return f"{subject} ({format_date(wall.date())})"
