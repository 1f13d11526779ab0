"""What a call of the calendar's tool means: how to say it to a person, and whether it must ask."""

from datetime import date, datetime
from zoneinfo import ZoneInfo

from core.agent import own_words, permissions
from core.agent.context import LoopContext
from core.agent.request import Refused, Request
from core.agent.toolbox import CHECK_TIMEOUT
from core.agent.tools import Arguments, Description, ToolContext, Unavailable
from core.base.i18n import N_, _, pgettext
from core.base.replies import Card, Reply
from core.config.settings import Settings
from core.features.calendar import spans, undoing
from core.features.calendar.spans import DAY, Span
from core.language.changes import Subject
from core.language.time.formatting import format_clock, format_date, format_time, format_time_with_zone, format_zone
from core.language.time.recurrence import Timing
from core.net.deadline import Deadline

TITLES = {
    "list": N_("Look at the calendar"),
    "add": N_("Add an event to the calendar"),
    "move": N_("Move an event in the calendar"),
    "remove": N_("Remove an event from the calendar"),
}
_REPEATS = {
    "daily": N_("every day"),
    "weekly": N_("every week"),
    "monthly": N_("every month"),
    "yearly": N_("every year"),
}


def describe(request: Request, arguments: Arguments) -> Description:
    fields = _fields(arguments, request.now, request.zone)
    return Description(_(TITLES[arguments["action"]]), fields, request.zone.key)


def confirm(context: ToolContext, arguments: Arguments) -> Reply | None:
    if arguments["action"] != "add":
        return None
    undo = undoing.button(undoing.number_of(context.key))
    return Reply(card=Card(_("Added to the calendar"), _fields(arguments, context.now, context.zone), (undo,)))


def _fields(arguments: Arguments, now: datetime, zone: ZoneInfo) -> tuple[tuple[str, str], ...]:
    start, end, new_start, new_end = (
        spans.as_intended(arguments[name], now, zone) for name in ("start", "end", "new_start", "new_end")
    )

    def point(written: str) -> str:
        return _format_point(spans.read(written, zone), zone) if written else ""

    is_new = arguments["action"] == "add"
    fields = (
        (_("Event"), arguments["title"]),
        (
            pgettext("event field", "When"),
            _format_span(spans.between(start, end, zone), zone) if is_new else point(start),
        ),
        (pgettext("event field", "Until"), "" if is_new else point(end)),
        (_("New time"), point(new_start)),
        (_("New end"), point(new_end)),
        (pgettext("event field", "Where"), arguments["location"]),
        (pgettext("event field", "Notes"), arguments["notes"]),
        (pgettext("event field", "Repeats"), _(_REPEATS.get(arguments["repeat"], ""))),
        (pgettext("event field", "Which"), _("the whole series") if arguments["series"] else ""),
    )
    return tuple((label, value) for label, value in fields if value)


def _format_point(when: date, zone: ZoneInfo) -> str:
    return format_time_with_zone(when, zone) if isinstance(when, datetime) else format_date(when)


def _format_span(span: Span, zone: ZoneInfo) -> str:
    if span.is_all_day:
        days = dict.fromkeys([format_date(span.start), format_date(span.end - DAY)])
        return _("{days}, all day", days=" – ".join(days))
    start, end = (spans.instant(each, zone).astimezone(zone) for each in (span.start, span.end))
    until = format_clock(end.time()) if end.date() == start.date() else format_time(end, zone)
    return f"{format_time(start, zone)} – {until} ({format_zone(zone)})"


def is_harmless(loop_context: LoopContext, arguments: Arguments) -> bool:
    """Return whether it adds to the owner's own calendar, or is a move that they have named.

    A removal is never harmless, as it cannot be undone.
    """
    if arguments["action"] == "remove" or not loop_context.asker.runs_install:
        return False
    if arguments["action"] == "add" and not loop_context.has_outside_text:
        return True
    with loop_context.fenced() as request:
        if arguments["action"] == "move":
            return _is_named_move(request, arguments)
        members_read_it = permissions.chosen(request.tx, "member").get("calendar", "deny") != "deny"
    return not (members_read_it or _may_be_shared(loop_context.runtime.settings))


def _is_named_move(request: Request, arguments: Arguments) -> bool:
    zone = request.zone
    start, new_start = (
        spans.read(spans.as_intended(arguments[name], request.now, zone), zone) for name in ("start", "new_start")
    )
    if arguments["new_end"] or not isinstance(start, datetime):
        return False
    if not isinstance(new_start, datetime):
        new_start = datetime.combine(new_start, start.timetz())
    return own_words.name_move(request, Subject("event", [arguments["title"]]), Timing(start), new_start)


def _may_be_shared(settings: Settings) -> bool:
    from core.features.calendar import caldav

    if settings.calendar_shared:
        return True
    try:
        with Deadline(CHECK_TIMEOUT) as deadline:
            return caldav.Server(settings, deadline).is_shared()
    except (Refused, Unavailable):
        return True
