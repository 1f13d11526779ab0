"""A copy of what is kept, as files in the chat."""

from core.agent.request import Request
from core.base.i18n import _
from core.base.replies import File, Reply
from core.features.personal_data import export as archive


def export(request: Request, _words: str) -> Reply:
    exported = archive.export(request.tx, request.features, request.audience, request.zone)
    name = f"bethink-{request.now.astimezone(request.zone):%Y-%m-%d}"
    files = (File(f"{name}.md", exported.markdown.decode()), File(f"{name}.json", exported.json.decode()))
    return Reply(
        _("Here is all that I keep for this chat: Markdown to read, and JSON that `bethink import` takes."), files=files
    )
