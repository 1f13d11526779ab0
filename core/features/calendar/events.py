"""Reading and changing iCalendar objects. Whatever a change does not concern is kept as it was."""

from collections.abc import Iterable
from copy import deepcopy
from dataclasses import dataclass
from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

import recurring_ical_events
from icalendar import Calendar, Component, Event

from core.agent.request import Refused
from core.base.text import one_line
from core.features.calendar.caldav import Stored
from core.features.calendar.spans import Span, instant

_RULES = ("RRULE", "RDATE", "EXRULE", "EXDATE")
_ZONE_YEARS = 20  # for which a zone's changes are written out


@dataclass(frozen=True)
class Occurrence:
    stored: Stored
    title: str
    span: Span
    location: str
    notes: str
    slot: date | None
    """Where its series first put it, if it has one."""


def occurrences(
    objects: Iterable[Stored], start: datetime, end: datetime, zone: ZoneInfo
) -> tuple[list[Occurrence], int]:
    """Return the occurrences in order, and the number of objects that could not be read."""
    found: list[Occurrence] = []
    unreadable = 0
    for stored in objects:
        try:
            found += _expand(stored, start.astimezone(zone), end.astimezone(zone))
        except Exception:  # A damaged object can raise anything, and must not hide the others.
            unreadable += 1
    return sorted(found, key=lambda each: (instant(each.span.start, zone), each.title)), unreadable


def _expand(stored: Stored, start: datetime, end: datetime) -> list[Occurrence]:
    calendar = Calendar.from_ical(stored.text)
    repeats = any(name in event for event in calendar.events for name in ("RRULE", "RDATE", "RECURRENCE-ID"))
    # The library adds the length to the start on the wall clock, which is an hour out when the clocks change.
    stated = calendar.events[0].decoded("DTEND", None) if calendar.events and not repeats else None
    exact_end = stated if isinstance(stated, datetime) and stated.tzinfo else None
    return [
        Occurrence(
            stored,
            one_line(str(event.get("SUMMARY", "")), 200) or "(no title)",
            Span(event["DTSTART"].dt, exact_end or event["DTEND"].dt),
            one_line(str(event.get("LOCATION", "")), 200),
            one_line(str(event.get("DESCRIPTION", "")), 200),
            event["RECURRENCE-ID"].dt if repeats else None,
        )
        for event in recurring_ical_events.of(calendar).between(start, end)
        if str(event.get("STATUS", "")).upper() != "CANCELLED"
    ]


def new(uid: str, title: str, span: Span, now: datetime, *, location: str, notes: str, repeat: str | None) -> bytes:
    event = Event()
    for name, text in (("UID", uid), ("SUMMARY", title), ("LOCATION", location), ("DESCRIPTION", notes)):
        if text:
            event.add(name, text)
    if repeat:
        event.add("RRULE", {"FREQ": repeat.upper()})
    _place(event, span)
    event.add("DTSTAMP", now.astimezone(UTC))
    calendar = Calendar()
    calendar.add("VERSION", "2.0")
    calendar.add("PRODID", "-//Bethink//EN")
    calendar.add_component(event)
    return _written(calendar, span.start)


def moved(occurrence: Occurrence, span: Span, now: datetime, zone: ZoneInfo) -> bytes:
    calendar = Calendar.from_ical(occurrence.stored.text)
    series, event = _parts(calendar, occurrence, zone)
    if event is None:
        assert series is not None
        event = deepcopy(series)
        for name in _RULES:
            event.pop(name, None)
        event.add("RECURRENCE-ID", occurrence.slot)
        calendar.add_component(event)
    _place(event, span)
    _revise(event, now)
    return _written(calendar, min(span.start, occurrence.span.start, key=lambda when: when.year))


def removed(occurrence: Occurrence, now: datetime, zone: ZoneInfo) -> bytes | None:
    """Return what is left of its object without it, if anything."""
    calendar = Calendar.from_ical(occurrence.stored.text)
    series, event = _parts(calendar, occurrence, zone)
    calendar.subcomponents = [each for each in calendar.subcomponents if each is not event]
    if series is not None:
        series.add("EXDATE", occurrence.slot)
        _revise(series, now)
    # Servers refuse a series with nothing left in it.
    if not calendar.events or next(recurring_ical_events.of(calendar).all(), None) is None:
        return None
    return _written(calendar, occurrence.span.start)


def _parts(calendar: Calendar, occurrence: Occurrence, zone: ZoneInfo) -> tuple[Component | None, Component | None]:
    """Return the series that it belongs to, and the component that is its alone."""
    if occurrence.slot is None:
        return None, calendar.events[0]
    exceptions = [event for event in calendar.events if "RECURRENCE-ID" in event]
    if any("RANGE" in event["RECURRENCE-ID"].params for event in exceptions):
        raise Refused("That series was changed from one date onwards, so please change it in a calendar app.")
    slot = instant(occurrence.slot, zone)
    return (
        next((event for event in calendar.events if "RECURRENCE-ID" not in event), None),
        next((event for event in exceptions if instant(event.decoded("RECURRENCE-ID"), zone) == slot), None),
    )


def _place(event: Component, span: Span) -> None:
    for name in ("DTSTART", "DTEND", "DURATION"):
        event.pop(name, None)
    event.add("DTSTART", span.start)
    if span.end != span.start:
        event.add("DTEND", span.end)


def _revise(event: Component, now: datetime) -> None:
    """Raise the event's sequence number and stamps, without which other clients keep their own copy."""
    sequence = int(event.get("SEQUENCE", 0)) + 1
    for name, value in (
        ("SEQUENCE", sequence),
        *((name, now.astimezone(UTC)) for name in ("DTSTAMP", "LAST-MODIFIED")),
    ):
        event.pop(name, None)
        event.add(name, value)


def _written(calendar: Calendar, earliest: date) -> bytes:
    calendar.add_missing_timezones(date(earliest.year - 1, 1, 1), date(earliest.year + _ZONE_YEARS, 1, 1))
    return bytes(calendar.to_ical())
