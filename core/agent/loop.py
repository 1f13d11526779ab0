"""Asks the model, runs the tools that it calls, and asks again, until it answers in words or reaches a bound."""

import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace

from core.agent import bounds, calls, claims, critic, summary
from core.agent.calls import Pause
from core.agent.claims import Claim
from core.agent.context import LoopContext
from core.agent.journal import Calls, RejectedAnswer
from core.base.text import storable
from core.llm.prompts import prompt
from core.llm.types import ChatMessage, Completion, Prompt

_CUT_SHORT = '\n\n(I ran out of room here. Say "go on" for the rest.)'


def run(
    loop_context: LoopContext,
    lines: Sequence[ChatMessage],
    ask: Callable[[Prompt], Completion],
    *,
    is_tainted: bool,
    held_to: Collection[Claim] = ("schedule", "list"),
) -> str | Pause:
    """The answer, or the reason to wait for the asker. It goes on from whatever earlier tries have journalled."""
    journal, tuning = loop_context.journal, loop_context.runtime.settings.act
    while True:
        while journal.unanswered:
            if pause := calls.run_next(loop_context):
                return pause
        bound = bounds.stop_reason(journal, tuning)
        *earlier, last = (*lines, *journal.messages)
        last = replace(last, text=f"{last.text}\n\n{prompt('bound')}") if bound else last
        began = time.monotonic()
        completion = ask(Prompt((*earlier, last), loop_context.tool_set.schemas(journal)))
        text = completion.text + _CUT_SHORT * completion.cut_short
        if completion.calls and not bound:
            _record_calls(loop_context, completion, time.monotonic() - began, is_tainted=is_tainted)
        elif completion.calls:
            return summary.with_stop_reason("", bound, journal)
        elif not (claim := claims.unsupported_claim(text, loop_context.request_text, journal)) or claim not in held_to:
            critic.learn_from_next_calls(loop_context, ())
            return summary.with_stop_reason(text, bound, journal) if bound else summary.with_answer(text, journal)
        elif bound or journal.has("claim"):
            return summary.with_answer(claims.RETRACTIONS[claim], journal)
        else:
            loop_context.record(RejectedAnswer(storable(text), prompt("unbacked"), "claim"))


def _record_calls(loop_context: LoopContext, completion: Completion, seconds: float, *, is_tainted: bool) -> None:
    critic.learn_from_next_calls(loop_context, completion.calls)
    tokens = completion.tokens.prompt + completion.tokens.completion
    loop_context.record(Calls(completion.as_message, is_tainted or loop_context.journal.is_tainted, tokens, seconds))
