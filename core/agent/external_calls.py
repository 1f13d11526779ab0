"""Runs an external tool in a thread of its own, so that the turn can give up on it."""

import logging
import threading
import time
import uuid
from concurrent.futures import Future, wait
from contextlib import suppress

from core.agent import summary
from core.agent.context import LoopContext
from core.agent.journal import CallEnding, Result
from core.agent.request import Refused
from core.agent.tools import Arguments, ExternalTool, InDoubt, ToolContext, Unavailable
from core.base.text import clip, literal, one_line, storable
from core.db import part_failures
from core.db.database import Outage
from core.db.leases import LeaseLost
from core.llm.prompts import prompt
from core.llm.types import ChatMessage, ModelError, Prompt, ToolCall

log = logging.getLogger(__name__)

IN_DOUBT = "Error: nobody can tell whether this was done ({}). Do not try it again; say so."

_GRACE_SECONDS = 1  # A tool that gives up by itself says better what became of it.
_LONGEST_REST = 500_000  # characters that the model can open, beyond those that it is shown
_POLL_SECONDS = 0.1


def run(loop_context: LoopContext, tool: ExternalTool, call: ToolCall, arguments: Arguments) -> Result:
    """Run the tool, and return how it ended. Its failure is a result too."""
    started = time.monotonic()
    effect = tool.effect_of(arguments)
    ending: CallEnding = "done"
    tool_context = _tool_context(loop_context, tool)
    try:
        report = _wait_for(loop_context, tool, tool_context, arguments) or "It returned nothing."
    except Refused as refusal:
        report = f"Error: {refusal}"
        ending = "refused"
    except LeaseLost:
        raise
    except Exception as error:
        is_expected = isinstance(error, Unavailable | InDoubt)
        log.warning("tool.failed tool=%s %s", tool.name, type(error).__name__, exc_info=not is_expected)
        cause = str(error).removesuffix(".") if is_expected else "it broke; the fault is in the log"
        if effect == "acts" and not isinstance(error, Unavailable):
            report = IN_DOUBT.format(cause)
            ending = "unknown"
        else:
            report = f"Error: {cause}."
            ending = "failed"
    if tool.name in part_failures.TOOL_SETTINGS:
        _record_outcome(loop_context, tool, ending)
    longest = loop_context.runtime.settings.tools.longest_result
    rest = storable(clip(report[longest:], _LONGEST_REST))
    confirmation = tool.confirm(tool_context, arguments) if tool.confirm and ending == "done" else None
    seconds = time.monotonic() - started
    # An error's text, too, may have been written by whoever is at the other end.
    return Result(call, report[:longest], ending, effect, confirmation, is_tainted=True, seconds=seconds, rest=rest)


def _record_outcome(loop_context: LoopContext, tool: ExternalTool, ending: CallEnding) -> None:
    """Record whether the tool's server works. The error is not kept, as a server may quote what it was sent."""
    with suppress(Outage), loop_context.runtime.database.statement() as tx:  # The result matters more.
        if ending == "done":
            part_failures.clear(tx, tool.name)
        elif ending != "refused":
            part_failures.record(tx, tool.name, "Its server failed when it was last used.")


def _tool_context(loop_context: LoopContext, tool: ExternalTool) -> ToolContext:
    settings = loop_context.runtime.settings
    so_far = summary.progress(loop_context.journal)

    def progress(text: str) -> None:
        loop_context.show_progress(f"{so_far} {literal(one_line(text, 200))}")

    def ask_model(text: str) -> str:
        question = Prompt((ChatMessage("system", prompt("think")), ChatMessage("user", text)))
        try:
            return loop_context.models.complete("reply", question, loop_context.asker).text
        except ModelError as error:
            raise Unavailable(f"the model failed: {error}") from None

    return ToolContext(
        settings=settings,
        now=loop_context.runtime.clock.now(),
        zone=loop_context.asker.zone(settings),
        key=uuid.uuid4().hex,
        timeout=tool.timeout or settings.tools.timeout,
        progress=progress,
        ask_model=ask_model,
    )


def _wait_for(loop_context: LoopContext, tool: ExternalTool, tool_context: ToolContext, arguments: Arguments) -> str:
    outcome: Future[str] = Future()

    def perform() -> None:
        try:
            outcome.set_result(tool.perform(tool_context, arguments))
        except Exception as error:
            outcome.set_exception(error)

    timeout = tool_context.timeout
    threading.Thread(target=perform, name=f"tool-{tool.name}", daemon=True).start()
    deadline = time.monotonic() + timeout + _GRACE_SECONDS
    while not wait([outcome], _POLL_SECONDS).done:
        if loop_context.lease.over.is_set():
            raise LeaseLost(loop_context.lease.name)
        if time.monotonic() > deadline:
            raise InDoubt(f"it gave no answer within {timeout:g} seconds")
    return outcome.result()
