"""A second look by the model, where a mistake would matter. The more often it proves wrong, the surer it must be."""

import logging
from collections.abc import Sequence

from pydantic import BaseModel, Field

from core.agent.context import LoopContext
from core.agent.journal import Result
from core.base.i18n import _
from core.base.text import clip, one_line, storable
from core.db.database import Tx
from core.llm.prompts import prompt
from core.llm.types import ModelRefused, ToolCall

log = logging.getLogger(__name__)

_EXCERPT = 1500
_THRESHOLD = 0.5
_INITIAL_TRUST = 0.75  # before it has been right or wrong
_LEARNING_RATE = 0.15


class Critique(BaseModel):
    is_right: bool
    problem: str = ""
    confidence: float = Field(ge=0, le=1)


def check_call(loop_context: LoopContext, call: ToolCall) -> str:
    """Return an objection to a call, or "". It is for one that acts outside, and that nobody is asked about."""
    return _objection(loop_context, f"the next call: {call.name} {clip(call.arguments, 4 * _EXCERPT)}")


def check_result(loop_context: LoopContext, result: Result) -> str:
    """Return an objection to what was read, or "".

    It checks only what an action may come to rest on, and objects to a tool's result once in a turn.
    """
    is_retry = any(each.is_doubted and each.call.name == result.call.name for each in loop_context.journal.results)
    others = (tool for tool in loop_context.tool_set.available(loop_context.journal) if tool.name != result.call.name)
    if is_retry or not any(tool.effect == "acts" for tool in others):
        return ""
    return _objection(loop_context, f"this call and its result: {_format_result(result)}")


def check_answer(loop_context: LoopContext, answer: str) -> str:
    """Return an objection to the answer, or ""."""
    return _objection(loop_context, f"this answer: {clip(answer, 3 * _EXCERPT)}")


def _format_result(result: Result) -> str:
    return f"{result.call.name} {clip(result.call.arguments, _EXCERPT)}\n{clip(result.report, _EXCERPT)}"


def _objection(loop_context: LoopContext, subject: str) -> str:
    earlier = [f"Earlier call: {_format_result(result)}" for result in loop_context.journal.results[-4:]]
    text = "\n\n".join([f"Request: {clip(loop_context.request_text, 3 * _EXCERPT)}", *earlier, f"Check {subject}"])
    try:
        critique = loop_context.models.structured("reply", Critique, prompt("critic"), text, loop_context.asker)
    except ModelRefused as refusal:
        log.warning("critic.no_verdict %s", refusal)
        return ""
    if critique.is_right:
        return ""
    with loop_context.runtime.database.transaction() as tx:
        trust = tx.value("SELECT coalesce(critic_trust, %(start)s) FROM install", start=_INITIAL_TRUST)
    # Certainty always counts, or a critic that had been wrong could never prove itself again.
    if critique.confidence * (1 + trust) / 2 < _THRESHOLD:
        return ""
    return one_line(storable(critique.problem), 300) or _("It does not seem to fit the request.")


def learn(tx: Tx, *, was_right: bool) -> None:
    """Move the install's trust in the critic up or down."""
    tx.run(
        "UPDATE install SET critic_trust = coalesce(critic_trust, %(start)s) * (1 - %(rate)s) + %(rate)s * %(right)s",
        start=_INITIAL_TRUST,
        rate=_LEARNING_RATE,
        right=int(was_right),
    )


def learn_from_next_calls(loop_context: LoopContext, calls: Sequence[ToolCall]) -> None:
    """Learn whether the last objection to a result was right.

    It was if the model, having read it, does that step again.
    """
    last = loop_context.journal.steps[-1] if loop_context.journal.steps else None
    if isinstance(last, Result) and last.is_doubted:
        with loop_context.fenced() as request:
            learn(request.tx, was_right=any(call.name == last.call.name for call in calls))
