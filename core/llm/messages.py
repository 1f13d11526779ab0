"""Writes a prompt's lines as the `messages` of a request. What one endpoint wrote for itself goes to no other."""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace

from core.llm.types import ChatMessage, Json, ToolCall


def write_messages(lines: Sequence[ChatMessage], endpoint: str) -> list[Json]:
    messages = []
    is_foreign = False
    for line in lines:
        if line.role == "assistant":  # Results follow the calls that they answer.
            is_foreign = line.written_by not in ("", endpoint)
        messages.append(_message(_portable(line) if is_foreign else line))
    return messages


def is_json_object(written: str) -> bool:
    try:
        return isinstance(json.loads(written), dict)
    except (ValueError, RecursionError):
        return False


def _portable(line: ChatMessage) -> ChatMessage:
    calls = tuple(ToolCall(_portable_id(call.id), call.name, call.arguments) for call in line.calls)
    answers = _portable_id(line.answers) if line.answers else line.answers
    return replace(line, calls=calls, answers=answers, reasoning={})


def _portable_id(call_id: str) -> str:
    """Return an id of nine letters or digits, which is all that Mistral takes."""
    return hashlib.sha256(call_id.encode()).hexdigest()[:9]


def _message(line: ChatMessage) -> Json:
    message: Json = {"role": line.role, "content": line.text, **line.reasoning}
    if line.images:
        pictures: list[Json] = [{"type": "image_url", "image_url": {"url": url}} for url in line.images]
        message["content"] = [{"type": "text", "text": line.text}, *pictures]
    if line.calls:
        message |= {"content": line.text or None, "tool_calls": [_call(call) for call in line.calls]}
    if line.answers:
        message["tool_call_id"] = line.answers
    return message


def _call(call: ToolCall) -> Json:
    # Servers parse the history too, and for broken arguments would refuse every later request.
    arguments = call.arguments if is_json_object(call.arguments) else "{}"
    entry: Json = {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": arguments}}
    if call.extra_content:
        entry["extra_content"] = call.extra_content
    return entry
