"""Puts a streamed completion back together, whichever server cut it up."""

import json
import re
import secrets
from contextlib import suppress
from dataclasses import dataclass, field

from pydantic import BaseModel, Field, JsonValue, ValidationError

from core.models import reasoning
from core.models.talk import Completion, ModelBroke, Prompt, Tokens, ToolCall
from core.text import is_storable, storable

_CHARACTERS_PER_TOKEN = 4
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


class _Block(BaseModel):
    type: str = "text"
    text: str = ""


class _Delta(BaseModel):
    """Has no `reasoning` or `reasoning_content`, so those go no further."""

    content: str | list[_Block] | None = None
    refusal: str | None = None
    tool_calls: list[_Fragment] | None = None

    @property
    def text(self) -> str:
        if isinstance(self.content, list):
            return "".join(block.text for block in self.content if block.type == "text")
        return self.content or self.refusal or ""


class _Choice(BaseModel):
    delta: _Delta | None = None
    message: _Delta | None = None  # From a server that ignored `stream`.
    finish_reason: str | None = None


class _Usage(BaseModel):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class _Chunk(BaseModel):
    choices: list[_Choice] | None = None
    usage: _Usage | None = None
    error: JsonValue = None


@dataclass
class _Call:
    index: int | None
    id: str | None
    name: str = ""
    arguments: str = ""
    extra_content: JsonValue = None


@dataclass
class Assembly:
    prompt: Prompt
    text: str = ""
    _calls: list[_Call] = field(default_factory=list)
    _usage: _Usage | None = None
    _finish: str | None = None

    def add(self, raw: object) -> None:
        try:
            chunk = _Chunk.model_validate(raw)
        except ValidationError:
            raise ModelBroke("it sent something that is not a chat completion") from None
        if chunk.error:
            raise ModelBroke("it reported an error", str(chunk.error))
        self._usage = chunk.usage or self._usage
        for choice in (chunk.choices or [])[:1]:
            delta = choice.delta or choice.message or _Delta()
            self.text += delta.text
            for fragment in delta.tool_calls or []:
                self._add_fragment(fragment)
            self._finish = choice.finish_reason or self._finish or ("stop" if choice.message else None)

    def _add_fragment(self, fragment: _Fragment) -> None:
        call = self._call_continued_by(fragment)
        if call is None:
            self._calls.append(call := _Call(fragment.index, fragment.id))
        call.name = call.name or fragment.function.name or ""
        if fragment.function.arguments is not None:
            call.arguments += fragment.function.written
        call.extra_content = fragment.extra_content or call.extra_content

    def _call_continued_by(self, fragment: _Fragment) -> _Call | None:
        """Gemini can leave out the index, and Ollama has given every call the same one."""
        if fragment.id:
            return next((call for call in self._calls if (call.id, call.index) == (fragment.id, fragment.index)), None)
        if fragment.index is not None:
            return next((call for call in reversed(self._calls) if call.index == fragment.index), None)
        return self._calls[-1] if self._calls and not fragment.function.name else None

    def preview(self, *, starts_unmarked: bool) -> str:
        shown = reasoning.preview_of(self.text, starts_unmarked=starts_unmarked)
        return storable(shown.partition(_CALL_TAG)[0].rstrip())

    def finish(self, prompt_characters: int, *, starts_unmarked: bool) -> Completion:
        if self._finish in (None, "error"):
            raise ModelBroke("it stopped in the middle of an answer")
        cut_short = self._finish == "length"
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
        return Completion(text, calls, self._tokens(prompt_characters), cut_short)

    def _take_written_call(self, match: re.Match[str]) -> str:
        """A server with no parser for its model passes tool calls on as text."""
        with suppress(ValidationError):
            function = _Function.model_validate_json(match[1])
            if function.name:
                self._calls.append(_Call(None, None, function.name, function.written))
                return ""
        return match[0]

    def _tokens(self, prompt_characters: int) -> Tokens:
        if self._usage and self._usage.prompt_tokens:
            return Tokens(self._usage.prompt_tokens, self._usage.completion_tokens or 0)
        written = len(self.text) + sum(len(call.arguments) for call in self._calls)
        return Tokens(prompt_characters // _CHARACTERS_PER_TOKEN, -(-written // _CHARACTERS_PER_TOKEN), estimated=True)
