"""The tools `calculate` and `send_file`."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import takewhile
from typing import Annotated

from pydantic import Field

from core.agent.request import Refused, Request
from core.agent.tools import Computation, ToolOutcome, internal_tool
from core.base.ids import Item
from core.base.replies import File, Reply
from core.base.text import clip
from core.chat.files import tables
from core.chat.files.tables import Table
from core.features.calculate import charts, sandbox, writing
from core.features.calculate.writing import CalendarEvent
from core.memory import sent_files
from core.memory.sent_files import SentFile

_MOST_FILES_READ = 6
_MOST_FILES_SENT = 5
_MOST_NAMED = 10
_MODULES = "math, statistics, decimal, datetime, re, json, csv, collections, itertools, functools and random"
_ONLY_SENT = (
    "`rows` and `tables` hold only files that were sent in the chat. For a table that you read with another tool, put"
    " its values in the code if they are few and you saw them all; otherwise ask the person to send the file here."
)
_HINTS = {
    r"NameError: name 'rows'|KeyError: .*\.(csv|tsv|txt|xlsx?|ods)\b": _ONLY_SENT,
    r"ModuleNotFoundError|ImportError|AttributeError: module": f"Only the common parts of {_MODULES} can be imported.",
    r"TypeError: .*(NoneType|'str')": "A column may hold None or text. Leave those rows out, and say that you did.",
    r"TypeError: .*Decimal": 'Amounts are Decimal: write Decimal("1.5") beside them, or convert them with float().',
}


@internal_tool(
    "reads",
    is_everyday=True,
    triggers=("calculate", "how much did i spend", "add up", "make a chart", "plot"),
    guide=f"It is a subset of Python with {_MODULES}; there is no pandas or numpy. In a table, amounts are Decimal,"
    " dates are date, and empty cells are None. Match names without case and in part, and print what matched. If a"
    " column was left as text because it is ambiguous, ask the person. chart(kind, labels, values, title) takes"
    ' "bar", "line" or "pie", and for several series a dict of lists as values. send_table(name, rows) takes a name'
    " that ends in .csv or .xlsx, and dicts, or lists with the headings first. " + _ONLY_SENT,
)
def calculate(request: Request, code: str) -> Computation:
    """Run Python for exact sums, dates and tables; print the result.

    `rows` is the latest table sent, as dicts, and `tables[name]` any of them.
    `chart("bar", labels, values, title)` and `send_table("a.xlsx", rows)` reach the person.
    """
    sent = sent_files.latest(request.tx, request.audience, request.conversation.id) if _uses_tables(code) else []
    readable = [file for file in sent if file.has_outline or tables.is_named_as_table(file.name)]
    contents = {file: sent_files.text_of(request.tx, request.audience, file) for file in _wanted(readable, code)}
    others = [file.name for file in readable if file not in contents]
    skipped = [file.name for file in takewhile(lambda file: file not in readable, sent) if file.is_here]
    remarks = [
        f"{remark}: {', '.join(map(repr, names[:_MOST_NAMED]))}."
        for remark, names in (
            ("Other tables, given if the code names them", others),
            ("Sent later, but not read as tables, so not in `rows` (open them with read_more)", skipped),
        )
        if names
    ]
    return partial(_compute, request, code, contents, remarks)


def _uses_tables(code: str) -> bool:
    return bool(re.search(r"\btables\b", code) or (re.search(r"\brows\b", code) and not re.match(r"\s*rows\s*=", code)))


def _wanted(sent: Sequence[SentFile], code: str) -> list[SentFile]:
    """Return the files to hand in, the newest first: those that the code names, and those of this conversation."""
    newest_here_first = sorted(sent, key=lambda file: not file.is_here)
    if not re.search(r"\btables\b", code):
        return newest_here_first[:1]
    named = [file for file in sent if file.name in code]
    near = [file for file in sent if file.is_here] or sent
    chosen = set(list(dict.fromkeys([*named, *near]))[:_MOST_FILES_READ])
    return [file for file in newest_here_first if file in chosen]


def _compute(request: Request, code: str, contents: dict[SentFile, str], remarks: Sequence[str]) -> ToolOutcome:
    found = _by_name(table for file, text in contents.items() for table in tables.read(text, file.name))
    inputs: dict[str, object] = {"tables": {name: table.rows for name, table in found.items()}}
    if found:
        inputs["rows"] = next(iter(found.values())).rows
    files: list[File] = []

    def send(make: Callable[[], File]) -> None:
        if len(files) >= _MOST_FILES_SENT:
            raise ValueError(f"One run sends {_MOST_FILES_SENT} files at most.")
        files.append(make())

    def chart(kind: str, labels: Iterable[object], values: charts.Values, title: str = "") -> None:
        send(lambda: charts.draw(kind, labels, values, title, request.settings.attachments))

    def send_table(name: str, rows: writing.Rows) -> None:
        send(lambda: writing.table(name, rows))

    now = request.now.astimezone(request.zone)
    ran = sandbox.run(code, inputs, {"chart": chart, "send_table": send_table}, now, request.settings.calculate)
    lines = [_output(ran, request.settings.tools.longest_result)]
    if files and not ran.error:
        lines.append(f"Sent to the person, below your answer: {', '.join(file.name for file in files)}.")
    lines += [clip(replace(table, name=name).describe(), 2000) for name, table in found.items()]
    lines += remarks
    return ToolOutcome(
        "\n".join(lines),
        Reply(files=tuple(files)) if files and not ran.error else None,
        drawn_from=tuple(Item("message", file.message_id) for file in contents),
        is_outside=bool(contents or remarks),
    )


def _by_name(found: Iterable[Table]) -> dict[str, Table]:
    """Return tables by their names. Of two with one name, the earlier file's is numbered."""
    named: dict[str, Table] = {}
    for table in found:
        named[f"{table.name} ({len(named) + 1})" if table.name in named else table.name] = table
    return named


def _output(ran: sandbox.Run, longest: int) -> str:
    text = "\n".join(filter(None, [ran.printed.rstrip(), "" if ran.value is None else str(ran.value)]))
    if len(text) > longest:
        text = f"{text[:longest]}\n[{len(text) - longest:,} more characters are left out. Print less.]"
    if ran.error:
        return f"{text}\nError: {clip(ran.error, 2000)}\n{_hint(ran.error)}".strip()
    return text or "It printed nothing."


def _hint(error: str) -> str:
    cause = error.rpartition("\n")[2]
    return next((hint for pattern, hint in _HINTS.items() if re.match(pattern, cause)), "")


@internal_tool(
    "reads",
    triggers=("as a file", "as a csv", "as a spreadsheet", "excel file", "ics file", "send me a file", "export that"),
)
def send_file(
    request: Request,
    name: Annotated[str, Field(max_length=100, description="ending in .csv, .xlsx, .ics, .txt or .md")],
    *,
    text: str = "",
    rows: Annotated[
        list[list[str | float | None]] | None, Field(description="headings first, numbers unquoted")
    ] = None,
    events: Annotated[list[CalendarEvent] | None, Field(description="for .ics; none repeats")] = None,
) -> ToolOutcome:
    """Send the person a file: a text, a table or calendar events."""
    try:
        if events:
            file = writing.calendar(name, events, request.zone, request.now)
        elif rows:
            file = writing.table(name, rows)
        else:
            file = writing.text(name, text)
    except ValueError as problem:
        raise Refused(str(problem)) from None
    return ToolOutcome(f"{file.name} is sent below your answer.", Reply(files=(file,)))
