"""Asks the model, runs the tools that it calls, and asks again, until it answers in words or reaches a bound."""

import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, replace

from core.agent import bounds, calls, claims, critic, descriptions, earlier_changes, summary
from core.agent.calls import Pause
from core.agent.claims import Claim
from core.agent.context import LoopContext
from core.agent.journal import Calls, RejectedAnswer
from core.base.i18n import _
from core.base.text import storable
from core.llm.prompts import prompt
from core.llm.tokens import estimate_prompt
from core.llm.types import ChatMessage, Completion, Prompt


@dataclass(frozen=True)
class Answer:
    text: str
    """With the account of what was done."""
    words: str = ""
    """The model's own, if it wrote any that stood."""
    stop_reason: str = ""
    is_retracted: bool = False


def run(
    loop_context: LoopContext,
    messages: Sequence[ChatMessage],
    ask: Callable[[Prompt], Completion],
    *,
    is_tainted: bool,
    held_to: Collection[Claim] = claims.CLAIMS,
) -> Answer | Pause:
    """Return the answer, or the reason to wait for the asker. It goes on from what earlier tries have journalled."""
    journal = loop_context.journal
    tuning = loop_context.runtime.settings.act
    while True:
        while journal.unanswered:
            if pause := calls.run_next(loop_context):
                return pause
        stop_reason = bounds.stop_reason(journal, tuning)
        *earlier, last = (*messages, *journal.messages)
        if stop_reason:
            last = replace(last, text=f"{last.text}\n\n{prompt('bound')}")
        started = time.monotonic()
        completion = ask(Prompt((*earlier, last), loop_context.tool_set.schemas(journal)))
        if completion.calls:
            if stop_reason:
                return Answer(summary.with_stop_reason("", stop_reason, journal), stop_reason=stop_reason)
            # A long conversation is no part of what the turn has spent on acting.
            tokens = max(completion.tokens.prompt - estimate_prompt(Prompt(tuple(messages[1:-1]))), 0)
            tokens += completion.tokens.completion
            _record_calls(loop_context, completion, tokens, time.monotonic() - started, is_tainted=is_tainted)
            continue
        text = completion.text
        if completion.cut_short:
            text += "\n\n" + _('(I ran out of room here. Say "go on" for the rest.)')
        claim = claims.unsupported_claim(text, loop_context.request_text, journal)
        suspected = None if claim else _suspected_claim(loop_context, text)
        if suspected and suspected in held_to:
            if not (stop_reason or journal.has("claim")):
                loop_context.record(RejectedAnswer(storable(text), prompt("unbacked"), "claim"))
                continue
            text += "\n\n" + _(claims.NOTHING_CHANGED[suspected])  # It is true, whatever the answer says.
        if claim is None or claim not in held_to:
            critic.learn_from_next_calls(loop_context, ())
            if stop_reason:
                return Answer(summary.with_stop_reason(text, stop_reason, journal), text, stop_reason)
            return Answer(summary.with_answer(text, journal), text)
        if stop_reason or journal.has("claim"):
            return Answer(summary.with_answer(_(claims.RETRACTIONS[claim]), journal), is_retracted=True)
        loop_context.record(RejectedAnswer(storable(text), prompt("unbacked"), "claim"))


def _suspected_claim(loop_context: LoopContext, text: str) -> Claim | None:
    """Return what the answer may be claiming falsely. What was only forwarded asks for nothing."""
    asked = loop_context.request_text if loop_context.approved_plan else loop_context.own_words
    suspected = claims.suspected_claim(text, asked, loop_context.journal)
    if suspected is None:
        return None
    with loop_context.fenced() as request:
        return None if earlier_changes.exist(request, suspected) else suspected


def _record_calls(
    loop_context: LoopContext, completion: Completion, tokens: int, seconds: float, *, is_tainted: bool
) -> None:
    critic.learn_from_next_calls(loop_context, completion.calls)
    journal = loop_context.journal
    with loop_context.fenced() as request:
        tools = {tool.name: tool for tool in request.tools()} if loop_context.tool_set.withheld else {}
        described = descriptions.of_step(request, {**tools, **loop_context.tool_set.tools}, completion.calls)
        step = Calls(completion.as_message, is_tainted or journal.is_tainted, tokens, seconds, described)
        journal.add(request.tx, step)
