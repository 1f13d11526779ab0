"""How one server wants its requests written. It starts from a guess and learns from refusals."""

import json
import re
from dataclasses import dataclass, replace
from typing import Literal, Self
from urllib.parse import urlsplit

from pydantic import JsonValue

from core.models.talk import Json, Line, Prompt, ToolCall

_OVERFLOW = re.compile(
    r"context[ _](length|size|window)|prompt is too long|too many tokens|maximum number of tokens|request too large"
)
_NO_TOOLS = re.compile(r"not support (tool|function)|enable-auto-tool-choice|support tool use|requires --jinja")


@dataclass(frozen=True)
class Dialect:
    cap: Literal["max_tokens", "max_completion_tokens"] | None = "max_tokens"
    temperature: bool = True
    stream_options: bool = True
    tools: bool = True
    tools_need_reasoning_off: bool = False
    answer_format: Literal["json_schema", "json_object"] | None = "json_schema"
    is_openrouter: bool = False

    @classmethod
    def guess(cls, base_url: str) -> Self:
        """Ollama ignores OpenAI's newer name for the cap, so only OpenAI is sent it unasked."""
        host = urlsplit(base_url).hostname
        return cls(
            cap="max_completion_tokens" if host == "api.openai.com" else "max_tokens",
            is_openrouter=host == "openrouter.ai",
        )

    def body(self, model: str, prompt: Prompt, output_tokens: int, temperature: float) -> Json:
        body: Json = {"model": model, "messages": [_line(line) for line in prompt.lines], "stream": True}
        if self.cap:
            body[self.cap] = output_tokens
        if self.temperature:
            body["temperature"] = 0 if prompt.answer else temperature
        if self.stream_options:
            body["stream_options"] = {"include_usage": True}
        if prompt.tools and self.tools:
            body["tools"] = [
                {
                    "type": "function",
                    "function": {"name": tool.name, "description": tool.description, "parameters": tool.parameters},
                }
                for tool in prompt.tools
            ]
            if self.tools_need_reasoning_off:
                body["reasoning_effort"] = "none"
        if prompt.answer and self.answer_format:
            shape: Json = {"type": self.answer_format}
            if self.answer_format == "json_schema":
                shape["json_schema"] = {"name": prompt.answer.name, "schema": prompt.answer.parameters}
            body["response_format"] = shape
            if self.is_openrouter:
                body["provider"] = {"require_parameters": True}
        return body

    def after_refusal(self, body: Json, complaint: str) -> Self | None:
        """The dialect to try next, if the server's complaint about `body` names something that can change."""
        complaint = complaint.lower()
        if self.cap == "max_tokens" and "max_completion_tokens" in complaint:
            return replace(self, cap="max_completion_tokens")
        if self.cap and self.cap in complaint:
            return replace(self, cap=None)  # It is too large for this model, whose own limit will do.
        if "temperature" in body and "temperature" in complaint:
            return replace(self, temperature=False)
        if "stream_options" in body and "stream_options" in complaint:
            return replace(self, stream_options=False)
        if "tools" in body and "reasoning_effort" not in body and "reasoning_effort" in complaint:
            return replace(self, tools_need_reasoning_off=True)
        if "tools" in body and _NO_TOOLS.search(complaint):
            return replace(self, tools=False)
        if "response_format" in body and re.search("response_format|json|schema|requested param", complaint):
            return replace(self, answer_format="json_object" if self.answer_format == "json_schema" else None)
        return None


def refuses_images(prompt: Prompt, complaint: str) -> bool:
    named = re.search(r"image|vision|multimodal|content.{0,40}(string|type)", complaint.lower())
    return bool(named) and any(line.images for line in prompt.lines)


def is_overflow(complaint: str) -> bool:
    return bool(_OVERFLOW.search(complaint.lower()))


def _line(line: Line) -> JsonValue:
    entry: Json = {"role": line.role, "content": line.text}
    if line.images:
        pictures: list[JsonValue] = [{"type": "image_url", "image_url": {"url": url}} for url in line.images]
        entry["content"] = [{"type": "text", "text": line.text}, *pictures]
    if line.calls:
        entry |= {"content": line.text or None, "tool_calls": [_call(call) for call in line.calls]}
    if line.answers:
        entry["tool_call_id"] = line.answers
    return entry


def _call(call: ToolCall) -> JsonValue:
    try:
        is_object = isinstance(json.loads(call.arguments), dict)
    except (ValueError, RecursionError):
        is_object = False  # Servers parse the history too, and would refuse every later request.
    entry: Json = {
        "id": call.id,
        "type": "function",
        "function": {"name": call.name, "arguments": call.arguments if is_object else "{}"},
    }
    if call.extra_content:
        entry["extra_content"] = call.extra_content
    return entry
