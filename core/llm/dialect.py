"""How one server wants its requests written. It starts from a guess and learns from refusals."""

import re
from dataclasses import dataclass, replace
from typing import Any, Literal, Self
from urllib.parse import urlsplit

from core.llm.cache_hints import CacheHints
from core.llm.messages import write_messages
from core.llm.server_errors import ServerError
from core.llm.targets import Target
from core.llm.types import Json, Prompt, Schema

AnswerFormat = Literal["json_schema", "json_object"] | None

_NO_TOOLS = re.compile(r"not support (tool|function)|enable-auto-tool-choice|support tool use|requires --jinja")
_NO_STREAM = re.compile(r"verified to stream|'stream' does not support|streaming is not (supported|allowed)")
_NO_FORMAT = re.compile(r"response[_ ]format|json[_ ](schema|object|mode)|requested param")
_WANTS_REASONING = re.compile(r"reasoning_content.*(passed back|missing)|missing.{0,3}reasoning_content")
_REASONING_FIELDS = ("reasoning", "reasoning_content", "reasoning_details")
_NO_SIGNATURE = {"google": {"thought_signature": "skip_thought_signature_validator"}}  # As Gemini documents.
_NO_HINTS = CacheHints()
_WANT_REASONING_HOSTS = ("api.deepseek.com", "api.moonshot.ai", "api.moonshot.cn")


@dataclass(frozen=True)
class Dialect:
    cap: Literal["max_tokens", "max_completion_tokens"] | None = "max_tokens"
    temperature: bool = True
    stream: bool = True
    stream_options: bool = True
    tools: bool = True
    tools_need_reasoning_off: bool = False
    reasoning: Literal["returned", "required", "refused"] = "returned"
    """Where it is required, an answer that has none, such as one from the history, gets a blank."""
    requires_signatures: bool = False
    answer_formats: bool = True
    refused_schemas: frozenset[str] = frozenset()
    is_openrouter: bool = False
    cache_hints: CacheHints = _NO_HINTS

    @classmethod
    def guess(cls, base_url: str, model: str = "") -> Self:
        """Return the dialect that a server's address suggests.

        Ollama ignores OpenAI's newer name for the cap, so only OpenAI is sent it unasked.
        """
        host = urlsplit(base_url).hostname
        return cls(
            cap="max_completion_tokens" if host == "api.openai.com" else "max_tokens",
            reasoning="required" if host in _WANT_REASONING_HOSTS else "returned",
            is_openrouter=host == "openrouter.ai",
            cache_hints=CacheHints.documented(host or "", model),
        )

    def body(self, target: Target, prompt: Prompt, output_tokens: int, temperature: float) -> Json:
        messages = [self._adapted(message) for message in write_messages(prompt.lines, target.name)]
        messages = self.cache_hints.marked(prompt, messages)
        body: Json = {"model": target.model, "messages": list(messages), "stream": self.stream}
        body |= self.cache_hints.fields(prompt)
        if self.cap:
            body[self.cap] = output_tokens
        if self.temperature:
            body["temperature"] = 0 if prompt.answer else temperature
        if self.stream and self.stream_options:
            body["stream_options"] = {"include_usage": True}
        if prompt.tools and self.tools:
            body["tools"] = [_function(tool) for tool in prompt.tools]
            if self.tools_need_reasoning_off:
                body["reasoning_effort"] = "none"
        answer_format = self._format_for(prompt.answer)
        if prompt.answer and answer_format:
            shape: Json = {"type": answer_format}
            if answer_format == "json_schema":
                shape["json_schema"] = {"name": prompt.answer.name, "schema": prompt.answer.parameters}
            body["response_format"] = shape
            if self.is_openrouter:
                body["provider"] = {"require_parameters": True}
        return body

    def _format_for(self, answer: Schema | None) -> AnswerFormat:
        if answer is None or not self.answer_formats:
            return None
        return "json_object" if answer.name in self.refused_schemas else "json_schema"

    def _adapted(self, message: dict[str, Any]) -> Json:
        if self.reasoning == "refused":
            message = {key: value for key, value in message.items() if key not in _REASONING_FIELDS}
        if self.reasoning == "required" and message["role"] == "assistant":
            message.setdefault("reasoning_content", " ")  # Kimi takes an empty one for a missing one.
        if self.requires_signatures and "tool_calls" in message:
            message["tool_calls"][0].setdefault("extra_content", _NO_SIGNATURE)
        return message

    def after_refusal(self, prompt: Prompt, server_error: ServerError) -> Self | None:
        """Return the dialect to try next, if the complaint may be about how the request was written."""
        if server_error.is_about_account or server_error.is_flagged or server_error.generation is not None:
            return None
        if prompt.tools and self.tools and _NO_TOOLS.search(server_error.text):
            return replace(self, tools=False)
        if server_error.status >= 500 and not (prompt.answer and _NO_FORMAT.search(server_error.text)):
            return None
        return (
            self._with_other_parameters(prompt, server_error.text)
            or self._with_other_messages(prompt, server_error.text)
            or self._with_looser_format(prompt, server_error)
            or self._with_fewer_hints(prompt, server_error)
        )

    def _with_fewer_hints(self, prompt: Prompt, server_error: ServerError) -> Self | None:
        """Return a dialect with a cache hint less. A router may not pass on which part its provider refused."""
        if server_error.status not in (400, 422):
            return None
        fewer = self.cache_hints.after_refusal(prompt, server_error.text)
        return replace(self, cache_hints=fewer) if fewer else None

    def _with_other_parameters(self, prompt: Prompt, text: str) -> Self | None:
        if self.cap == "max_tokens" and "max_completion_tokens" in text:
            return replace(self, cap="max_completion_tokens")
        if self.cap and self.cap in text:
            return replace(self, cap=None)  # It is too large for this model, whose own limit will do.
        if self.temperature and "temperature" in text:
            return replace(self, temperature=False)
        if self.stream_options and "stream_options" in text:
            return replace(self, stream_options=False)
        if self.stream and _NO_STREAM.search(text):
            return replace(self, stream=False)
        if prompt.tools and not self.tools_need_reasoning_off and "reasoning_effort" in text:
            return replace(self, tools_need_reasoning_off=True)
        return None

    def _with_other_messages(self, prompt: Prompt, text: str) -> Self | None:
        if not self.requires_signatures and "thought_signature" in text:
            return replace(self, requires_signatures=True)
        if self.reasoning != "returned":
            return None
        if _WANTS_REASONING.search(text):
            return replace(self, reasoning="required")
        if any(field in text for line in prompt.lines for field in line.reasoning):
            return replace(self, reasoning="refused")
        return None

    def _with_looser_format(self, prompt: Prompt, server_error: ServerError) -> Self | None:
        """Return a dialect that asks less of the answer's format, if that may help.

        Gemini refuses a schema that it finds too large with a bare "invalid argument".
        """
        answer_format = self._format_for(prompt.answer)
        if not (prompt.answer and answer_format):
            return None
        if server_error.status not in (400, 422) and not _NO_FORMAT.search(server_error.text):
            return None
        if answer_format == "json_schema":
            return replace(self, refused_schemas=self.refused_schemas | {prompt.answer.name})
        return replace(self, answer_formats=False)


def _function(tool: Schema) -> Json:
    function: Json = {"name": tool.name, "description": tool.description, "parameters": tool.parameters}
    return {"type": "function", "function": function}
