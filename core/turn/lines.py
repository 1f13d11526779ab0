"""Writes a conversation's lines for a model, with their times and, in a room, their speakers. Pure."""

import itertools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

from core.base.events import Overheard
from core.base.ids import MessageId
from core.chat.inbox import InboxEvent
from core.chat.transcript import is_unreadable
from core.llm.types import ChatMessage
from core.memory.recent import RecentMessage
from core.turn import gaps
from core.turn.view import Line, Note, thread_text

_LONGEST_QUOTE = 4100  # characters, which hold a whole Telegram message
_APP_TAG = re.compile(r"<(/?(?:context|background))>", re.IGNORECASE)
_UNASKED_AFTER = timedelta(minutes=10)


class _Times:
    """Writes each time briefly. The date is given only where it has changed."""

    def __init__(self, zone: ZoneInfo) -> None:
        self._zone = zone
        self._day = 0

    def next(self, at: datetime) -> str:
        local = at.astimezone(self._zone)
        if local.toordinal() == self._day:
            return f"[{local.hour:02}:{local.minute:02}]"
        self._day = local.toordinal()
        return f"[{local:%a %Y-%m-%d %H:%M %Z}]"


def as_chat_messages(
    lines: Iterable[Line | Overheard], zone: ZoneInfo, notes: Mapping[int, str], *, in_room: bool
) -> Iterator[ChatMessage]:
    """Yield the lines in their roles. `notes` has what the app adds to a message, by its id.

    A model would copy a time at the start of its own messages, so where one came late its time goes before it.
    """
    times = _Times(zone)
    last_at = None
    for line in lines:
        if isinstance(line, Note):
            yield ChatMessage("user", app_block("background", [line.text]))
            continue
        if isinstance(line, Overheard):
            text = f"{times.next(line.at)} (to others) {thread_text(line)}" if line.speaker else line.text
            yield ChatMessage("user", escape_app_tags(text))
        elif line.origin == "bethink":
            if last_at is None or line.at - last_at > _UNASKED_AFTER:
                yield ChatMessage("user", times.next(line.at))
            if line.id in notes:
                yield ChatMessage("user", notes[line.id])
            yield ChatMessage("assistant", line.text)
        else:
            text = format_message(line, line.author if in_room else None, is_own=line.is_bystander)
            yield ChatMessage("user", f"{times.next(line.at)} {text}")
            if line.id in notes:
                yield ChatMessage("user", app_block("background", [notes[line.id]]))
        last_at = line.at


def as_transcript(lines: Iterable[Line], zone: ZoneInfo) -> Iterator[str]:
    """Yield each line as plain text that names its time and its speaker."""
    for line in lines:
        if isinstance(line, Note):
            yield "[Outside text is left out here.]"
        else:
            speaker = "Assistant" if line.origin == "bethink" else line.author
            text = format_message(line, speaker, is_own=line.is_bystander)
            yield f"[{line.at.astimezone(zone):%Y-%m-%d %H:%M}] {text}"


def format_message(message: RecentMessage | InboxEvent, speaker: str | None, *, is_own: bool = False) -> str:
    """Return a message's text under notes on what came with it. A bystander's own words are not a forward."""
    rows = []
    if message.quote:
        message_id = message.id if isinstance(message, RecentMessage) else message.message_id or MessageId(0)
        rows.append(f"[replying to: {gaps.cut(message.quote, _LONGEST_QUOTE, gaps.quote(message_id))}]")
    if message.origin == "outside" and not is_own:
        rows.append("[forwarded from someone else]")
    for label in message.attachments:
        rows.append(f"[sent: {label}, which you cannot open]" if is_unreadable(label) else f"[sent: {label}]")
    text = "\n".join([*rows, message.text]).strip()
    return escape_app_tags(f"{speaker}: {text}" if speaker else text)


def app_block(tag: str, rows: Iterable[str]) -> str:
    return "\n".join([f"<{tag}>", *map(escape_app_tags, rows), f"</{tag}>"])


def escape_app_tags(text: str) -> str:
    """Disarm the tags that only the app may open or close."""
    return _APP_TAG.sub(r"‹\1›", text) if "<" in text else text


def alternating(messages: Sequence[ChatMessage]) -> list[ChatMessage]:
    """Merge neighbours of one role, since many chat templates refuse those, or an assistant that speaks first."""
    merged = [] if messages[0].role == "user" else [ChatMessage("user", "…")]
    for role, group in itertools.groupby(messages, lambda message: message.role):
        run = list(group)
        merged.append(run[0] if len(run) == 1 else ChatMessage(role, "\n\n".join(each.text for each in run)))
    return merged
