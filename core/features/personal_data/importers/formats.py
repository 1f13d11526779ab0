"""Which kind of history a file, a zip or a folder holds, judged by what is in it."""

from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Literal

from core.features.personal_data.document import FORMAT
from core.features.personal_data.importers import slack, streams, whatsapp
from core.features.personal_data.importers.files import File
from core.features.personal_data.importers.rows import Unreadable

Format = Literal["jsonl", "bethink", "chatgpt", "claude", "telegram", "slack", "whatsapp"]

# Exports come with other files, such as ChatGPT's user.json or what was sent in a chat, so the first kind counts.
_BY_PRECEDENCE: tuple[Format, ...] = ("chatgpt", "claude", "bethink", "telegram", "whatsapp", "jsonl")
_IN_SEVERAL_FILES: tuple[Format, ...] = ("chatgpt", "claude", "whatsapp")
_ARRAYS: dict[str, Format] = {
    "item.mapping": "chatgpt",
    "item.chat_messages": "claude",
    "item.speaker": "jsonl",
    "item.ts": "slack",
}
_UNKNOWN = (
    "it holds no history that Bethink knows. It reads JSONL with an object a line,"
    " and the exports of Bethink, ChatGPT, Claude, Slack, Telegram (as JSON) and WhatsApp"
)


def recognise(path: Path, files: Sequence[File]) -> tuple[Format, list[File], list[File]]:
    """Return the format, the files that are needed to read it, and any histories in other formats."""
    for day in filter(slack.is_day, files):
        with suppress(Unreadable):
            if _format_of(day, is_alone=False) == "slack":
                return "slack", list(filter(slack.is_part, files)), []
    found = []
    faults = []
    for file in files:
        try:
            found.append((file, _format_of(file, is_alone=len(files) == 1)))
        except Unreadable as fault:
            faults.append(fault)
            if file.path.name.startswith("conversations"):  # A part of the history, not something beside it.
                raise
    for kind in _BY_PRECEDENCE:
        if histories := [file for file, its_kind in found if its_kind == kind]:
            if len(histories) > 1 and kind not in _IN_SEVERAL_FILES:
                raise Unreadable(str(path), f"it holds {len(histories)} histories. Import them one at a time")
            return kind, histories, [file for file, its_kind in found if its_kind not in (kind, None)]
    if any(kind == "slack" for _, kind in found):
        raise Unreadable(str(path), "it is one file of a Slack export. Import the whole zip or folder")
    raise faults[0] if faults else Unreadable(str(path), _UNKNOWN)


def _format_of(file: File, *, is_alone: bool) -> Format | None:
    """Recognise a file's format.

    An empty file or array by itself is a history with nothing in it. Among other files, it says nothing.
    """
    if whatsapp.is_chat(file):
        return "whatsapp"
    if file.path.suffix.lower() == ".txt" and not is_alone:
        return None
    outline, fault = streams.outline(file)
    outline = {path.strip().lower(): value for path, value in outline.items()}
    if outline.get("") == "start_array" and (kind := next((_ARRAYS[at] for at in _ARRAYS if at in outline), None)):
        return kind
    if outline == {"": "start_array"} and not fault and (is_alone or file.path.name == "conversations.json"):
        return "chatgpt"
    if "speaker" in outline:
        return "jsonl"
    if outline.get("format") == FORMAT:
        return "bethink"
    is_chat = "messages" in outline and ("type" in outline or "messages.item.date" in outline)
    if is_chat or "chats.list" in outline or "left_chats.list" in outline or "personal_information" in outline:
        return "telegram"
    with file.open(is_preview=True) as text:
        opening = text.read()
    if (fault and '"speaker"' in opening.lower()) or (is_alone and not opening.strip()):
        return "jsonl"  # Its first rows are damaged, or it has none.
    if fault and opening.lstrip().startswith(("{", "[")):
        raise fault
    if fault and is_alone:
        raise Unreadable(str(file.path), f"line 1 is neither JSON nor a WhatsApp message, so {_UNKNOWN}")
    return None
