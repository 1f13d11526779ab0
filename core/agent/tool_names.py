"""Tools' names. Permissions and records are kept by name, so a name never depends on which other tools are up."""

import hashlib
import json
import re

RESERVED = frozenset({
    "recall", "memorize", "introspect", "associate", "schedule", "autobiography",
    "list", "focus", "moment", "task", "nudges", "notes", "agenda", "code", "open_tools", "read_more",
    "settings", "calculate", "send_file",
    "search_web", "read_page", "weather", "send_email", "calendar", "files", "run_command",
})  # fmt: skip
"""Even while a built-in tool is off, or it would later inherit another's permissions."""

_LONGEST = 64
_SEPARATOR = "__"
"""Only an MCP tool's name holds it."""
_PLAIN = re.compile(r"[a-zA-Z0-9-]+(_[a-zA-Z0-9-]+)*")
_INVALID_CHARACTER = re.compile(r"[^a-zA-Z0-9_-]")


def is_plain(name: str) -> bool:
    return len(name) <= _LONGEST and bool(_PLAIN.fullmatch(name))


def of_mcp(server: str, tool: str) -> str:
    """Return the name of an MCP server's tool.

    A name that has to be changed to fit ends in a digest of what it was, which keeps it apart from others.
    """
    name = f"{server}{_SEPARATOR}{tool}"
    if is_plain(server) and len(name) <= _LONGEST and not _INVALID_CHARACTER.search(name):
        return name
    digest = hashlib.sha256(json.dumps([server, tool]).encode()).hexdigest()[:8]
    cleaned = _INVALID_CHARACTER.sub("_", f"{server[:20]}{_SEPARATOR}{tool}")
    return f"{cleaned[: _LONGEST - 9]}_{digest}"
