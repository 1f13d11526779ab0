"""Lays out a turn's prompt. What changes from turn to turn comes last, so that servers can cache the rest."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Literal

from core.base.text import clip
from core.chat.files.images import data_url
from core.chat.inbox import InboxEvent
from core.chat.transcript import is_unreadable
from core.language.time.formatting import format_time_with_zone
from core.llm.prompts import prompt, prompt_with_persona
from core.llm.types import ChatMessage
from core.memory.packing import cite
from core.memory.recent import RecentMessage
from core.routing.scoring import Mode
from core.turn.prompt_context import PromptContext
from core.turn.turn import Turn

_LONGEST_QUOTE = 2000
_CONTEXT_TAG = re.compile(r"<(/?context)>", re.IGNORECASE)


def compose(turn: Turn, mode: Mode | Literal["step", "thread"], context: PromptContext) -> list[ChatMessage]:
    in_room = turn.conversation.is_room
    lines = []
    for message in context.history:
        if message.origin == "bethink":
            lines.append(ChatMessage("assistant", message.text))
        else:
            speaker = message.author if in_room else None
            lines.append(ChatMessage("user", _format_message(message, speaker, is_own=message.is_bystander)))
    asked = "\n\n".join(_format_message(event, turn.asker.name if in_room else None) for event in turn.batch)
    *earlier, last = _alternating([*lines, ChatMessage("user", f"{_context_block(turn, context)}\n{asked}")])
    last = replace(last, images=tuple(map(data_url, context.images)))
    return [
        ChatMessage("system", f"{prompt_with_persona('base', turn.runtime.settings)}\n{prompt(mode)}"),
        *earlier,
        last,
    ]


def _context_block(turn: Turn, context: PromptContext) -> str:
    zone = turn.asker.zone(turn.runtime.settings)
    where = prompt("room") if turn.conversation.is_room else "a private chat"
    messages = sorted((hit for hit in context.hits if hit.kind == "message"), key=lambda hit: (hit.at, hit.id))
    standing = {kind: [hit for hit in context.standing if hit.kind == kind] for kind in ("rule", "hint", "profile")}
    sections = {
        "Standing rules, which you are to follow:": cite(standing["rule"][::-1], zone),
        "Learned from earlier corrections:": cite(standing["hint"], zone),
        "Notes on the tools:": "\n".join(context.tool_set.hints),
        "Background, which anything later overrides:": cite(standing["profile"], zone),
        "Remembered:": cite([hit for hit in context.hits if hit.kind not in ("message", "document")], zone),
        "Excerpts of their notes. Name any file that you use; the notes tool opens one:": cite(
            [hit for hit in context.hits if hit.kind == "document"], zone
        ),
        "Earlier messages:": cite(messages, zone),
        **{heading: "\n".join(line.text for line in lines) for heading, lines in context.remembered.items()},
        "Others' messages in this thread:": context.thread,
        **{f'The file "{name}":': text for name, text in _files(context).items()},
    }
    rows = [f"Sent: {format_time_with_zone(turn.batch[-1].sent_at, zone)}", f"From: {turn.asker.name}, in {where}"]
    for heading, lines in context.guidance.items():
        rows += filter(None, [heading, *(line.text for line in lines)])
    if turn.batch[0].kind == "prompt":
        rows.append(prompt("scheduled"))
    if context.has_gaps:
        rows.append(prompt("shortened"))
    rows += [f"{heading}\n{text}" for heading, text in sections.items() if text]
    return "\n".join(["<context>", *map(_escape_context_tags, rows), "</context>"])


def _files(context: PromptContext) -> dict[str, str]:
    """Return each file's passages in their own order, with the gaps marked."""
    files: dict[str, str] = {}
    in_order = sorted(context.passages, key=lambda passage: passage.id)
    for name, passages in itertools.groupby(in_order, lambda passage: passage.title):
        text = ""
        last_id = None
        for passage in passages:
            if last_id not in (None, passage.id - 1):
                text += "\n[…]\n"
            text += passage.text
            last_id = passage.id
        if context.has_more_passages:
            text += "\n[These are only parts of a longer file.]"
        files[name] = text
    return files


def _format_message(message: RecentMessage | InboxEvent, speaker: str | None, *, is_own: bool = False) -> str:
    notes = []
    if message.quote:
        notes.append(f"[replying to: {clip(message.quote, _LONGEST_QUOTE)}]")
    if message.origin == "outside" and not is_own:
        notes.append("[forwarded from someone else]")
    notes += map(_attachment_note, message.attachments)
    text = "\n".join([*notes, message.text]).strip()
    return _escape_context_tags(f"{speaker}: {text}" if speaker else text)


def _attachment_note(label: str) -> str:
    return f"[sent: {label}, which you cannot open]" if is_unreadable(label) else f"[sent: {label}]"


def _escape_context_tags(text: str) -> str:
    """Replace any context tag in a text, as only the app may open or close the block."""
    return _CONTEXT_TAG.sub(r"‹\1›", text)


def _alternating(lines: Sequence[ChatMessage]) -> list[ChatMessage]:
    """Merge messages so that the roles alternate, beginning with the user.

    Many chat templates refuse two messages of one role in a row, or an assistant that speaks first.
    """
    merged = [] if lines[0].role == "user" else [ChatMessage("user", "…")]
    for line in lines:
        if merged and merged[-1].role == line.role:
            merged[-1] = replace(line, text=f"{merged[-1].text}\n\n{line.text}")
        else:
            merged.append(line)
    return merged
