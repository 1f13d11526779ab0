"""Says what a call does in a person's words, and shows its values so that nothing in them can hide."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from core.agent.request import Refused, Request
from core.agent.tools import Arguments, BadArguments, Description, InternalTool, Tool, as_object
from core.base.i18n import _, pgettext
from core.base.text import literal, one_line, storable
from core.llm.types import Json, ToolCall

_LONGEST_INLINE = 120
# Fillers and variation selectors, which count as letters or marks and show as nothing. The emoji one is left alone.
_BLANK = re.compile(
    r"[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0e\uffa0\U000e0000-\U000e0fff]"
)
_WORD_BREAK = re.compile(r"[_-]+|(?<=[a-z])(?=[A-Z])")


def arguments_of(call: ToolCall) -> Json:
    """Return a call's arguments as they were written, or none if they cannot be read."""
    with suppress(BadArguments):
        return as_object(call.arguments)
    return {}


def exact(request: Request, tool: Tool, call: ToolCall) -> Description:
    """Describe a call with all its values. It raises `BadArguments` or `Refused` if the call could not work."""
    arguments = tool.check(call.arguments)
    if tool.is_added:
        return generic(call, arguments)
    if tool.describe:
        return tool.describe(request, arguments)
    return Description(_title(tool, call), tuple(_labelled(tool, arguments_of(call))))


def of_step(request: Request, tools: Mapping[str, Tool], calls: Sequence[ToolCall]) -> tuple[Description, ...]:
    """Describe each call as well as it can be, even one that is wrong."""
    return tuple(_at_best(request, tools.get(call.name), call) for call in calls)


def _at_best(request: Request, tool: Tool | None, call: ToolCall) -> Description:
    with suppress(BadArguments, Refused):
        if tool:
            return exact(request, tool, call)
    return in_outline(tool, call)


def in_outline(tool: Tool | None, call: ToolCall) -> Description:
    """Describe a call with nothing looked up or checked. It will do for a receipt, and not for a card."""
    if tool is None or tool.is_added:
        return generic(call)
    readable = {name: value for name, value in arguments_of(call).items() if name in tool.labels}
    return Description(_title(tool, call), tuple(_labelled(tool, readable)))


def _title(tool: Tool, call: ToolCall) -> str:
    action = arguments_of(call).get("action", tool.parameters.get("action", {}).get("default"))
    return _(tool.titles.get(str(action), tool.summary))


def _labelled(tool: Tool, arguments: Arguments) -> Iterator[tuple[str, str]]:
    """Yield a built-in tool's values. Of one that only reads what Bethink keeps, just those that have a label."""
    for name, value in arguments.items():
        is_in_title = name == "action" and value in tool.titles
        is_shown = name in tool.labels or not (
            is_in_title or (isinstance(tool, InternalTool) and tool.effect == "reads")
        )
        if is_shown and value not in (None, "", []):
            yield from _fields(_(tool.labels.get(name, "")) or _in_words(name), value)


def generic(call: ToolCall, arguments: Arguments | None = None) -> Description:
    """Describe a call from the names of its server, its tool and its parameters alone."""
    server, _separator, name = call.name.partition("__")
    title = f"{_in_words(server)} › {_in_words(name)}" if name else _in_words(server)
    given = arguments_of(call) if arguments is None else arguments
    fields = (field for key, value in given.items() for field in _fields(_in_words(key), value))
    return Description(one_line(storable(title), 80), tuple(fields))


def _in_words(name: str) -> str:
    return _WORD_BREAK.sub(" ", name).strip().capitalize() or name


def _fields(label: str, value: object) -> Iterator[tuple[str, str]]:
    """Yield a value under its label, or each of its parts under a label of its own."""
    if isinstance(value, dict) and value:
        for key, part in value.items():
            yield from _fields(f"{label}, {key}", part)
    elif isinstance(value, list) and value:
        if all(isinstance(each, str) and each and "," not in each for each in value):
            yield label, ", ".join(value)
        else:
            for number, part in enumerate(value, 1):
                yield from _fields(f"{label} {number}", part)
    elif isinstance(value, bool):
        yield label, pgettext("a value", "yes") if value else pgettext("a value", "no")
    elif value is None or value in ([], {}):  # To a server, this may mean "clear it".
        yield label, pgettext("a value", "(none)")
    else:
        yield label, str(value)


def listed(label: str, values: Sequence[str]) -> tuple[tuple[str, str], ...]:
    """Return the fields for several texts, so that it is plain where each ends."""
    return tuple(_fields(label, list(values))) if values else ()


def as_rows(description: Description) -> list[str]:
    """Return Markdown for every field, in full.

    Values are written as code, so that no platform makes a link of one and nothing in it can hide.
    """
    rows = []
    for label, value in description.fields:
        text = _visible(value) or '""'
        fence = "`" * max(3, _longest_run(text) + 1)
        rows.append(f"{_label(label)}: `{text}`" if _is_short(text) else f"{_label(label)}:\n{fence}\n{text}\n{fence}")
    return rows


def as_line(description: Description, *, in_full: bool) -> str:
    """Return Markdown of one line. A long value is whole or left out, and never cut."""
    parts = []
    for label, value in description.fields:
        text = " ".join(_visible(value).split())
        if text and (in_full or len(text) <= _LONGEST_INLINE):
            ticks = "`" * (_longest_run(text) + 1)
            padding = " " if "`" in text else ""
            parts.append(f"{_label(label)}: {ticks}{padding}{text}{padding}{ticks}")
    return literal(description.title) + (f" ({'; '.join(parts)})" if parts else "")


def _is_short(text: str) -> bool:
    return len(text) <= _LONGEST_INLINE and not re.search(r"[\n`]|^\s|\s$", text)


def _longest_run(text: str) -> int:
    return max(map(len, re.findall("`+", text)), default=0)


def _label(label: str) -> str:
    return literal(_visible(label).replace("\n", " "))


def _visible(text: str) -> str:
    return "".join(map(_escape_invisible, storable(text)))


def _escape_invisible(character: str) -> str:
    is_control = character not in "\n\t" and unicodedata.category(character) in ("Cc", "Cf", "Co", "Zl", "Zp")
    return f"<U+{ord(character):04X}>" if is_control or _BLANK.match(character) else character
