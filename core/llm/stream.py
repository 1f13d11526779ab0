"""Puts a streamed completion back together, whichever server cut it up."""

import json
import re
import secrets
from contextlib import suppress
from dataclasses import dataclass, field
from typing import cast

from pydantic import BaseModel, ConfigDict, Field, JsonValue, ValidationError

from core.base.i18n import N_
from core.base.text import is_storable, storable
from core.llm import reasoning, reported_usage
from core.llm.messages import is_json_object
from core.llm.tokens import estimate_prompt, estimate_text
from core.llm.types import AnswerFiltered, Completion, Json, ModelFailed, Prompt, Tokens, ToolCall

_FILTERED = re.compile(
    "content_filter|refusal|safety|recitation|prohibited|blocklist|sensitive|spii|guardrail", re.IGNORECASE
)
_BROKEN_OFF = (None, "error", "abort", "network_error", "insufficient_system_resource")
_CUT_SHORT = ("length", "model_length", "max_tokens", "model_context_window_exceeded")
_REASONING_TEXT = {"reasoning.text": "text", "reasoning.summary": "summary"}
_CALL_TAG = "<tool_call>"
_WRITTEN_CALL = re.compile(rf"{_CALL_TAG}(.*?)(?:</tool_call>|\Z)", re.DOTALL)


class _Function(BaseModel):
    name: str | None = None
    arguments: JsonValue = None

    @property
    def written(self) -> str:
        return self.arguments if isinstance(self.arguments, str) else json.dumps(self.arguments or {})


class _Fragment(BaseModel):
    index: int | None = None
    id: str | None = None
    function: _Function = Field(default_factory=_Function)
    extra_content: JsonValue = None


class _ContentBlock(BaseModel):
    type: str = "text"
    text: str = ""


class _Delta(BaseModel):
    model_config = ConfigDict(extra="allow")

    content: str | list[_ContentBlock] | None = None
    refusal: str | None = None
    tool_calls: list[_Fragment] | None = None
    reasoning: JsonValue = None
    reasoning_content: JsonValue = None
    reasoning_details: list[Json] | None = None

    @property
    def is_empty(self) -> bool:
        """Whether it only keeps the connection open."""
        return not any(value for name, value in self if name != "role")

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "".join(block.text for block in self.content if block.type == "text")
        return self.content or self.refusal or ""


class _Choice(BaseModel):
    delta: _Delta | None = None
    message: _Delta | None = None  # From a server that ignored `stream`.
    finish_reason: str | None = None
    native_finish_reason: JsonValue = None  # OpenRouter calls a reason that it does not know "stop".


class _Chunk(BaseModel):
    choices: list[_Choice] | None = None


@dataclass
class _Call:
    index: int | None
    id: str | None
    name: str = ""
    arguments: str = ""
    extra_content: JsonValue = None

    def is_over_at(self, function: _Function) -> bool:
        """Return whether a fragment with no id starts the next call.

        Some servers repeat the name with every fragment.
        """
        if not (function.name and self.name):
            return False
        return function.name != self.name or is_json_object(self.arguments)


@dataclass
class StreamedCompletion:
    prompt: Prompt
    written_by: str
    text: str = ""
    pieces: int = 0
    """How many chunks held anything."""
    _calls: list[_Call] = field(default_factory=list)
    _reasoning: dict[str, str] = field(default_factory=dict)
    _reasoning_details: list[Json] = field(default_factory=list)
    _usage: Tokens | None = None
    _finish: str | None = None
    _has_content: bool = False
    _is_filtered: bool = False

    @property
    def counted_prompt_tokens(self) -> int | None:
        return self._usage.prompt if self._usage else None

    def add(self, raw: object) -> None:
        try:
            chunk = _Chunk.model_validate(raw)
        except ValidationError:
            raise ModelFailed(N_("it sent something that is not a chat completion")) from None
        self._usage = reported_usage.read(cast(JsonValue, raw)) or self._usage
        for choice in (chunk.choices or [])[:1]:
            delta = choice.delta or choice.message or _Delta()
            if not delta.is_empty:
                self.pieces += 1
            self.text += delta.text
            self._has_content = self._has_content or bool(delta.content)
            reasons = f"{choice.finish_reason} {choice.native_finish_reason}"
            if _FILTERED.search(reasons) or (delta.refusal and self._has_content):
                self._is_filtered = True
            self._add_reasoning(delta)
            for fragment in delta.tool_calls or []:
                self._add_fragment(fragment)
            if choice.finish_reason:
                self._finish = choice.finish_reason
            elif choice.message and not self._finish:
                self._finish = "stop"

    def add_withheld_call(self, name: str, arguments: str) -> None:
        """End with a call that the server reported as an error, where others would have passed it on."""
        self._calls.append(_Call(None, None, name, arguments))
        self._finish = "tool_calls"

    def _add_reasoning(self, delta: _Delta) -> None:
        for name, piece in (("reasoning", delta.reasoning), ("reasoning_content", delta.reasoning_content)):
            if isinstance(piece, str):
                self._reasoning[name] = self._reasoning.get(name, "") + piece
        for detail in delta.reasoning_details or []:
            self._add_reasoning_detail(detail)

    def _add_reasoning_detail(self, detail: Json) -> None:
        """Add a block of reasoning, or continue the last.

        OpenRouter streams a block's text in pieces, and then its signature, which holds only for the whole.
        """
        last = self._reasoning_details[-1] if self._reasoning_details else {}
        text_key = _REASONING_TEXT.get(str(detail.get("type")))
        is_same_block = all(last.get(key) == detail.get(key) for key in ("type", "index"))
        if text_key and is_same_block and not last.get("signature"):
            text = f"{last.get(text_key) or ''}{detail.get(text_key) or ''}"
            last |= {key: value for key, value in detail.items() if value} | {text_key: text}
        else:
            self._reasoning_details.append(detail)

    def _add_fragment(self, fragment: _Fragment) -> None:
        call = self._call_continued_by(fragment)
        if call is None:
            call = _Call(fragment.index, fragment.id)
            self._calls.append(call)
        call.name = call.name or fragment.function.name or ""
        if fragment.function.arguments is not None:
            call.arguments += fragment.function.written
        call.extra_content = fragment.extra_content or call.extra_content

    def _call_continued_by(self, fragment: _Fragment) -> _Call | None:
        """Return the call that a fragment belongs to, or None if it starts one.

        Gemini can leave out the index and the id, and Ollama has given every call the same index.
        """
        if fragment.id:
            return next((call for call in self._calls if (call.id, call.index) == (fragment.id, fragment.index)), None)
        if fragment.index is None:
            return self._calls[-1] if self._calls and not fragment.function.name else None
        latest = next((call for call in reversed(self._calls) if call.index == fragment.index), None)
        return None if latest and latest.is_over_at(fragment.function) else latest

    def preview(self, *, may_start_unmarked: bool) -> str:
        reasons_apart = any(self._reasoning.values()) or bool(self._reasoning_details)
        shown = reasoning.preview_of(self.text, starts_unmarked=may_start_unmarked and not reasons_apart)
        return storable(shown.partition(_CALL_TAG)[0].rstrip())

    def finish(self, *, starts_unmarked: bool = False) -> Completion:
        if self._is_filtered:
            raise AnswerFiltered(N_("its provider's content filter stopped the answer"))
        if self._finish in _BROKEN_OFF:
            raise ModelFailed(N_("it stopped in the middle of an answer"))
        cut_short = self._finish in _CUT_SHORT
        text = storable(reasoning.answer_in(self.text))
        if cut_short and not reasoning.preview_of(self.text, starts_unmarked=starts_unmarked):
            text = ""  # The cap fell inside the reasoning.
        if self.prompt.tools and not self._calls:
            text = _WRITTEN_CALL.sub(self._take_written_call, text).strip()
        calls = tuple(
            ToolCall(
                storable(call.id or "") or secrets.token_hex(5)[:9],  # Mistral insists on nine characters.
                storable(call.name),
                storable(call.arguments) or "{}",
                call.extra_content if is_storable(call.extra_content) else None,
            )
            for call in self._calls
        )
        return Completion(text, calls, self.tokens(), cut_short, self.written_by, self._reasoning_fields())

    def _reasoning_fields(self) -> Json:
        fields: Json = {name: storable(text) for name, text in self._reasoning.items() if text}
        if self._reasoning_details and is_storable(self._reasoning_details):
            fields.pop("reasoning", None)  # The details hold the same text.
            fields["reasoning_details"] = list(self._reasoning_details)
        return fields

    def _take_written_call(self, match: re.Match[str]) -> str:
        """Turn a call that was written as text into a call. A server with no parser for its model passes them on so."""
        with suppress(ValidationError):
            function = _Function.model_validate_json(match[1])
            if function.name:
                self._calls.append(_Call(None, None, function.name, function.written))
                return ""
        return match[0]

    def tokens(self) -> Tokens:
        """Return what it has used so far, by the server's count or else by an estimate."""
        if self._usage:
            return self._usage
        written = "".join([self.text, *self._reasoning.values(), *(call.arguments for call in self._calls)])
        return Tokens(estimate_prompt(self.prompt), estimate_text(written), estimated=True)
