"""When words may go to a search engine or to the weather service without asking."""

from core import hooks
from core.agent import exposure
from core.agent.context import LoopContext
from core.agent.journal import Journal
from core.agent.named_reads import has_words
from core.agent.request import Request
from core.agent.tools import Arguments
from core.base.i18n import _, format_list
from core.features.web import engines, towns
from core.language import inflection

_RECENT_MESSAGES = 30
_MOST_MATCHES = 200


def reason_to_ask_before_searching(loop_context: LoopContext, _arguments: Arguments) -> str | None:
    """Ask before a person's first search. Bethink's own curiosity asks each time, and by itself."""
    with loop_context.fenced() as request:
        if _is_curiosity(request) or _has_searched(loop_context.journal) or _has_agreed(request):
            return None
        return _(
            "This is your first search. Its words go to {engines}. If you approve, I search without asking from now"
            " on, and show what I searched for.",
            engines=format_list(engines.destinations(request.settings)),
        )


def note_agreement(hook: hooks.TurnEnded) -> None:
    """Record the agreement of someone whose search was sent, which it cannot have been without one."""
    request = hook.request
    if _has_searched(hook.journal) and not _is_curiosity(request):
        request.tx.run(
            "INSERT INTO search_consents VALUES (%(id)s, %(destination)s, %(now)s) ON CONFLICT DO NOTHING",
            id=request.asker.person_id,
            destination=_destination(request),
            now=request.now,
        )


def gives_nothing_away(loop_context: LoopContext, arguments: Arguments) -> bool:
    """Return whether no private text is in view, or else each word is the asker's, in any form, or the web's."""
    journal, tool_set = loop_context.journal, loop_context.tool_set
    with loop_context.fenced() as request:
        if not exposure.has_private_text(request, loop_context.in_view, journal, tool_set):
            return True
        public = [result.whole_report for result in exposure.public_results(request, journal, tool_set)]
        said = [loop_context.own_words, *_recently_said(request)]
    forms = [form for text in said for form in inflection.forms_in(text)]
    return has_words("\n".join([*said, *forms, *public]), arguments["query"])


def reason_to_ask_about_place(loop_context: LoopContext, arguments: Arguments) -> str | None:
    if is_named_place(loop_context, arguments):
        return None
    return _("You have not named this place, and it would go to Open-Meteo.")


def is_named_place(loop_context: LoopContext, arguments: Arguments) -> bool:
    """Return whether the asker has written the town, at any time. What follows its comma is never sent."""
    town, _region = towns.split(arguments["place"])
    if towns.is_written_in(f"{loop_context.own_words}\n{loop_context.approved_plan}", town):
        return True
    with loop_context.fenced() as request:
        said = request.tx.column(
            """
            SELECT text FROM messages WHERE scope_id = ANY(%(scopes)s) AND author_id = %(id)s AND origin = 'member'
            AND strpos(lower(text), lower(%(town)s)) > 0 LIMIT %(most)s
            """,
            scopes=list(request.audience.readable),
            id=request.asker.id,
            town=town,
            most=_MOST_MATCHES,
        )
    return any(towns.is_written_in(text, town) for text in said)


def _recently_said(request: Request) -> list[str]:
    return request.tx.column(
        """
        SELECT text FROM messages WHERE conversation_id = %(here)s AND author_id = %(id)s AND origin = 'member'
        ORDER BY id DESC LIMIT %(most)s
        """,
        here=request.conversation.id,
        id=request.asker.id,
        most=_RECENT_MESSAGES,
    )


def _is_curiosity(request: Request) -> bool:
    return request.event.kind == "thread"


def _has_searched(journal: Journal) -> bool:
    return any(each.call.name == "search_web" and each.ending in ("done", "failed") for each in journal.results)


def _has_agreed(request: Request) -> bool:
    sql = "SELECT FROM search_consents WHERE person_id = %(id)s AND destination = %(destination)s"
    return bool(request.tx.run(sql, id=request.asker.person_id, destination=_destination(request)))


def _destination(request: Request) -> str:
    return ", ".join(engines.destinations(request.settings))
