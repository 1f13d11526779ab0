"""Tells a provider what to cache of a turn's prompt, in the way that it documents. Others are sent nothing. Pure."""

import hmac
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, Self
from uuid import UUID

from core.base.ids import TopicId
from core.llm.types import ChatMessage, Json, Prompt

KeyName = Literal["prompt_cache_key", "session_id", "x-grok-conv-id"]
Breakpoints = Literal["anthropic", "gemini", "openai"]

_KEY_NAMES: dict[str, KeyName] = {
    "api.openai.com": "prompt_cache_key",
    "api.mistral.ai": "prompt_cache_key",
    "api.moonshot.ai": "prompt_cache_key",
    "api.moonshot.cn": "prompt_cache_key",
    "openrouter.ai": "session_id",
    "api.x.ai": "x-grok-conv-id",
}
_HEADER: KeyName = "x-grok-conv-id"
_CONTEXT = re.compile(r"^<context>$", re.MULTILINE)
_GPT_VERSION = re.compile(r"(?:ft:)?gpt-(\d+)(?:\.(\d+))?")
_FIRST_GPT_WITH_BREAKPOINTS = (5, 6)
# The models on OpenRouter that cache only what is marked. Alibaba's take Anthropic's marks.
_LIKE_ANTHROPIC = re.compile(r"anthropic/|qwen/(qwen3-max|qwen-plus|qwen3\.6-plus|qwen3-coder-(plus|flash))(:|$)")
_OPENAI_MARKS = 8
_GEMINI_STEP = 6  # messages


@dataclass(frozen=True)
class CacheHints:
    key_name: KeyName | None = None
    """Where the key goes that routes a conversation to the machine that has it cached."""
    breakpoints: Breakpoints | None = None
    """Whose rules the marks at the ends of reusable prefixes follow."""

    @classmethod
    def documented(cls, host: str, model: str) -> Self:
        return cls(_KEY_NAMES.get(host), _breakpoints_for(host, model.lower()))

    def headers(self, prompt: Prompt) -> dict[str, str]:
        return {_HEADER: prompt.cache_key} if prompt.cache_key and self.key_name == _HEADER else {}

    def fields(self, prompt: Prompt) -> Json:
        if prompt.cache_key and self.key_name and self.key_name != _HEADER:
            return {self.key_name: prompt.cache_key}
        return {}

    def marked(self, prompt: Prompt, messages: Sequence[Json]) -> list[Json]:
        """Return the prompt's messages, with a breakpoint on each that ends a prefix worth caching."""
        if not (prompt.cache_key and self.breakpoints):
            return list(messages)
        places = _places(self.breakpoints, prompt.lines)
        mark: Json = {"cache_control": {"type": "ephemeral"}}
        if self.breakpoints == "openai":
            mark = {"prompt_cache_breakpoint": {"mode": "explicit"}}
        return [_with_mark(message, mark) if place in places else message for place, message in enumerate(messages)]

    def after_refusal(self, prompt: Prompt, complaint: str) -> Self | None:
        """Return fewer hints, or None if the prompt was sent with none."""
        if not prompt.cache_key:
            return None
        if self.key_name and (self.key_name in complaint or not self.breakpoints):
            return replace(self, key_name=None)
        return replace(self, breakpoints=None) if self.breakpoints else None


def key_for(install_id: UUID, topic_id: TopicId) -> str:
    """Return a conversation's key. It says nothing of whose it is, and /new starts another."""
    return hmac.new(install_id.bytes, f"prompt cache {topic_id}".encode(), "sha256").hexdigest()[:32]


def turn_start(lines: Sequence[ChatMessage]) -> int | None:
    """Return the place of the first message that the next turn will not repeat, or None if this is no turn's prompt."""
    backwards = reversed(range(len(lines)))
    return next((at for at in backwards if lines[at].role == "user" and _CONTEXT.search(lines[at].text)), None)


def _breakpoints_for(host: str, model: str) -> Breakpoints | None:
    if host == "openrouter.ai":
        model = model.removeprefix("~")  # An alias for the latest of a family.
        if _LIKE_ANTHROPIC.match(model):
            return "anthropic"
        if model.startswith("google/gemini"):
            return "gemini"
        model = model.removeprefix("openai/")
    elif host != "api.openai.com":
        return None
    version = _GPT_VERSION.match(model)
    return "openai" if version and (int(version[1]), int(version[2] or 0)) >= _FIRST_GPT_WITH_BREAKPOINTS else None


def _places(breakpoints: Breakpoints, lines: Sequence[ChatMessage]) -> set[int]:
    start = turn_start(lines)
    if not start:
        return set()
    if breakpoints == "anthropic":  # From a mark, it looks back by itself for the last turn's.
        return {0, start - 1, len(lines) - 1}
    people = [place for place in range(start) if lines[place].role == "user"]
    if breakpoints == "openai":
        # It matches only at a mark, so earlier turns' marks stay. It takes none on an answer, and marks the end itself.
        return {0, *people[-_OPENAI_MARKS:]}
    # Gemini uses one mark, and charges for the whole prefix whenever that moves. So it moves in steps.
    return set([place for place in people if place % _GEMINI_STEP == 1][-1:])


def _with_mark(message: dict[str, Any], mark: Json) -> Json:
    content = message["content"]
    if not content:  # An empty block cannot be marked.
        return message
    first, *images = [{"type": "text", "text": content}] if isinstance(content, str) else content
    return message | {"content": [first | mark, *images]}
