"""Our JSONL: an object a line, with an id, a speaker, a text and a time. An array of them is read too."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from pydantic import StrictFloat

from core.base.text import storable
from core.features.personal_data.importers import streams
from core.features.personal_data.importers.dates import Dates
from core.features.personal_data.importers.files import File
from core.features.personal_data.importers.importer import Importer
from core.features.personal_data.importers.left_out import TOO_LONG, Reason, TooLarge
from core.features.personal_data.importers.rows import CUT, Lenient, Row, key_of

_DECODER = json.JSONDecoder(strict=False)
_ARRAY = re.compile(r"\s*\[(?![^\n]*\][ \t]*\n\s*\{)")  # Not a stray array on the first line of JSONL.
_INDENTED = re.compile(r"\s*\{[ \t]*\n\s*\"")


class _Line(Lenient):
    id: str | None = None
    speaker: str
    text: str
    at: StrictFloat | str


def read(file: File, importer: Importer) -> Iterator[Row]:
    dates = Dates(importer.zone, lambda: _times(file), importer.date_order)
    seen: Counter[bytes] = Counter()
    conversation = ""
    for place, value in _objects(file):
        with importer.left_out.attempt(place):
            line = _Line.model_validate(_tidied(streams.checked(value)))
            if not line.text.strip():
                importer.left_out.add(Reason.NO_TEXT)
                continue
            at = dates.read(line.at)
            # An id is unique only within its file, so a row is known by all that it says, and a twin by its number.
            speaker = " ".join(line.speaker.split())
            content = key_of(line.id, speaker, at.isoformat(), *line.text.split())
            seen[content] += 1
            # A file is known by its first row, which outlasts growing and renaming.
            conversation = conversation or f"jsonl/{content.hex()[:16]}"
            yield Row(
                key=key_of(content.hex(), seen[content]),
                conversation=conversation,
                id=line.id,
                speaker=speaker or None,
                origin="member" if importer.is_called(speaker) else "outside",
                text=line.text,
                at=at,
            )


def _times(file: File) -> Iterator[str]:
    for _, value in _objects(replace(file, on_read=None)):
        if isinstance(row := _tidied(value), dict):
            yield str(row.get("at"))


def _objects(file: File) -> Iterator[tuple[str, object]]:
    """Yield each row with its place. One that cannot be parsed comes as the exception that says why."""
    with file.open(is_preview=True) as text:
        opening = text.read()
    if _ARRAY.match(opening) or _INDENTED.match(opening):
        rows = streams.values(file, ("item" if _ARRAY.match(opening) else "",), may_cut=True)
        yield from ((f"{file.path}, row {number}", row) for number, (_, row) in enumerate(rows, 1))
        return
    with file.open() as text:
        for number, raw in enumerate(text.lines(), 1):
            # Files that were joined have a byte-order mark in the middle, and DOS tools end one with Ctrl-Z.
            if line := raw.strip().strip("\ufeff\x1a"):
                yield f"{file.path}, line {number}", _decoded(line)


def _decoded(line: str) -> object:
    if line.endswith(CUT):
        return TooLarge(TOO_LONG)
    try:
        return _DECODER.decode(line.removesuffix(","))
    except json.JSONDecodeError as error:
        cause = f"{error.msg}, column {error.colno}"
        return ValueError(f"it is not valid JSON ({cause}). JSONL has one whole object a line")
    except RecursionError:
        return ValueError("it is nested too deeply")
    except ValueError:
        return ValueError("it has a number with too many digits")


def _tidied(row: object) -> object:
    if not isinstance(row, dict):
        return row
    return {
        name.strip().lower(): storable(value) if isinstance(value, str) and not value.isascii() else value
        for name, value in row.items()
    }
