"""Today, in the chat."""

from collections.abc import Sequence

from core.agent.request import Refused, Request
from core.agent.tools import ToolOutcome, internal_tool
from core.base.i18n import _
from core.base.replies import Reply
from core.base.text import literal
from core.db import scheduled_jobs
from core.features.agenda import today
from core.features.agenda.brief import BRIEF_ITEMS
from core.features.vault import review, store
from core.features.vault.folder import Missing
from core.features.vault.review import PageUpdater
from core.features.vault.store import Vault
from core.people import accounts

REFRESH, BACKLOG = "agenda refresh", "agenda backlog"
"""Jobs whose subject is a vault."""


def _today(request: Request) -> Reply:
    day = today.gather(request.tx, request.audience, request.zone, request.now)
    return today.as_reply(day, BRIEF_ITEMS) or Reply(_("Nothing is open today."))


def agenda_command(request: Request, words: str) -> Reply:
    if words.lower() in ("", "today"):
        return _today(request)
    if (wanted := f"agenda {words.lower()}") not in (REFRESH, BACKLOG):
        raise Refused(_("Say /agenda, /agenda refresh or /agenda backlog."))
    if not (vaults := store.readable(request.tx, request.audience)):
        raise Refused(
            _("That is for a vault, and there is none here. On the server, `bethink vault add DIR` attaches one.")
        )
    for vault in vaults:  # The job looks for changed notes, and finishes whatever has to wait.
        scheduled_jobs.plan(request.tx, wanted, vault.id, request.now, request.conversation.chat_id)
    pages = review.LIVE if wanted == REFRESH else ["Backlog"]
    if problems := [literal(problem) for vault in vaults if (problem := _refresh_pages(request, vault, pages))]:
        return Reply("\n".join(problems))
    return Reply(
        _("I've read the pages, and am looking for changed notes.")
        if wanted == REFRESH
        else _("See Agenda/Backlog.md.")
    )


def as_specialist(request: Request) -> Reply | None:
    """Answer @agenda if it is used as the command is."""
    words = request.text.strip()
    if words.lower() not in ("", "today", "refresh", "backlog") or any(each.has_attachments for each in request.batch):
        return None
    return agenda_command(request, words)


def _refresh_pages(request: Request, vault: Vault, pages: Sequence[str]) -> str:
    """Rewrite these pages now, so that the next message finds what was written. Return the problem, if any."""
    assert vault.account_id
    account = accounts.get(request.tx, vault.account_id)
    updater = PageUpdater(request.tx, request.settings, request.signals, request.now, vault, account, request.features)
    for page in pages:
        try:
            updater.update(page, is_asked=True)
        except Missing as missing:
            return _(
                "The vault {name} is missing ({cause}). Its index is kept.",
                name=vault.root.name,
                cause=str(missing).lower(),
            )
        except OSError as error:
            return review.unwritable(page, error)
    return ""


@internal_tool(
    "reads", triggers=("my agenda", "what's on today", "my day look like", "plan my day", "what do i have today")
)
def agenda(request: Request) -> ToolOutcome:
    """See today's schedule, reminders and tasks."""
    reply = _today(request)
    return ToolOutcome(reply.text, drawn_from=reply.about, is_outside=reply.quotes_outside)
