"""What the calendar tool does. Events go by title and start, which whoever approves a change can read."""

from datetime import date, datetime, timedelta

from core.agent.request import Refused
from core.agent.tools import ToolContext, Unavailable
from core.base.text import literal, one_line, pluralize, storable
from core.features.calendar import caldav, events, spans, undoing
from core.features.calendar.events import Occurrence
from core.features.calendar.spans import DAY, Span, instant
from core.net.deadline import Deadline

_USUAL_LIST = timedelta(days=7)
_LONGEST_LIST = timedelta(days=367)


class Agenda:
    def __init__(self, context: ToolContext, deadline: Deadline) -> None:
        self._visit = context
        self._zone = context.zone
        self._deadline = deadline
        self._server = caldav.Server(context.settings, deadline)

    def show(self, start: str, end: str, words: str) -> str:
        first = spans.read(start, self._zone) if start else self._visit.now.astimezone(self._zone).date()
        last = spans.read(end, self._zone) if end else None
        stop = first + _USUAL_LIST if last is None else last if isinstance(last, datetime) else last + DAY
        window = Span(instant(first, self._zone), instant(stop, self._zone))
        if not timedelta() < window.length(self._zone) <= _LONGEST_LIST:
            raise Refused("The end must be after the start, and within a year of it.")
        found, unreadable = self._between(first, stop)
        rows = [self._row(each) for each in found if words.casefold() in each.title.casefold()]
        heading = f"{pluralize(len(rows), 'event')} from {window.said(self._zone)} ({self._zone.key})."
        if unreadable:
            heading += f" {pluralize(unreadable, 'other')} could not be read."
        return storable("\n".join([heading, *rows]))

    def add(self, title: str, start: str, end: str, *, location: str, notes: str, repeat: str | None) -> str:
        span = spans.between(start, end, self._zone)
        uid = undoing.uid_of(undoing.number_of(self._visit.key))
        now = self._visit.now
        self._server.create(uid, events.new(uid, title, span, now, location=location, notes=notes, repeat=repeat))
        return f'Added "{title}": {span.said(self._zone)}{f", repeating {repeat}" if repeat else ""}.'

    def move(self, title: str, start: str, new_start: str, new_end: str) -> str:
        found = self._find(title, start)
        if isinstance(found.span.start, datetime) and len(new_start.strip()) == 10 and not new_end:
            # "Move it to Friday" keeps its time of day.
            new_start = f"{new_start.strip()}T{instant(found.span.start, self._zone).astimezone(self._zone):%T}"
        span = spans.between(new_start, new_end, self._zone, like=found.span)
        self._server.replace(found.stored, events.moved(found, span, self._visit.now, self._zone))
        said = f'Moved "{found.title}" from {found.span.said(self._zone)} to {span.said(self._zone)}.'
        return said + (" The rest of its series is unchanged." if found.slot else "")

    def remove(self, title: str, start: str, *, series: bool) -> str:
        found = self._find(title, start)
        left = None if series else events.removed(found, self._visit.now, self._zone)
        self._server.replace(found.stored, left)
        if series and found.slot:
            return f'Removed the whole series "{found.title}".'
        said = f'Removed "{found.title}": {found.span.said(self._zone)}.'
        return said + (" The rest of its series is unchanged." if left else "")

    def _between(self, start: date, end: date) -> tuple[list[Occurrence], int]:
        first = instant(start, self._zone)
        last = instant(end, self._zone)
        # The server does not know the person's zone, in which all-day events begin and end.
        objects = self._server.between(first - DAY, last + DAY)
        try:
            return self._deadline.wait_for(lambda: events.occurrences(objects, first, last, self._zone))
        except TimeoutError:
            raise Unavailable("The calendar took too long to read. Ask for fewer days.") from None

    def _find(self, title: str, start: str) -> Occurrence:
        when = spans.read(start, self._zone)
        day = instant(when, self._zone).astimezone(self._zone).date()
        that_day, _ = self._between(day, day + DAY)
        found = [each for each in that_day if each.title.casefold() == one_line(title, 200).casefold()]
        exact = [each for each in found if instant(each.span.start, self._zone) == instant(when, self._zone)]
        if isinstance(when, datetime) or (exact and all(each.span.is_all_day for each in found)):
            found = exact
        if len(found) == 1:
            return found[0]
        rows = "".join(f"\n- {literal(each.title)}: {each.span.said(self._zone)}" for each in (found or that_day)[:20])
        if found:
            raise Refused(f"Several events fit. Give the time, or if that is the same, use a calendar app.{rows}")
        raise Refused(f"No event has that title and start. That day has{':' + rows if rows else ' none.'}")

    def _row(self, occurrence: Occurrence) -> str:
        details = [f'{occurrence.span.said(self._zone)}: "{occurrence.title}"']
        if occurrence.location:
            details.append(f"at {occurrence.location}")
        if occurrence.slot:
            details.append("repeats")
        if occurrence.notes:
            details.append(f"notes: {occurrence.notes}")
        return "; ".join(details)
