"""Takes one call: checks it, asks if it must, runs it, and journals how it ended."""

import time
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from core.agent import bounds, critic, descriptions, external_calls, guard, summary, tool_stats, toolset
from core.agent.context import LoopContext
from core.agent.journal import CallEnding, Mark, Result
from core.agent.request import Refused, Request
from core.agent.tools import Arguments, BadArguments, Description, Effect, ExternalTool, InternalTool, Tool, ToolOutcome
from core.base.i18n import _
from core.base.text import storable
from core.chat import sources
from core.llm.types import ToolCall


@dataclass(frozen=True)
class HeldCall:
    """A call that waits for the asker's word."""

    place: int
    description: Description
    reason: str
    by_critic: bool = False
    may_be_local: bool = False
    """It would not have asked if the owner had marked its tool as local."""


@dataclass(frozen=True)
class Pause:
    """The journal's next call is held, and with it every later one of its step that would be."""

    held: tuple[HeldCall, ...]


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
    journal = loop_context.journal
    place = len(journal.results)
    try:
        if journal.next_call_is("approved"):
            _check_target(loop_context, tool, place)
        elif held := _hold(loop_context, tool, place):
            return Pause((held, *_held_later(loop_context)))
    except Refused as refusal:  # Nobody is asked about what could not work.
        with loop_context.fenced() as request:
            _record_result(loop_context, request, Result(call, f"Error: {refusal}", "refused", _effect(tool, call)))
        return None
    loop_context.show_progress(summary.progress(loop_context.journal))
    if isinstance(tool, ExternalTool):
        _run_external(loop_context, tool, call, arguments)
    elif isinstance(tool, InternalTool):
        _run_internal(loop_context, tool, call, arguments)
    return None


def _effect(tool: Tool | None, call: ToolCall) -> Effect:
    return tool.effect_of(descriptions.arguments_of(call)) if tool else "reads"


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
    if not journal.next_call_is("approved") and bounds.is_step_full(journal, loop_context.runtime.settings.act):
        return Result(call, "Error: not run, as this step had no room left for it.", "skipped", effect)
    return None


def _hold(loop_context: LoopContext, tool: Tool, place: int) -> HeldCall | None:
    """Return the call as held, if it must ask."""
    call = loop_context.journal.calls[place]
    arguments = tool.check(call.arguments)
    reason = guard.reason_to_ask(loop_context, tool, arguments)
    objection = ""
    if not reason and guard.rests_on_permission(loop_context, tool, arguments):
        objection = critic.check_call(loop_context, call)
    if not (reason or objection):
        return None
    with loop_context.fenced() as request:
        description = descriptions.exact(request, tool, call)
    return HeldCall(
        place,
        description,
        reason or _("I am not sure that it is what you meant. {objection}", objection=objection),
        by_critic=bool(objection),
        may_be_local=guard.may_be_local(loop_context.tool_set, tool, arguments),
    )


def _held_later(loop_context: LoopContext) -> Iterator[HeldCall]:
    """Yield the step's later calls that would ask. Any other is checked again when its turn comes."""
    journal = loop_context.journal
    for place in bounds.later_in_step(journal, loop_context.runtime.settings.act):
        tool = loop_context.tool_set.tools.get(journal.calls[place].name)
        is_answered = journal.is_marked(place, "approved") or journal.is_marked(place, "declined")
        with suppress(BadArguments, Refused):
            if tool and not is_answered and (held := _hold(loop_context, tool, place)):
                yield held


def _check_target(loop_context: LoopContext, tool: Tool, place: int) -> None:
    """Refuse an approved call whose arguments have come to mean something other than its card showed."""
    shown = loop_context.journal.description_of(place)
    if shown and shown.target:
        with loop_context.fenced() as request:
            if descriptions.exact(request, tool, loop_context.journal.calls[place]).target != shown.target:
                raise Refused("What this refers to has changed since the person approved it. Tell them so.")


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
