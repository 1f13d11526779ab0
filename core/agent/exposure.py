"""Tells outside text that anyone could read on the web from mail, files and other private text."""

from collections.abc import Sequence

from core.agent.journal import Journal, Result
from core.agent.request import Request
from core.agent.tools import ExternalTool
from core.agent.toolset import ToolSet
from core.base.ids import Item
from core.chat import sources


def public_results(request: Request, journal: Journal, tool_set: ToolSet) -> list[Result]:
    """Return the results that came from the open web. Where private hosts may be read, a page may be theirs."""

    def is_public(result: Result) -> bool:
        tool = tool_set.tools.get(result.call.name)
        if not isinstance(tool, ExternalTool) or tool.is_private or tool.is_added:
            return False
        return not (request.settings.private_hosts and "url" in tool.parameters)

    return list(filter(is_public, journal.results))


def has_private_text(request: Request, in_view: Sequence[Item] | None, journal: Journal, tool_set: ToolSet) -> bool:
    """Return whether any outside text that the model has seen is not from the open web."""
    public = public_results(request, journal, tool_set)
    if in_view is None or any(result.is_tainted and result not in public for result in journal.results):
        return True
    outside = sources.outside_among(request.tx, [*in_view, *request.sources])
    message_ids = [item.id for item in outside if item.kind == "message"]
    sql = "SELECT FROM messages WHERE id = ANY(%(ids)s) AND outside_is_public"
    return bool(outside) and request.tx.run(sql, ids=message_ids) < len(outside)


def mark_if_public(request: Request, in_view: Sequence[Item] | None, journal: Journal, tool_set: ToolSet) -> None:
    """Note of a turn's replies that their outside text is all public, if it is."""
    if not has_private_text(request, in_view, journal, tool_set):
        request.tx.run(
            """
            UPDATE messages SET outside_is_public = true
            WHERE id IN (SELECT message_id FROM outbox WHERE conversation_id = %(here)s AND event_id = %(id)s)
            """,
            here=request.conversation.id,
            id=request.event.id,
        )
