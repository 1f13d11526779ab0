"""Takes one call: checks it, asks if it must, runs it, and journals how it ended."""

import time
from dataclasses import dataclass, replace

from core.agent import bounds, critic, external_calls, guard, summary, tool_stats, toolset
from core.agent.context import LoopContext
from core.agent.journal import CallEnding, Mark, Result
from core.agent.request import Refused, Request
from core.agent.tools import Arguments, BadArguments, Effect, ExternalTool, InternalTool, Tool, ToolOutcome
from core.base.i18n import _
from core.base.text import storable
from core.chat import sources
from core.llm.types import ToolCall


@dataclass(frozen=True)
class Pause:
    """The journal's next call waits for the asker's word."""

    reason: str
    by_critic: bool = False


def run_next(loop_context: LoopContext) -> Pause | None:
    """Run the journal's next call, or return why it must wait for the asker."""
    journal = loop_context.journal
    call = journal.unanswered[0]
    tool = loop_context.tool_set.tools.get(call.name)
    if rejection := _rejection(loop_context, call, tool):
        loop_context.record(rejection)
    elif tool:
        return _run(loop_context, tool, call)
    else:
        with loop_context.fenced() as request:
            journal.add(request.tx, toolset.open_tools(request, loop_context.tool_set, call, loop_context.request_text))
    return None


def _run(loop_context: LoopContext, tool: Tool, call: ToolCall) -> Pause | None:
    try:
        arguments = tool.check(call.arguments)
    except BadArguments as error:
        result = Result(call, f"Error: {error}", "invalid", _effect(tool, call))
        with loop_context.fenced() as request:
            _record_result(loop_context, request, result, fault=str(error))
        return None
    if not loop_context.journal.next_call_is("approved") and (pause := _reason_to_ask(loop_context, tool, arguments)):
        return pause
    loop_context.show_progress(summary.progress(loop_context.journal))
    if isinstance(tool, ExternalTool):
        _run_external(loop_context, tool, call, arguments)
    elif isinstance(tool, InternalTool):
        _run_internal(loop_context, tool, call, arguments)
    return None


def _effect(tool: Tool | None, call: ToolCall) -> Effect:
    return tool.effect_of(summary.arguments_of(call)) if tool else "reads"


def _rejection(loop_context: LoopContext, call: ToolCall, tool: Tool | None) -> Result | None:
    """Return the result of a call that is not to be run, or None if it may be."""
    journal = loop_context.journal
    effect = _effect(tool, call)
    if journal.next_call_is("begun"):
        report = external_calls.IN_DOUBT.format("Bethink was restarted meanwhile")
        return Result(call, report, "unknown", "acts", is_tainted=True)  # As every other end of an outside call is.
    if journal.next_call_is("declined"):
        return Result(call, "The person declined this. Do not try it another way.", "declined", effect)
    if bounds.is_repeat(journal, call):
        return Result(call, "Error: you have made this very call already, and its result is above.", "repeated")
    if call.name in loop_context.tool_set.withheld:
        return Result(call, f"Error: {loop_context.tool_set.withheld[call.name]}.", "denied", "acts")
    if tool is None and call.name != toolset.OPEN_TOOLS:
        ending: CallEnding = (
            "failed" if journal.next_call_is("approved") else "invalid"
        )  # Its server may have gone since.
        report = f"Error: there is no such tool now. {toolset.OPEN_TOOLS} finds the ones that there are."
        return Result(call, report, ending)
    if bounds.is_step_full(journal, loop_context.runtime.settings.act):
        return Result(call, "Error: not run, as this step had no room left for it.", "skipped", effect)
    return None


def _reason_to_ask(loop_context: LoopContext, tool: Tool, arguments: Arguments) -> Pause | None:
    reason = guard.reason_to_ask(tool, arguments, loop_context.tool_set, loop_context.journal, loop_context.own_words)
    if reason:
        return Pause(reason)
    if tool.effect_of(arguments) == "acts" and (objection := critic.check_call(loop_context)):
        return Pause(_("I am not sure that it is what you meant. {objection}", objection=objection), by_critic=True)
    return None


def _run_internal(loop_context: LoopContext, tool: InternalTool, call: ToolCall, arguments: Arguments) -> None:
    started = time.monotonic()
    effect = tool.effect_of(arguments)

    def record(request: Request, outcome: ToolOutcome) -> None:
        is_tainted = outcome.is_outside or bool(sources.outside_among(request.tx, outcome.drawn_from))
        result = Result(call, outcome.report, "done", effect, outcome.confirmation, outcome.drawn_from, is_tainted)
        _record_result(loop_context, request, replace(result, seconds=time.monotonic() - started))

    try:
        with loop_context.fenced() as request:
            outcome = tool.perform(request, arguments)
            if isinstance(outcome, ToolOutcome):
                record(request, outcome)
                return
        computed = outcome()
        with loop_context.fenced() as request:
            record(request, computed)
    except Refused as refusal:  # It has undone the transaction that it came from.
        with loop_context.fenced() as request:
            _record_result(loop_context, request, Result(call, f"Error: {refusal}", "refused", effect))


def _run_external(loop_context: LoopContext, tool: ExternalTool, call: ToolCall, arguments: Arguments) -> None:
    if tool.effect_of(arguments) == "acts":
        loop_context.record(Mark("begun"))
    result = external_calls.run(loop_context, tool, call, arguments)
    if result.ending == "done" and result.effect != "acts" and (objection := critic.check_result(loop_context, result)):
        result = replace(result, report=f"A check doubts this result: {objection}\n\n{result.report}", is_doubted=True)
    with loop_context.fenced() as request:
        _record_result(loop_context, request, result)


def _record_result(loop_context: LoopContext, request: Request, result: Result, fault: str = "") -> None:
    loop_context.journal.add(request.tx, replace(result, report=storable(result.report)))
    tool_stats.record_use(request.tx, result, request.event.message_id, fault)
