"""Fits a turn's prompt to its model, by showing less and less of what surrounds the message."""

import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from core.base.text import clip
from core.llm.models import PreviewCallback
from core.llm.types import ChatMessage, Completion, Prompt, PromptTooLong, Role
from core.memory.recent import RecentMessage
from core.turn.prompt_context import PromptContext
from core.turn.turn import Turn

T = TypeVar("T")

_SHARES = (0.75, 0.5, 0.3, 0.15)
_SHORTEST_TEXT = 400


def fit(context: PromptContext, attempt: Callable[[PromptContext], T]) -> T:
    """Call `attempt` with as much as the model can read. Where its window is known, a try that is too long is free."""
    with suppress(PromptTooLong):
        return attempt(context)
    for share in _SHARES:
        with suppress(PromptTooLong):
            return attempt(_cut_to(context, share))
    return attempt(_cut_to(context, 0))


def completer(turn: Turn, role: Role, shown: PromptContext, watcher: PreviewCallback) -> Callable[[Prompt], Completion]:
    """Return a way to ask the model that cuts the turn's tool results as far as the rest has been cut."""
    longest_result = scaled(turn.runtime.settings.tools.longest_result, shown)

    def complete(prompt: Prompt) -> Completion:
        lines = prompt.lines
        if shown.share < 1:
            lines = tuple(_shortened(message, longest_result, keeps_reasoning=shown.share > 0) for message in lines)
        return turn.models.complete(role, replace(prompt, lines=lines, can_shrink=shown.share > 0), turn.asker, watcher)

    return complete


def scaled(characters: int, shown: PromptContext) -> int:
    return max(round(characters * shown.share), _SHORTEST_TEXT)


def without_history(turn: Turn, context: PromptContext) -> PromptContext:
    """Return only what the message brings with it, for when the model may be failing on something older."""
    rules = [hit for hit in context.standing if hit.kind == "rule"]
    bare = replace(context, history=[], hits=[], standing=rules, remembered={}, thread="", has_gaps=True)
    return bare if turn.attachments else replace(bare, passages=[], images=[])


def _cut_to(context: PromptContext, share: float) -> PromptContext:
    passages = _first(context.passages, share) or context.passages[:1]
    return replace(
        context,
        share=share,
        has_gaps=True,
        history=_latest(context.history, share),
        standing=[hit for hit in context.standing if hit.kind == "rule" or share > 0],
        hits=_first(context.hits, share),
        remembered={heading: _first(lines, share) for heading, lines in context.remembered.items() if share > 0},
        thread=context.thread[len(context.thread) - round(len(context.thread) * share) :],
        passages=passages,
        has_more_passages=context.has_more_passages or len(passages) < len(context.passages),
        tool_set=replace(context.tool_set, likely=tuple(_first(context.tool_set.likely, min(2 * share, 1)))),
    )


def _first(items: Sequence[T], share: float) -> list[T]:
    return list(items[: math.ceil(len(items) * share)])


def _latest(history: Sequence[RecentMessage], share: float) -> list[RecentMessage]:
    """Return the newest messages that fit. The last two share the room, so that a long answer keeps its question."""
    room = round(sum(len(message.text) + len(message.quote) for message in history) * share)
    if not room:
        return []
    longest = max(room // 2, _SHORTEST_TEXT)
    kept: list[RecentMessage] = []
    for message in reversed(history):
        message = replace(message, text=clip(message.text, longest), quote=clip(message.quote, longest))
        room -= len(message.text) + len(message.quote)
        if room < 0 and len(kept) >= 2:
            break
        kept.insert(0, message)
    return kept


def _shortened(message: ChatMessage, longest_result: int, *, keeps_reasoning: bool) -> ChatMessage:
    if message.role == "tool" and len(message.text) > longest_result:
        return replace(message, text=f"{message.text[:longest_result]}\n[The rest is left out, for lack of room.]")
    return message if keeps_reasoning else replace(message, reasoning={})
