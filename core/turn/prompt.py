"""Lays out a turn's prompt. What changes from turn to turn comes last, so that servers can cache the rest."""

import re
from collections.abc import Sequence
from dataclasses import replace

from core.delivery.inbox import Entry
from core.memory.recent import Said
from core.memory.search import Hit
from core.models.talk import Line
from core.prompts import prompt
from core.routing.router import Mode
from core.skills.recall import cite
from core.text import clip
from core.turn.turn import Turn
from core.when.wording import spell_with_zone

_LONGEST_QUOTE = 2000
_CONTEXT_TAG = re.compile(r"<(/?context)>", re.IGNORECASE)


def compose(turn: Turn, mode: Mode, history: Sequence[Said], hits: Sequence[Hit]) -> list[Line]:
    in_room = turn.conversation.is_room
    lines = [
        Line("assistant", said.text)
        if said.origin == "bethink"
        else Line("user", _as_written(said, said.author if in_room else None))
        for said in history
    ]
    asked = "\n\n".join(_as_written(entry, turn.asker.name if in_room else None) for entry in turn.batch)
    lines.append(Line("user", f"{_context(turn, hits)}\n{asked}"))
    return [Line("system", f"{prompt('base')}\n{prompt(mode)}"), *_alternating(lines)]


def _context(turn: Turn, hits: Sequence[Hit]) -> str:
    zone = turn.asker.zone(turn.install.settings)
    rows = [
        f"Sent: {spell_with_zone(turn.batch[-1].sent_at, zone)}",
        f"From: {turn.asker.name}, in a {'group' if turn.conversation.is_room else 'private'} chat",
        *(["Earlier messages:", cite(hits, zone)] if hits else []),
    ]
    return "\n".join(["<context>", *map(_defused, rows), "</context>"])


def _as_written(message: Said | Entry, speaker: str | None) -> str:
    notes = [
        *([f"[replying to: {clip(message.quote, _LONGEST_QUOTE)}]"] if message.quote else []),
        *(["[forwarded from someone else]"] if message.origin == "outside" else []),
        *(f"[{kind} that you cannot see]" for kind in message.attachments),
    ]
    return _defused((f"{speaker}: " if speaker else "") + "\n".join([*notes, message.text]))


def _defused(text: str) -> str:
    """Only the app may open or close the context block."""
    return _CONTEXT_TAG.sub(r"‹\1›", text)


def _alternating(lines: Sequence[Line]) -> list[Line]:
    """Many chat templates refuse two lines of one role in a row, or an assistant that speaks first."""
    merged = [] if lines[0].role == "user" else [Line("user", "…")]
    for line in lines:
        if merged and merged[-1].role == line.role:
            merged[-1] = replace(line, text=f"{merged[-1].text}\n\n{line.text}")
        else:
            merged.append(line)
    return merged
