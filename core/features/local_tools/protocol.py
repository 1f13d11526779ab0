"""The lines that pass between Bethink and a program. They are public for good, like the manifest."""

import json
from dataclasses import dataclass
from typing import Literal, get_args

from core.agent.tools import Arguments, ToolContext
from core.base.text import decode
from core.features.local_tools.registry import LocalTool

Trigger = Literal["demand", "schedule", "webhook"]
Kind = Literal["progress", "ask", "result", "error"]


@dataclass(frozen=True)
class ToolMessage:
    kind: Kind
    text: str


def opening_line(
    tool: LocalTool, context: ToolContext, trigger: Trigger, arguments: Arguments, *, body: str, state: str
) -> bytes:
    return _line(
        trigger=trigger,
        arguments=dict(arguments),
        body=body,
        secrets=dict(tool.secrets),
        state=state,
        now=context.now.astimezone(context.zone).isoformat(timespec="seconds"),
        id=context.key,
    )


def answer(text: str) -> bytes:
    return _line(answer=text)


def no_answer(why: str) -> bytes:
    return _line(error=why)


def read(line: bytes) -> ToolMessage | None:
    """Parse a line, or return None if it is not part of the protocol. Keys beside the one that counts are ignored."""
    try:
        written = json.loads(decode(line))
        [kind] = (kind for kind in get_args(Kind) if isinstance(written, dict) and kind in written)
        value = "" if written[kind] is None else written[kind]
        return ToolMessage(kind, value if isinstance(value, str) else json.dumps(value, ensure_ascii=False))
    except (ValueError, RecursionError):
        return None


def _line(**fields: object) -> bytes:
    return json.dumps(fields).encode()
