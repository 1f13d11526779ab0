"""Runs an outside tool in a thread of its own, so that the turn can give up on it."""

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
from core.base.text import clip, literal, one_line
from core.db import part_failures
from core.db.database import Outage
from core.db.leases import LeaseLost
from core.llm.prompts import prompt
from core.llm.types import ChatMessage, ModelError, Prompt, ToolCall

log = logging.getLogger(__name__)

IN_DOUBT = "Error: nobody can tell whether this was done ({}). Do not try it again; say so."

_GRACE_SECONDS = 1  # A tool that gives up by itself says better what became of it.
_POLL_SECONDS = 0.1


def run(loop_context: LoopContext, tool: ExternalTool, call: ToolCall, arguments: Arguments) -> Result:
    began, effect = time.monotonic(), tool.effect_of(arguments)
    ending: CallEnding = "done"
    try:
        report = _wait_for(loop_context, tool, arguments) or "It returned nothing."
    except Refused as refusal:
        report, ending = f"Error: {refusal}", "refused"
    except LeaseLost:
        raise
    except Exception as error:
        is_foreseen = isinstance(error, Unavailable | InDoubt)
        log.warning("tool.failed tool=%s %s", tool.name, type(error).__name__, exc_info=not is_foreseen)
        cause = str(error).removesuffix(".") if is_foreseen else "it broke; the fault is in the log"
        is_unknown = effect == "acts" and not isinstance(error, Unavailable)
        report, ending = (IN_DOUBT.format(cause), "unknown") if is_unknown else (f"Error: {cause}.", "failed")
    if tool.name in part_failures.TOOL_SETTINGS:
        _record_outcome(loop_context, tool, ending)
    report = clip(report, loop_context.runtime.settings.tools.longest_result)
    # An error's text, too, may have been written by whoever is at the other end.
    return Result(call, report, ending, effect, is_tainted=True, seconds=time.monotonic() - began)


def _record_outcome(loop_context: LoopContext, tool: ExternalTool, ending: CallEnding) -> None:
    """The error itself is not kept, as a server may quote what it was sent."""
    with suppress(Outage), loop_context.runtime.database.statement() as tx:  # The result matters more.
        if ending == "done":
            part_failures.clear(tx, tool.name)
        elif ending != "refused":
            part_failures.record(tx, tool.name, "Its server failed when it was last used.")


def _wait_for(loop_context: LoopContext, tool: ExternalTool, arguments: Arguments) -> str:
    settings, so_far = loop_context.runtime.settings, summary.progress(loop_context.journal)
    outcome: Future[str] = Future()

    def progress(text: str) -> None:
        loop_context.show_progress(f"{so_far} {literal(one_line(text, 200))}")

    def think(text: str) -> str:
        try:
            return loop_context.models.complete(
                "reply", Prompt((ChatMessage("system", prompt("think")), ChatMessage("user", text))), loop_context.asker
            ).text
        except ModelError as error:
            raise Unavailable(f"the model failed: {error}") from None

    def perform() -> None:
        try:
            outcome.set_result(tool.perform(given, arguments))
        except Exception as error:
            outcome.set_exception(error)

    timeout, now = tool.timeout or settings.tools.timeout, loop_context.runtime.clock.now()
    given = ToolContext(settings, now, loop_context.asker.zone(settings), uuid.uuid4().hex, timeout, progress, think)
    threading.Thread(target=perform, name=f"tool-{tool.name}", daemon=True).start()
    deadline = time.monotonic() + timeout + _GRACE_SECONDS
    while not wait([outcome], _POLL_SECONDS).done:
        if loop_context.lease.over.is_set():
            raise LeaseLost(loop_context.lease.name)
        if time.monotonic() > deadline:
            raise InDoubt(f"it gave no answer within {timeout:g} seconds")
    return outcome.result()
