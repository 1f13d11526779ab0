"""Taking back an event that was added. The button plans a job, as no transaction waits for the calendar's server."""

import hashlib
import logging

from core.agent import toolset
from core.agent.request import Refused, Request
from core.agent.tools import InDoubt, Unavailable
from core.base.i18n import _, pgettext
from core.base.replies import Action, Card, Reply
from core.base.text import literal, one_line, storable
from core.chat import chats, languages, outbox
from core.config.settings import Settings
from core.db import scheduled_jobs
from core.db.runtime import Runtime
from core.db.scheduled_jobs import ScheduledJob
from core.llm.models import Models
from core.net.deadline import Deadline

log = logging.getLogger(__name__)

JOB_KIND = "calendar_undo"


def number_of(call_key: str) -> int:
    """Return the number of the event that a call adds. It fits in a button, and cannot be guessed."""
    return int(hashlib.sha256(call_key.encode()).hexdigest(), 16) % 10**15


def uid_of(number: int) -> str:
    return f"bethink-{number}"


def button(number: int) -> Action:
    return Action(pgettext("button", "Undo"), f"calendar.undo:{number}")


def press(request: Request, number: int) -> None:
    if "calendar" not in toolset.permitted_tools(request, request.tools()).tools:
        raise Refused(_("That button no longer works."))
    request.tx.run(
        "INSERT INTO calendar_undos VALUES (%(number)s, %(conversation_id)s) ON CONFLICT DO NOTHING",
        number=number,
        conversation_id=request.conversation.id,
    )
    scheduled_jobs.plan(request.tx, JOB_KIND, number, request.now, request.conversation.chat_id)


def run(runtime: Runtime, _models: Models, job: ScheduledJob) -> None:
    """Remove the event, which can safely be tried twice, and say how that went."""
    title = None
    has_failed = False
    try:
        title = _remove(runtime.settings, job.subject)
    except (Refused, Unavailable, InDoubt) as error:
        log.warning("calendar.undo_failed %s", error)
        has_failed = True
    with runtime.database.transaction() as tx:
        sql = "DELETE FROM calendar_undos WHERE number = %(number)s RETURNING conversation_id"
        for conversation in chats.get_many(tx, tx.column(sql, number=job.subject)).values():
            with languages.speaking_in(tx, runtime.settings, conversation):
                reply = _failure(job.subject) if has_failed else _success(title)
                outbox.post(tx, runtime.signals, conversation, reply, runtime.clock.now(), scopes=())


def _remove(settings: Settings, number: int) -> str | None:
    """Remove the event and return its title, or None if it was gone."""
    import icalendar

    from core.features.calendar import caldav

    if not settings.caldav_url:
        raise Unavailable("No calendar is set up.")
    with Deadline(settings.tools.timeout) as deadline:
        server = caldav.Server(settings, deadline)
        if (stored := server.created(uid_of(number))) is None:
            return None
        titles = [str(event.get("SUMMARY", "")) for event in icalendar.Calendar.from_ical(stored.text).walk("VEVENT")]
        server.replace(stored, None)
    return one_line(storable("".join(titles[:1])), 200)


def _success(title: str | None) -> Reply:
    if title is None:
        return Reply(_("That event is no longer in the calendar."))
    return Reply(_('I took "{title}" out of the calendar.', title=literal(title)), quotes_outside=True)


def _failure(number: int) -> Reply:
    text = _("The calendar's server did not confirm that, so the event may still be there. You can try again.")
    return Reply(text, Card(actions=(button(number),)))
