"""One run of a tool, whatever started it."""

import logging
import threading
from contextlib import closing, suppress
from pathlib import Path

from core.agent.redaction import redact
from core.agent.request import Refused
from core.agent.tools import Arguments, InDoubt, ToolContext, Unavailable
from core.base.text import clip, decode, literal, one_line
from core.config.settings import Settings
from core.features.local_tools import protocol, sandbox
from core.features.local_tools.process import Limits, Process
from core.features.local_tools.protocol import ToolMessage, Trigger
from core.features.local_tools.registry import LocalTool
from core.features.local_tools.sandbox import Sandbox
from core.llm.types import ModelError

log = logging.getLogger(__name__)

_GRACE = 2  # Seconds to finish, after its last word.
_LONGEST_ERROR = 1000
_DEFAULT_MEMORY = 512  # megabytes for a local tool, unless its manifest says otherwise


def run(
    tool: LocalTool,
    context: ToolContext,
    trigger: Trigger,
    arguments: Arguments,
    *,
    body: str = "",
    called_off: threading.Event | None = None,
) -> str:
    """Run a tool and return its result, or raise as an outside tool does."""
    settings, manifest = context.settings, tool.manifest
    if refusal := sandbox.refusal(settings):
        raise Unavailable(refusal)
    seconds = min(context.timeout, manifest.timeout or settings.tools.timeout)
    limits = Limits(seconds, manifest.memory or _DEFAULT_MEMORY, settings.tools.largest_output)
    try:
        words, state = _launch(settings, tool, limits)
        env = {"PATH": sandbox.search_path(settings), "HOME": state, "LANG": "C.UTF-8", "TZ": context.zone.key}
        env["PYTHONUNBUFFERED"] = "1"  # A question that sat in a buffer would never be answered.
        process = Process(words, tool.folder, env, limits, called_off or threading.Event())
    except OSError as error:
        raise Unavailable(f"{tool.name} could not be started ({error.strerror}).") from None
    with closing(process):
        process.say(protocol.opening_line(tool, context, trigger, arguments, body=body, state=state))
        if not manifest.dialogue:
            process.hang_up()
        last = _exchange(tool, context, process)
        status = process.wait()
    if last and last.kind == "error":
        raise Refused(literal(clip(last.text, _LONGEST_ERROR)) or "It reported an error, and did not say which.")
    if last:
        return last.text
    if status or process.breach:
        raise _failure(tool, process, status)
    return ""


def _launch(settings: Settings, tool: LocalTool, limits: Limits) -> tuple[list[str], str]:
    """Return the command line, and where the program will find its state."""
    state = settings.home / "tool-state" / tool.name
    for folder in (state.parent, state):
        folder.mkdir(mode=0o700, exist_ok=True)
    program, *rest = tool.manifest.command
    command = [sandbox.python() if program == sandbox.PYTHON else program, *rest]
    if not isinstance(box := sandbox.find(settings), Sandbox):
        if not settings.unsandboxed_tools:
            raise Unavailable(f"There is no sandbox ({box.why}).")
        return command, str(state)
    hidden = [settings.home]
    with suppress(OSError):
        hidden += [Path.cwd()] if Path(".env").exists() else []
    scratch = limits.megabytes * 2**20
    words = box.around(command, tool.folder, state, network=tool.manifest.network, scratch=scratch, hidden=hidden)
    return words, sandbox.STATE


def _exchange(tool: LocalTool, context: ToolContext, process: Process) -> ToolMessage | None:
    """Follow the program's lines, and return its result or its error, whichever came first."""
    last, asked = None, 0
    for line in process.lines():
        if last or process.breach or not line.strip():
            continue
        if not (said := protocol.read(line)):
            shown = one_line(redact(decode(line), tool.secrets.values()), 80)
            raise _unfinished(tool, f"wrote a line that is not JSON with one of progress, ask, result, error: {shown}")
        text = redact(said.text, tool.secrets.values())
        if said.kind == "progress":
            if text.strip():
                context.progress(one_line(text, 200))
        elif said.kind != "ask":
            last = ToolMessage(said.kind, text)
            process.hang_up(grace=_GRACE)
        elif not tool.manifest.dialogue:
            raise _unfinished(tool, "asked a question, which needs dialogue = true in its tool.toml")
        else:
            process.say(_answer(context, text, asked := asked + 1))
    return last


def _answer(context: ToolContext, question: str, number: int) -> bytes:
    if number > (most := context.settings.tools.exchanges):
        return protocol.no_answer(f"A run may ask only {most} questions.")
    try:
        return protocol.answer(context.ask_model(question))
    except (ModelError, Unavailable, Refused) as error:
        return protocol.no_answer(f"The model did not answer: {error}")


def _failure(tool: LocalTool, process: Process, status: int) -> Exception:
    errors = redact(decode(process.errors), tool.secrets.values()).strip()
    log.debug("tool.stderr name=%s %s", tool.name, errors[-2000:])
    last = one_line(errors.rpartition("\n")[2], 300)
    if errors.startswith("bwrap: ") and not process.breach:
        return Unavailable(f"{tool.name} could not be started ({last}).")
    return _unfinished(tool, process.breach or f"ended with status {status}{f' ({last})' if last else ''}")


def _unfinished(tool: LocalTool, clause: str) -> Exception:
    return (Unavailable if tool.manifest.read_only else InDoubt)(f"{tool.name} {clause}.")
