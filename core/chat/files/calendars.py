"""The events and to-dos of an iCalendar file, as a person would list them."""

from collections.abc import Iterator
from datetime import date, datetime, timedelta
from typing import Any

from icalendar import Calendar

_FIELDS = {
    "RRULE": "Repeats",
    "EXDATE": "Except",
    "RECURRENCE-ID": "Instead of the one at",
    "STATUS": "Status",
    "LOCATION": "Where",
    "ORGANIZER": "Organiser",
    "ATTENDEE": "Invited",
    "URL": "Link",
    "DESCRIPTION": "Notes",
}


def text_of(unfolded: str) -> str:
    """Return a block for each entry, or the file as it is if it has none that can be read."""
    try:
        calendars = Calendar.from_ical(unfolded, multiple=True)
        entries = [each for calendar in calendars for each in calendar.walk() if each.name in ("VEVENT", "VTODO")]
        return "\n\n".join("\n".join(_entry(each)) for each in entries) or unfolded
    except ValueError:
        return unfolded


def _entry(entry: Any) -> Iterator[str]:
    yield f"{'Event' if entry.name == 'VEVENT' else 'To-do'}: {entry.get('SUMMARY', '(no title)')}"
    if entry.name == "VEVENT" and "DTSTART" in entry:
        yield f"When: {_span(entry.start, entry.end)}"
    if "DUE" in entry:
        yield f"Due: {_moment(entry['DUE'].dt)}"
    for name, label in _FIELDS.items():
        values = entry.get(name, [])
        if shown := ", ".join(map(_value, values if isinstance(values, list) else [values])):
            yield f"{label}: {shown}"


def _span(start: date, end: date) -> str:
    if not isinstance(start, datetime):
        last = max(end - timedelta(days=1), start)  # The format gives the day after the last.
        return f"{_moment(start)}, all day" if last == start else f"{_moment(start)} to {_moment(last)}, all day"
    return _moment(start) if end == start else f"{_moment(start)} to {_moment(end)}"


def _moment(when: date) -> str:
    if not isinstance(when, datetime):
        return f"{when:%a %Y-%m-%d}"
    return f"{when:%a %Y-%m-%d %H:%M}" + (
        f" ({getattr(when.tzinfo, 'key', None) or f'UTC{when:%z}'})" if when.tzinfo else ""
    )


def _value(value: Any) -> str:
    if hasattr(value, "dts") or hasattr(value, "dt"):
        return ", ".join(_moment(each.dt) for each in getattr(value, "dts", [value]))
    if not isinstance(value, str):
        return str(value.to_ical().decode())
    name = getattr(value, "params", {}).get("CN")
    address = value.removeprefix("mailto:").removeprefix("MAILTO:")
    return f"{name} <{address}>" if name else address
