"""Running a command that the owner has listed."""

import os
import re
import selectors
import shlex
import shutil
import signal
import subprocess
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Annotated

from pydantic import Field

from core.agent.request import Refused
from core.agent.tools import InDoubt, ToolContext, Unavailable, external_tool
from core.base.i18n import N_
from core.base.text import pluralize, storable
from core.net.deadline import Deadline

_MORE = "..."
_INHERITED = ("HOME", "USER", "LOGNAME", "LANG", "LC_ALL", "XDG_RUNTIME_DIR")
_COLOURS = re.compile(r"\x1b\[[0-9;?]*[A-Za-z]")
_GLANCE = 0.05  # seconds between looks at whether it has ended
_LAST_WORDS = 1000  # characters quoted of a command that was stopped


@external_tool(
    "acts",
    labels={"command": N_("Command")},
    triggers=("run the command", "run the backup script", "check the disk space", "restart the service"),
    guide="Write the command exactly as it is listed. Where one ends in ..., put your own arguments in place of the"
    " dots, but no options. There is no shell, so pipes, wildcards, ~ and variables mean nothing. It starts in an empty"
    " folder, so give full paths. An exit status other than 0 means that it failed: say so.",
)
def run_command(context: ToolContext, command: Annotated[str, Field(description="the whole command line")]) -> str:
    """Run an allowed command on the server."""
    words = _allowed(command, context.settings.commands)
    status, raw = _run([program(words[0]), *words[1:]], context)
    output = _COLOURS.sub("", storable(raw.decode(errors="replace")))
    for secret in sorted(context.settings.secrets(), key=len, reverse=True):
        output = output.replace(secret, "[secret]") if len(secret) > 3 else output
    if status is None:
        why = "wrote too much" if len(raw) > context.settings.tools.largest_output else "took too long"
        last = f" It last wrote:\n{output.rstrip()[-_LAST_WORDS:]}" if output.strip() else ""
        raise InDoubt(f"The command {why} and was stopped, so it may have done part of its work.{last}")
    ending = f"Ended by signal {-status}." if status < 0 else f"Exit status {status}."
    lines = pluralize(len(output.splitlines()), "line")
    return f"{ending} It wrote {lines}:\n{output.rstrip()}" if output.strip() else f"{ending} It wrote nothing."


def listed(entries: Sequence[str]) -> str:
    return ", ".join(f"`{entry}`" for entry in entries)


def program(name: str) -> str:
    if found := shutil.which(name, path=_path()):
        return found
    raise Unavailable(f"{name} is not a program that can be run here. Install it, or correct BETHINK_COMMANDS.")


def _allowed(command: str, entries: Sequence[str]) -> list[str]:
    try:
        words = shlex.split(command)
    except ValueError:
        raise Refused("The command has an unclosed quote.") from None
    if not command.isprintable():  # Whoever approves it must be able to see all of it.
        raise Refused("The command must be one line of visible characters.")
    problem = "That command is not allowed."
    for *fixed, last in map(shlex.split, entries):
        if last != _MORE:
            if words == [*fixed, last]:
                return words
        elif words[: len(fixed)] == fixed:
            # Options turn harmless programs into others: --output, -exec, --config.
            if not any(word.startswith("-") or word == _MORE for word in words[len(fixed) :]):
                return words
            problem = "Put plain arguments in place of the dots, and none that starts with a dash."
    raise Refused(f"{problem} I can run {listed(entries)}.")


def _path() -> str:
    return os.pathsep.join(folder for folder in os.get_exec_path() if Path(folder).is_absolute())


def _run(words: list[str], context: ToolContext) -> tuple[int | None, bytes]:
    """Run a program, and return its status and output. The status is None if it had to be stopped."""
    deadline = Deadline(context.timeout)
    environment = {name: os.environ[name] for name in _INHERITED if name in os.environ}
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        try:
            process = subprocess.Popen(
                words,
                stdin=subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                cwd=folder,
                env=environment | {"PATH": _path(), "TZ": context.zone.key},
                start_new_session=True,
            )
        except OSError as error:
            raise Unavailable(f"The command could not be started ({error.strerror}).") from None
        with process:
            try:
                return _follow(process, deadline, context.settings.tools.largest_output)
            finally:
                with suppress(ProcessLookupError, PermissionError):
                    os.killpg(process.pid, signal.SIGKILL)


def _follow(process: subprocess.Popen[bytes], deadline: Deadline, largest: int) -> tuple[int | None, bytes]:
    """Read a program's output until the program ends. Something that it started may hold the pipe open for ever."""
    assert process.stdout
    output = bytearray()
    with selectors.DefaultSelector() as selector:
        selector.register(process.stdout, selectors.EVENT_READ)
        while not deadline.has_passed and len(output) <= largest:
            status = process.poll()
            if selector.select(_GLANCE if status is None else 0):
                if piece := os.read(process.stdout.fileno(), 65536):
                    output += piece
                else:
                    selector.unregister(process.stdout)
            elif status is not None:
                return status, bytes(output)
    return None, bytes(output)
