"""Which kind of history a file, a zip or a folder holds, judged by what is in it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Literal

from core.archive import slack, streams
from core.archive.document import FORMAT
from core.archive.files import File
from core.archive.rows import Unreadable

Format = Literal["jsonl", "bethink", "chatgpt", "telegram", "slack"]

_WHOLE_IN_ONE_FILE: tuple[Format, ...] = ("bethink", "telegram", "jsonl")
_KNOWN = "JSONL with an object a line, and the JSON exports of Bethink, ChatGPT, Telegram and Slack"


def recognise(path: Path, files: Sequence[File]) -> tuple[Format, list[File]]:
    """The format, and those of the files that are needed to read it."""
    days = list(filter(slack.is_day, files))
    if any(_format_of(day) == "slack" for day in days):
        return "slack", list(filter(slack.is_part, files))
    found = [(file, _format_of(file, is_packed=len(files) > 1)) for file in files]
    # Exports come with other files, such as ChatGPT's user.json, and a large one is split over several.
    if parts := [file for file, kind in found if kind == "chatgpt"]:
        return "chatgpt", parts
    for kind in _WHOLE_IN_ONE_FILE:
        if histories := [file for file, its_kind in found if its_kind == kind]:
            if len(histories) > 1:
                raise Unreadable(str(path), f"it holds {len(histories)} histories. Import them one at a time")
            return kind, histories
    if any(kind == "slack" for _, kind in found):
        raise Unreadable(str(path), "it is one file of a Slack export. Import the whole zip or folder")
    raise Unreadable(str(path), f"it holds no history that Bethink knows. It reads {_KNOWN}")


def _format_of(file: File, *, is_packed: bool = True) -> Format | None:
    """An empty array by itself is a history with nothing in it. Among other files, it says nothing."""
    outline = streams.outline(file)
    if outline.get("") == "start_array":
        if "item.mapping" in outline or (outline.keys() == {""} and not is_packed):
            return "chatgpt"
        return "slack" if "item.ts" in outline else "jsonl" if "item.speaker" in outline else None
    if "speaker" in outline and "text" in outline:
        return "jsonl"
    if outline.get("format") == FORMAT:
        return "bethink"
    is_chat = "messages" in outline and ("type" in outline or "messages.item.date" in outline)
    if is_chat or "chats.list" in outline or "left_chats.list" in outline or "personal_information" in outline:
        return "telegram"
    # What is left is read as JSONL, which can name the line that is wrong.
    return "jsonl"
