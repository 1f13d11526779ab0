"""Today, in the chat."""

from core import errands
from core.act.request import Refused, Request
from core.act.tools import Outcome, skill
from core.replies import Reply
from core.text import literal
from core.vault import store, today

REFRESH, BACKLOG = "agenda refresh", "agenda backlog"
"""Errands whose subject is a vault."""


def _today(request: Request) -> Reply:
    day = today.gather(request.tx, request.audience, request.zone, request.now)
    return today.as_reply(day, request.settings.nudges.brief_items) or Reply("Nothing is open today.")


def agenda_command(request: Request, words: str) -> Reply:
    if words.lower() in ("", "today"):
        return _today(request)
    if (wanted := f"agenda {words.lower()}") not in (REFRESH, BACKLOG):
        raise Refused("Say /agenda, /agenda refresh or /agenda backlog.")
    if not (vaults := store.readable(request.tx, request.audience)):
        raise Refused(
            "That is for a vault, and there is none here. On the server, `bethink vault add DIR` attaches one."
        )
    for vault in vaults:
        errands.plan(request.tx, wanted, vault.id, request.now, request.conversation.chat_id)
    problems = "".join(f"\n{literal(vault.problem)}" for vault in vaults if vault.problem)
    return Reply(
        (
            "I'm reading your notes again, and renewing the pages."
            if wanted == REFRESH
            else "I'm writing Agenda/Backlog.md."
        )
        + problems
    )


@skill("reads", triggers=("my agenda", "what's on today", "my day look like", "plan my day", "what do i have today"))
def agenda(request: Request) -> Outcome:
    """See today's schedule, reminders and tasks."""
    reply = _today(request)
    return Outcome(reply.text, drawn_from=reply.about, is_outside=reply.quotes_outside)
