"""Asks the model, runs the tools that it calls, and asks again, until it answers in words."""

from collections.abc import Callable, Sequence
from contextlib import AbstractContextManager
from functools import partial

from core.act import journal
from core.act.journal import Step
from core.act.request import Refused, Request
from core.act.tools import BadArguments, Outcome
from core.act.tools import Skill as Tool
from core.models.talk import Completion, Line, Prompt, Schema, ToolCall

OPEN_TOOLS = "open_tools"
_OUT_OF_STEPS = "I went round in circles on that and stopped. Could you put it another way?"
_CUT_SHORT = '\n\n(I ran out of room here. Say "go on" for the rest.)'


def run(
    lines: Sequence[Line],
    tools: Sequence[Tool],
    *,
    opened: Sequence[Tool],
    steps: list[Step],
    most_steps: int,
    ask: Callable[[Prompt], Completion],
    fenced: Callable[[], AbstractContextManager[Request]],
) -> str:
    """Returns the answer. `steps` is what earlier tries of this turn finished, and grows with this one."""

    def record(make: Callable[[Request], Step]) -> None:
        with fenced() as request:
            step = make(request)
            journal.write(request.tx, request.batch[0].id, len(steps), step)
        steps.append(step)

    while True:
        while call := _unanswered(steps):
            record(partial(_perform, tools=tools, call=call))
        if sum(bool(step.line.calls) for step in steps) >= most_steps:
            return _OUT_OF_STEPS
        called = {call.name for step in steps for call in step.line.calls}
        in_hand = [tool for tool in tools if tool in opened or called & {tool.name, OPEN_TOOLS}]
        offered = (*(tool.schema for tool in in_hand), *_opener([tool for tool in tools if tool not in in_hand]))
        completion = ask(Prompt((*lines, *(step.line for step in steps)), offered))
        if not completion.calls:
            return completion.text + _CUT_SHORT * completion.cut_short
        asked = Step(Line("assistant", completion.text, completion.calls))
        record(lambda _: asked)  # noqa: B023 - called at once


def _opener(tools: Sequence[Tool]) -> list[Schema]:
    """The one standing tool. With it, a turn that was routed without tools is slower but not wrong."""
    summaries = "; ".join(tool.schema.description.partition(".")[0].lower() for tool in tools)
    return [Schema(OPEN_TOOLS, f"Get tools to: {summaries}.", {"type": "object", "properties": {}})] if tools else []


def _unanswered(steps: Sequence[Step]) -> ToolCall | None:
    calls = [call for step in steps for call in step.line.calls]
    answered = sum(step.line.role == "tool" for step in steps)
    return calls[answered] if answered < len(calls) else None


def _perform(request: Request, tools: Sequence[Tool], call: ToolCall) -> Step:
    names = ", ".join(tool.name for tool in tools)
    if tool := next((tool for tool in tools if tool.name == call.name), None):
        try:
            with request.tx.savepoint():
                outcome = tool.perform(request, tool.check(call.arguments))
        except (BadArguments, Refused) as error:
            outcome = Outcome(f"Error: {error}")
    elif call.name == OPEN_TOOLS:
        outcome = Outcome(f"You can now call: {names}.")
    else:
        outcome = Outcome(f"Error: there is no such tool. You can call: {names}.")
    return Step(Line("tool", outcome.report, answers=call.id), outcome.confirmation, outcome.drawn_from)
