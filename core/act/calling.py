"""Takes one call: checks it, asks if it must, runs it, and journals how it ended."""

import time
from dataclasses import dataclass, replace

from core.act import bounds, critic, guard, kit, records, summary, visiting
from core.act.acting import Acting
from core.act.journal import Ending, Mark, Result
from core.act.request import Refused, Request
from core.act.tools import Arguments, BadArguments, Effect, OutsideTool, Skill, Tool
from core.delivery import sources
from core.models.talk import ToolCall
from core.text import storable


@dataclass(frozen=True)
class Pause:
    """The journal's next call waits for the asker's word."""

    reason: str
    by_critic: bool = False


def take_next(acting: Acting) -> Pause | None:
    journal, call = acting.journal, acting.journal.unanswered[0]
    tool = acting.kit.tools.get(call.name)
    if turned_away := _turned_away(acting, call, tool):
        acting.record(turned_away)
    elif tool:
        return _use(acting, tool, call)
    else:
        with acting.fenced() as request:
            journal.add(request.tx, kit.open_tools(request, acting.kit, call, acting.wish))
    return None


def _use(acting: Acting, tool: Tool, call: ToolCall) -> Pause | None:
    try:
        arguments = tool.check(call.arguments)
    except BadArguments as error:
        with acting.fenced() as request:
            _end(acting, request, Result(call, f"Error: {error}", "invalid", _effect(tool, call)), str(error))
        return None
    if not acting.journal.next_call_is("approved") and (pause := _reason_to_ask(acting, tool, arguments)):
        return pause
    acting.show_progress(summary.progress(acting.journal))
    if isinstance(tool, OutsideTool):
        _visit(acting, tool, call, arguments)
    elif isinstance(tool, Skill):
        with acting.fenced() as request:
            _end(acting, request, _perform(request, tool, call, arguments))
    return None


def _effect(tool: Tool | None, call: ToolCall) -> Effect:
    return tool.effect_of(summary.arguments_of(call)) if tool else "reads"


def _turned_away(acting: Acting, call: ToolCall, tool: Tool | None) -> Result | None:
    journal, effect = acting.journal, _effect(tool, call)
    if journal.next_call_is("begun"):
        report = visiting.IN_DOUBT.format("Bethink was restarted meanwhile")
        return Result(call, report, "unknown", "acts", is_tainted=True)  # As every other end of an outside call is.
    if journal.next_call_is("declined"):
        return Result(call, "The person declined this. Do not try it another way.", "declined", effect)
    if bounds.is_repeat(journal, call):
        return Result(call, "Error: you have made this very call already, and its result is above.", "repeated")
    if call.name in acting.kit.withheld:
        return Result(call, f"Error: {acting.kit.withheld[call.name]}.", "denied", "acts")
    if tool is None and call.name != kit.OPEN_TOOLS:
        ending: Ending = "failed" if journal.next_call_is("approved") else "invalid"  # Its server may have gone since.
        report = f"Error: there is no such tool now. {kit.OPEN_TOOLS} finds the ones that there are."
        return Result(call, report, ending)
    if bounds.is_crowded_out(journal, acting.install.settings.act):
        return Result(call, "Error: not run, as this step had no room left for it.", "skipped", effect)
    return None


def _reason_to_ask(acting: Acting, tool: Tool, arguments: Arguments) -> Pause | None:
    if reason := guard.reason_to_ask(tool, arguments, acting.kit, acting.journal, acting.own_words):
        return Pause(reason)
    if tool.effect_of(arguments) == "acts" and (doubt := critic.of_call(acting)):
        return Pause(f"I am not sure that it is what you meant. {doubt}", by_critic=True)
    return None


def _perform(request: Request, skill: Skill, call: ToolCall, arguments: Arguments) -> Result:
    began, effect = time.monotonic(), skill.effect_of(arguments)
    try:
        with request.tx.savepoint():
            outcome = skill.perform(request, arguments)
    except Refused as refusal:
        return Result(call, f"Error: {refusal}", "refused", effect)
    return Result(
        call,
        outcome.report,
        "done",
        effect,
        outcome.confirmation,
        outcome.drawn_from,
        is_tainted=outcome.is_outside or bool(sources.outside_among(request.tx, outcome.drawn_from)),
        seconds=time.monotonic() - began,
    )


def _visit(acting: Acting, tool: OutsideTool, call: ToolCall, arguments: Arguments) -> None:
    if tool.effect_of(arguments) == "acts":
        acting.record(Mark("begun"))
    result = visiting.visit(acting, tool, call, arguments)
    if result.ending == "done" and result.effect != "acts" and (doubt := critic.of_result(acting, result)):
        result = replace(result, report=f"{result.report}\n\nA check doubts this result: {doubt}", is_doubted=True)
    with acting.fenced() as request:
        _end(acting, request, result)


def _end(acting: Acting, request: Request, result: Result, fault: str = "") -> None:
    acting.journal.add(request.tx, replace(result, report=storable(result.report)))
    records.note(request.tx, result, request.event.message_id, fault)
