"""One connection to a server, with the SDK's results and errors put in Bethink's terms."""

import asyncio
import json
import logging
import time
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from importlib.metadata import version
from urllib.parse import quote

import anyio
import httpx2
from mcp import Client, types
from mcp.shared.exceptions import ConnectionClosedError, MCPError, SessionNotFoundError

from core.agent.redaction import redact
from core.agent.request import Refused
from core.agent.tools import Arguments, Unavailable
from core.base.text import clip, literal, one_line
from core.config.settings import Settings
from core.features.mcp import transports
from core.features.mcp.config import Entry
from core.features.mcp.listing import Listed
from core.net.addresses import CLEARTEXT

_MOST_PAGES = 100
_LONGEST_ERROR = 1000
_TURNED_AWAY = (types.INVALID_PARAMS, types.METHOD_NOT_FOUND)
_NOT_SENT = (httpx2.ConnectError, httpx2.ConnectTimeout)


class Session:
    _client: Client

    def __init__(self, name: str, entry: Entry, settings: Settings) -> None:
        self._name, self._entry, self._settings = name, entry, settings
        self._log = settings.home / "logs" / f"mcp-{quote(name, safe='')[:100]}.log"
        self._status = 0
        self._has_ended = False
        self.is_expired = False
        self.in_question = asyncio.Event()
        """Its tools may have changed, or it may be gone. Listing them again settles both."""

    @asynccontextmanager
    async def opened(self) -> AsyncIterator[None]:
        for name in ("mcp", "client"):  # The SDK logs a traceback for every stray line that a server prints.
            logging.getLogger(name).setLevel(logging.CRITICAL)
        if self._entry.url:
            transport = transports.http(self._entry, self._settings, self._note_status)
        else:
            transport = transports.program(self._entry, self._settings, self._log)
        self._client = Client(
            transports.watched(transport, self._note_end),
            client_info=types.Implementation(name="bethink", version=version("bethink")),
            message_handler=self._hear,
            cache=None,
            validate_tool_results=False,  # What was done is done, whatever shape its report has.
        )
        async with self._client:
            yield

    def _note_status(self, status: int) -> None:
        self._status = status

    def _note_end(self) -> None:
        self._has_ended = True
        self.in_question.set()

    async def _hear(self, message: object) -> None:
        if isinstance(message, types.ToolListChangedNotification):
            self.in_question.set()

    async def list_tools(self) -> list[Listed]:
        tools: list[types.Tool] = []
        cursor = None
        for _ in range(_MOST_PAGES):
            page = await self._client.list_tools(cursor=cursor)
            tools += page.tools
            if not (cursor := page.next_cursor):
                break
        return [
            Listed(
                tool.name,
                tool.description or tool.title or "",
                tool.input_schema,
                is_read_only=bool(tool.annotations and tool.annotations.read_only_hint),
                is_known_to_write=_says_it_writes(tool.annotations),
            )
            for tool in tools
        ]

    async def call(self, tool: Listed, arguments: Arguments, deadline: float, progress: Callable[[str], None]) -> str:
        async def report(progress_: float, total: float | None, message: str | None) -> None:
            if line := one_line(self._safe(message or (f"{progress_:g} of {total:g}" if total else "")), 200):
                progress(line)

        if self._has_ended:
            raise Unavailable(f"MCP server {self._name} is not running.")
        try:
            with anyio.fail_after(deadline - time.monotonic()):
                result = await self._client.call_tool(tool.name, dict(arguments), progress_callback=report)  # type: ignore[arg-type]
        except Exception as error:
            raise self._failure(tool, error) from None
        text = self._safe(_text_of(result))
        if result.is_error:
            raise Refused(literal(clip(text, _LONGEST_ERROR)) or "The tool reported an error, and did not say which.")
        return clip(text, self._settings.tools.largest_output)

    def _failure(self, tool: Listed, error: Exception) -> Exception:
        self.in_question.set()
        if isinstance(error, SessionNotFoundError):
            self.is_expired = True
            return Unavailable(f"MCP server {self._name} has ended the session.")
        if isinstance(error, MCPError) and error.code in _TURNED_AWAY:
            return Refused(literal(clip(self._safe(error.message), _LONGEST_ERROR)))
        why = f"MCP server {self._name} {self._cause(error)}."
        return Unavailable(why) if isinstance(error.__cause__, _NOT_SENT) else tool.unfinished(why)

    def explain(self, error: BaseException) -> str:
        """Complete "MCP server NAME ...", with the remedy."""
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        file = self._settings.home / "mcp.json"
        if isinstance(error, transports.InsecureTransport):
            return f"{CLEARTEXT}. Use https:// in {file}."
        if self._entry.url:
            return f"{self._cause(error)}. Check that it is running, and its url and headers in {file}."
        if isinstance(error, OSError) and not isinstance(error, TimeoutError):
            return f"cannot be started ({error.strerror}: {error.filename}). Check its command in {file}."
        return f"{self._cause(error)}. See {self._log}, and check its entry in {file}."

    def _cause(self, error: BaseException) -> str:
        """Name the cause in words of our own.

        The HTTP library's own messages quote the address, which may hold a key.
        """
        if isinstance(error, TimeoutError):
            return "did not answer in time"
        if isinstance(error, _NOT_SENT) or isinstance(error.__cause__, _NOT_SENT):
            return "cannot be reached"
        if isinstance(error, ConnectionClosedError | httpx2.TransportError):
            return "dropped the connection" if self._entry.url else "has stopped"
        status = error.response.status_code if isinstance(error, httpx2.HTTPStatusError) else self._status
        if status >= 300:
            return f"answered with HTTP {status}"
        detail = one_line(self._safe(error.message), 300) if isinstance(error, MCPError) else type(error).__name__
        return f"failed ({detail})"

    def _safe(self, text: str) -> str:
        return redact(text, self._entry.secrets)


def _text_of(result: types.CallToolResult) -> str:
    lines = [_line_of(block) for block in result.content]
    if result.structured_content is not None and not any(block.type == "text" for block in result.content):
        lines.append(json.dumps(result.structured_content, ensure_ascii=False))
    return "\n".join(lines)


def _line_of(block: types.ContentBlock) -> str:
    match block:
        case types.TextContent(text=text) | types.EmbeddedResource(resource=types.TextResourceContents(text=text)):
            return text
        case types.ResourceLink():
            return f"{block.name}: {block.uri}"
        case _:
            return f"[{block.type}, not shown]"


def _says_it_writes(hints: types.ToolAnnotations | None) -> bool:
    if hints is None or hints.read_only_hint:
        return False
    return hints.read_only_hint is False or bool(hints.destructive_hint)
