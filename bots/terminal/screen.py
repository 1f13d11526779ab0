"""Lines in and replies out, at a keyboard or through a pipe."""

import asyncio
import os
import re
import sys
import threading
from collections.abc import AsyncIterator, Callable
from typing import Protocol

from prompt_toolkit import PromptSession
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.patch_stdout import patch_stdout
from rich.console import Console
from rich.text import Text

from bots.common.markup import Style, Styled, spell_out_links
from core.base.text import decode_lines

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")  # A model's text must not drive the terminal.
_STYLES: dict[Style, str] = {
    "bold": "bold",
    "italic": "italic",
    "strike": "strike",
    "code": "cyan",
    "pre": "cyan",
    "link": "underline",
    "quote": "dim",
}


class Screen(Protocol):
    @property
    def is_interactive(self) -> bool: ...

    def lines(self) -> AsyncIterator[str]: ...

    def show(self, styled: Styled) -> None: ...

    def status(self, text: str) -> None:
        """Show a temporary note, until the next `show`."""


def _without_control_characters(text: str) -> str:
    return _CONTROL.sub("\ufffd", text)


class Pipe:
    is_interactive = False

    def __init__(self, prepare_for: Callable[[str], None] = lambda _: None) -> None:
        """Read standard input. Nobody waits at a pipe, so `prepare_for` may take its time over each line."""
        self._prepare_for = prepare_for

    async def lines(self) -> AsyncIterator[str]:
        loop = asyncio.get_running_loop()
        queue: asyncio.Queue[str | None] = asyncio.Queue()

        def read() -> None:  # A daemon with its own file, so that a silent pipe cannot hold up the exit.
            with os.fdopen(os.dup(0), "rb") as pipe:
                for line in decode_lines(pipe):
                    self._prepare_for(line)
                    loop.call_soon_threadsafe(queue.put_nowait, line)
            loop.call_soon_threadsafe(queue.put_nowait, None)

        threading.Thread(target=read, name="stdin", daemon=True).start()
        while (line := await queue.get()) is not None:
            yield line

    def show(self, styled: Styled) -> None:
        print(_without_control_characters(spell_out_links(styled)), flush=True)

    def status(self, text: str) -> None: ...


class Keyboard:
    is_interactive = True

    def __init__(self) -> None:
        self._status = ""
        self._session: PromptSession[str] = PromptSession(self._prompt, refresh_interval=0.3, erase_when_done=True)

    def _prompt(self) -> StyleAndTextTuples:
        return [("italic", f"{self._status}\n" if self._status else ""), ("bold", "you> ")]

    async def lines(self) -> AsyncIterator[str]:
        with patch_stdout(raw=True):  # Replies and reminders appear above the line being typed.
            while True:
                try:
                    line = await self._session.prompt_async(handle_sigint=False)
                except (EOFError, KeyboardInterrupt):
                    return
                print(f"you> {line}")
                yield line

    def show(self, styled: Styled) -> None:
        self._status = ""
        text = Text(_without_control_characters(styled.text))
        for span in styled.spans:
            style = _STYLES[span.style]
            if span.style == "link":
                style += f" link {span.detail}"
            text.stylize(style, span.start, span.end)
        console = Console(file=sys.stdout, force_terminal=True)
        console.print(Text.assemble(("bethink> ", "bold green"), text), end="\n\n")

    def status(self, text: str) -> None:
        self._status = " ".join(_without_control_characters(text).split())[-300:]
