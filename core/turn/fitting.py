"""Shares a model's window among the sections of a prompt, and shares out less if the model finds it too long."""

import itertools
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from core.agent.journal import Result
from core.llm.models import PreviewCallback
from core.llm.tokens import estimate_prompt, estimate_text
from core.llm.types import ChatMessage, Completion, Prompt, PromptTooLong, Role
from core.turn import gaps, shown_files, view
from core.turn.budget import budget_for
from core.turn.prompt import compose
from core.turn.prompt_context import PromptContext
from core.turn.turn import Turn
from core.turn.view import View

T = TypeVar("T")

_SHARES = (0.75, 0.5, 0.3, 0.15)
_SHORTEST_TEXT = 400  # characters
_LABEL = 20  # tokens before a recalled text


def fit(turn: Turn, role: Role, context: PromptContext, attempt: Callable[[PromptContext], T]) -> T:
    """Call `attempt` with as much as the model can read. Where its window is known, a try that is too long is free."""
    tried = None
    # A try can teach what the window is, or add results that need room.
    while tried != (state := (turn.models.room(role), len(context.journal.steps))):
        tried = state
        with suppress(PromptTooLong):
            return attempt(_share_out(turn, role, context, 1))
    for share in _SHARES:
        with suppress(PromptTooLong):
            return attempt(_share_out(turn, role, context, share))
    return attempt(_share_out(turn, role, context, 0))


def _share_out(turn: Turn, role: Role, context: PromptContext, share: float) -> PromptContext:
    """Return what fits.

    The message, the rules, the tools and their results come first. Of the rest, a file that came with the message may
    take half and recall a quarter before the conversation takes its budget. What that leaves goes to those again.
    """
    budget = budget_for(turn.models, role, turn.runtime.settings)
    context = _without_extras(context, share)
    free = budget.prompt - _required(turn, context)
    results = sum(estimate_text(result.report) for result in context.journal.results)
    result_tokens = max(free // 2 if share == 1 else min(free // 2, round(results * share)), 0)
    new = [event.message_id for event in turn.batch]
    memory_costs = [_LABEL + estimate_text(text) for text in _recalled_texts(context)]
    thread_cost = sum(map(view.cost, context.thread))
    files = shown_files.choose(context.files, budget.files, new=new)
    conversation_cost = min(context.view.tokens + thread_cost, budget.conversation)
    left = max(free - min(results, result_tokens), 0)
    if share < 1:
        left = round(share * min(left / _SHARES[0], conversation_cost + files.tokens + sum(memory_costs)))
    has_new_file = any(sent.message_id in new for sent in context.files)
    reserved = min(sum(memory_costs), left // 4) + (min(files.tokens, left // 2) if has_new_file else 0)
    context = _with_conversation(context, min(budget.conversation, left - reserved), thread_cost)
    left -= context.view.tokens + sum(map(view.cost, context.thread))
    for_files = max(left - min(sum(memory_costs), left // 2), 0)
    if files.tokens > for_files:
        files = shown_files.choose(context.files, for_files, new=new)
    context = _with_recall(context, memory_costs, left - files.tokens)
    return replace(context, shown_files=files, share=share, result_tokens=result_tokens)


def _without_extras(context: PromptContext, share: float) -> PromptContext:
    """Drop what is otherwise always sent, as the tries get desperate: first the standing tools, then the profile."""
    tools = context.tool_set
    if share == _SHARES[-1]:
        return replace(context, tool_set=replace(tools, standing=(), likely=tools.likely[:1]))
    if share == 0:
        rules = [hit for hit in context.standing if hit.kind == "rule"]
        return replace(context, tool_set=replace(tools, standing=(), likely=()), standing=rules, has_gaps=True)
    return context


def _required(turn: Turn, context: PromptContext) -> int:
    """Return the tokens of all that is never cut. Results are left out of this."""
    bare = replace(context, view=View(), thread=[], hits=[], remembered={}, images=[])
    calls = [replace(message, text="") if message.role == "tool" else message for message in context.journal.messages]
    messages = (*compose(turn, "act", bare), *calls)
    images = estimate_prompt(Prompt((ChatMessage("user", "", images=("",) * len(context.images)),)))
    return images + estimate_prompt(Prompt(messages, context.tool_set.schemas(context.journal))) + 2 * _LABEL


def _with_conversation(context: PromptContext, tokens: int, thread_cost: int) -> PromptContext:
    """Cut the conversation to `tokens`. A thread's other replies may take half of them, and what the rest leaves."""
    own = tokens - min(thread_cost, tokens // 2)
    shown = context.conversation.view(own) if context.conversation and context.view.tokens > own else context.view
    thread = view.choose_thread(context.thread, tokens - shown.tokens) if context.thread else []
    return replace(context, view=shown, thread=thread)


def _recalled_texts(context: PromptContext) -> Iterable[str]:
    sections = (line.text for lines in context.remembered.values() for line in lines)
    return itertools.chain(sections, (hit.text for hit in context.hits))


def _with_recall(context: PromptContext, costs: Sequence[int], tokens: int) -> PromptContext:
    """Keep as many of the recalled texts as fit: the features' sections first, and then the best hits."""
    count = sum(spent <= tokens for spent in itertools.accumulate(costs))
    if count == len(costs):
        return context
    remembered = {}
    for heading, lines in context.remembered.items():
        if kept := lines[:count]:
            remembered[heading] = kept
        count -= len(kept)
    return replace(context, remembered=remembered, hits=context.hits[:count], has_gaps=True)


def completer(turn: Turn, role: Role, shown: PromptContext, watcher: PreviewCallback) -> Callable[[Prompt], Completion]:
    """Return a way to ask the model that cuts the turn's tool results to their room, and marks what it cuts."""

    def complete(prompt: Prompt) -> Completion:
        messages = list(prompt.lines)
        places = [at for at, message in enumerate(messages) if message.role == "tool"]
        results = shown.journal.results
        for number, (at, result, longest) in enumerate(zip(places, results, _room_of(results, shown), strict=True), 1):
            added = messages[at].text.removeprefix(result.report)
            messages[at] = replace(
                messages[at], text=gaps.cut(result.whole_report, longest, gaps.result(number)) + added
            )
        if shown.share == 0:
            messages = [replace(message, reasoning={}) for message in messages]
        fitted = replace(prompt, lines=tuple(messages), can_shrink=shown.share > 0)
        return turn.models.complete(role, fitted, turn.asker, watcher)

    return complete


def _room_of(results: Sequence[Result], shown: PromptContext) -> list[int]:
    """Return the characters to show of each result. Where they do not all fit, the newest is served first."""
    left = shown.result_tokens
    room = []
    for result in reversed(results):
        needed = max(estimate_text(result.report), 1)
        if left is None or needed <= left:
            room.append(len(result.report))
        else:
            room.append(min(max(len(result.report) * left // needed, _SHORTEST_TEXT), len(result.report)))
        left = None if left is None else max(left - needed, 0)
    return room[::-1]


def scaled(characters: int, shown: PromptContext) -> int:
    """Return a number of characters, cut as far as the rest of the context has been."""
    return max(round(characters * shown.share), _SHORTEST_TEXT)


def without_history(turn: Turn, context: PromptContext) -> PromptContext:
    """Keep only what the message brings with it, for when the model may be failing on something older."""
    rules = [hit for hit in context.standing if hit.kind == "rule"]
    new = [event.message_id for event in turn.batch]
    return replace(
        context,
        conversation=None,
        view=View(),
        standing=rules,
        hits=[],
        remembered={},
        thread=[],
        files=[sent for sent in context.files if sent.message_id in new],
        images=context.images if turn.attachments else [],
        has_gaps=True,
    )
