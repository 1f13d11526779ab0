"""Our JSONL: an object a line, with an id, a speaker, a text and a time. An array of them is read too."""

import json
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

from pydantic import StrictFloat

from core.archive import streams
from core.archive.dates import Dates
from core.archive.files import File
from core.archive.rows import Importer, Lenient, Row, Unreadable, key_of, located
from core.text import storable

_DECODER = json.JSONDecoder(strict=False)


class _Line(Lenient):
    id: str | None = None
    speaker: str
    text: str
    at: StrictFloat | str


def read(file: File, importer: Importer) -> Iterator[Row]:
    dates = Dates(importer.zone, lambda: (str(line.at) for _, line in _lines(file, is_preview=True)))
    own_names = {*map(_plain, importer.names), "me", "user"}
    seen: Counter[bytes] = Counter()
    conversation = ""
    for place, line in _lines(file):
        with located(place):
            at = dates.read(line.at)
        if not line.text.strip():
            continue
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
            origin="member" if _plain(speaker) in own_names else "outside",
            text=line.text,
            at=at,
        )


def _plain(name: str) -> str:
    return unicodedata.normalize("NFKC", name).casefold().strip(".: ")


def _lines(file: File, *, is_preview: bool = False) -> Iterator[tuple[str, _Line]]:
    for place, row in _objects(replace(file, on_read=None) if is_preview else file):
        with located(place):
            line = _Line.model_validate(_tidied(row) if isinstance(row, dict) else row)
        yield place, line


def _objects(file: File) -> Iterator[tuple[str, object]]:
    name = str(file.path)
    if streams.outline(file).get("") == "start_array":
        yield from ((f"{name}, row {number}", row) for number, row in enumerate(streams.elements(file), 1))
        return
    with file.open() as text:
        for number, raw in enumerate(text.lines(), 1):
            # Files that were joined have a byte-order mark in the middle, and DOS tools end one with Ctrl-Z.
            if line := raw.strip().strip("\ufeff\x1a"):
                place = f"{name}, line {number}"
                yield place, _decoded(place, line)


def _decoded(place: str, line: str) -> object:
    try:
        return _DECODER.decode(line)
    except json.JSONDecodeError as error:
        cause = f"{error.msg}, column {error.colno}"
        raise Unreadable(place, f"it is not valid JSON ({cause}). JSONL has one whole object a line") from None
    except RecursionError:
        raise Unreadable(place, "it is nested too deeply") from None
    except ValueError:
        raise Unreadable(place, "it has a number with too many digits") from None


def _tidied(row: dict[str, object]) -> dict[str, object]:
    return {
        name.strip().lower(): storable(value) if isinstance(value, str) and not value.isascii() else value
        for name, value in row.items()
    }
