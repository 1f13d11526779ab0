"""Bethink's own source, for the owner's @code. It writes proposals to one folder of their vault, and nothing else."""

import re
from typing import Annotated, Literal

from pydantic import Field

from core.agent.request import Refused, Request
from core.agent.tools import ToolOutcome, internal_tool
from core.base.audience import Audience
from core.base.i18n import N_, _
from core.base.replies import Reply
from core.base.text import literal, one_line, storable
from core.features.vault import folder, saving, service, store
from core.features.vault.folder import Missing

_FOLDER = "Codebase"
_LONGEST = 50_000
_SAME_NAME = 20


def refusal(request: Request) -> Reply | None:
    """Return a refusal if the sender may not use @code."""
    if not request.asker.runs_install or request.conversation.is_room:
        return Reply(_("@code is only for my owner, in a private chat."))
    if not request.settings.code_specialist:
        return Reply(_("@code is off. Set `BETHINK_CODE_SPECIALIST=true` and restart me to use it."))
    return None


@internal_tool(
    "keeps",
    read_actions=("search", "open"),
    triggers=("your source code",),
    titles={
        "search": N_("Look at my source code"),
        "open": N_("Look at my source code"),
        "propose": N_("Write down a proposed change to my code"),
    },
    labels={"query": N_("Subject"), "proposal": N_("Text")},
)
def code(
    request: Request,
    action: Literal["search", "open", "propose"],
    query: Annotated[str, Field(description="words to search for, the path to open, or the proposal's title")],
    start: int = 0,
    proposal: Annotated[str, Field(description="Markdown")] = "",
) -> ToolOutcome:
    """Search or open your own source code, or write down a proposed change."""
    source = store.of_source(request.tx)
    if not (source and request.settings.code_specialist and request.asker.runs_install):
        raise Refused("The source is not indexed. `bethink run` indexes it, given `BETHINK_CODE_SPECIALIST=true`.")
    if action == "propose":
        path = _write(request, query, proposal)
        return ToolOutcome(
            f"Written to {path}. No code was changed.", Reply(_("I wrote the proposal to {path}.", path=literal(path)))
        )
    audience = Audience(source.scope_id, (source.scope_id,))
    return (
        service.open_file(request, audience, query, start)
        if action == "open"
        else service.search_files(request, audience, query)
    )


def _write(request: Request, title: str, proposal: str) -> str:
    """Write a proposal, never over a file. A retry finds its own, since a file cannot commit with the journal."""
    if not (vaults := store.readable(request.tx, request.audience)):
        raise Refused("A proposal goes in a vault, and there is none. `bethink vault add DIR` attaches one.")
    if not 0 < len(proposal.strip()) <= _LONGEST:
        raise Refused(f"A proposal takes 1 to {_LONGEST:,} characters.")
    root = vaults[0].root
    name = " ".join(re.findall(r"\w+", title))[:60] or "Proposal"
    data = storable(f"# {one_line(title, 200)}\n\n{proposal.strip()}\n").encode()
    try:
        folder.check_present(root)
        for number in range(1, _SAME_NAME):
            path = f"{_FOLDER}/{name}{f' {number}' if number > 1 else ''}.md"
            if (
                saving.save(root, path, None, data)
                or folder.read(root, path, request.settings.attachments.largest) == data
            ):
                return path
    except (OSError, Missing) as error:
        raise Refused(f"I cannot write to {_FOLDER}/ in the vault ({getattr(error, 'strerror', error)}).") from None
    raise Refused("Too many proposals have that title. Choose another.")
