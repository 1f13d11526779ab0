"""What people said in a thread, as its platform has it. It is read anew for each turn, and never stored."""

import re
from collections.abc import Sequence

from core.agent.request import Request
from core.base.events import MOST_THREAD_REPLIES, Overheard
from core.chat import transcript
from core.chat.attachments import FetchedAttachment
from core.memory import tombstones

_MENTION = re.compile(r"\S*@\S+|^[^:\n]{1,60}:")  # Matrix clients write a name and a colon.


def heard(request: Request, fetched: Sequence[FetchedAttachment]) -> list[Overheard]:
    """Return the thread, less what was forgotten, and what came before a /new or before the room could be heard."""
    thread = next((each.overheard for each in fetched if each.kind == "thread"), [])
    if not thread:
        return []
    forgotten = tombstones.of(request.tx, [request.audience.own])
    began_at = transcript.topic_began_at(request.tx, request.event.topic_id)
    return [
        said
        for said in thread
        if request.conversation.may_hear(said)
        and not (began_at and said.at <= began_at)
        and not (forgotten and _is_among(said.text, forgotten))
    ]


def _is_among(text: str, digests: set[bytes]) -> bool:
    """Return whether a text has one of the digests. A message is stored without its mention of the bot."""
    forms = [text, *(text[: found.start()] + text[found.end() :] for found in _MENTION.finditer(text))]
    return any(tombstones.digest(form) in digests for form in forms)


def problem(fetched: Sequence[FetchedAttachment]) -> str:
    """Return a line on what could not be read of it, if anything."""
    thread = next((each for each in fetched if each.kind == "thread"), None)
    if thread and thread.problem:
        return f"The rest of this thread could not be read: {thread.problem}."
    if thread and len(thread.overheard) >= MOST_THREAD_REPLIES:
        return f"Only the latest {MOST_THREAD_REPLIES:,} replies of this thread could be read."
    return ""
