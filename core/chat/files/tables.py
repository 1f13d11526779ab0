"""Finds the tables in a CSV file or a spreadsheet's text: past its title rows, and without its totals."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from core.base.text import one_line
from core.chat.files import columns, delimited, layout, totals
from core.chat.files.columns import Cell
from core.chat.files.delimited import HEAD, Row, Split
from core.chat.files.layout import trimmed

SHEET_MARK = "## Sheet: "

_SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_PLAIN_TEXT = re.compile(r"[^.]*|.*\.(txt|dat|asc)", re.IGNORECASE)
_NAMED_DELIMITER = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
_MOST_NOTED = 8  # rows


@dataclass(frozen=True)
class Table:
    name: str
    kinds: dict[str, str]
    """The type of each column, by its heading."""
    rows: list[dict[str, Cell]]
    notes: list[str]
    """What was left out or could not be read, for whoever works with it."""

    def describe(self) -> str:
        headings = ", ".join(f"{heading!r} ({kind})" for heading, kind in self.kinds.items())
        return " ".join([f"The table {self.name!r} has {len(self.rows):,} rows, with {headings}.", *self.notes])


def is_named_as_table(name: str) -> bool:
    return name.lower().endswith(_SUFFIXES)


def is_table(text: str, name: str) -> bool:
    """Return whether a file is named as a table, or is plain text with headings above rows of numbers or dates."""
    if is_named_as_table(name):
        return True
    if not _PLAIN_TEXT.fullmatch(name):
        return False
    split, _delimiter = _split("\n".join(text.split("\n", HEAD)[:HEAD]))
    start, headings = layout.find_headings(split.rows)
    body = [row for row in split.rows[start:] if any(row)]
    fitting = [row for row in body if abs(len(row) - len(headings)) <= 1 and any(map(columns.is_value, row))]
    return layout.filled(headings) > 1 and len(fitting) > len(body) / 2


def read(text: str, name: str) -> list[Table]:
    """Return the tables of a file. Those of several sheets are named "FILE: SHEET"."""
    split, delimiter = _split(text)
    sheets: dict[str, list[Row]] = {}
    rows = sheets.setdefault("", [])
    for row in split.rows:
        if len(row) == 1 and row[0].startswith(SHEET_MARK):
            rows = sheets.setdefault(row[0].removeprefix(SHEET_MARK), [])
        else:
            rows.append(row)
    filled = {sheet: rows for sheet, rows in sheets.items() if any(map(any, rows))}
    notes = _notes(
        ("A stray quote was ignored in", split.mended),
        ("A quoted cell has lines that look like rows, so a stray quote may hide some, in", split.doubtful),
    )
    return [
        replace(table, notes=[*notes, *table.notes])
        for sheet, rows in filled.items()
        for table in _tables(f"{name}: {sheet}" if len(filled) > 1 else name, rows, delimiter)
    ]


def _split(text: str) -> tuple[Split, str]:
    if named := _NAMED_DELIMITER.match(text):
        return delimited.split(text[named.end() :], named[1]), named[1]
    if text.lstrip('"').startswith(SHEET_MARK):
        return Split(delimited.well_formed_rows(text, ",")), ","
    delimiter = delimited.delimiter_of(text)
    return delimited.split(text, delimiter), delimiter


def _tables(name: str, rows: list[Row], delimiter: str) -> list[Table]:
    """Return a sheet's tables: the first as `name`, the others as "NAME, part 2" and so on."""
    found = [_table(name, section, delimiter) for section in layout.sections(rows) if any(map(any, section))]
    # One undated row above the payments is a summary of the account.
    first, *others = sorted(found, key=lambda table: len(table.rows) < 2 and "date" not in table.kinds.values())
    if not others:
        return [first]
    others = [replace(table, name=f"{name}, part {number}") for number, table in enumerate(others, 2)]
    note = f"Rows under other headings are not in it, but in {', '.join(repr(table.name) for table in others)}."
    return [replace(first, notes=[note, *first.notes]), *others]


def _table(name: str, rows: list[Row], delimiter: str) -> Table:
    start, written_headings = layout.find_headings(rows)
    above = [row for row in rows[: start - bool(written_headings)] if any(row)]
    body = [row for row in rows[start:] if any(row) and trimmed(row) != trimmed(written_headings)]
    if len(body) > 1 and layout.gives_units(body[0], body[1]):
        above.append(body.pop(0))
    point = columns.point_shown_by(cell for row in body[:HEAD] for cell in row) or ("." if delimiter == "," else None)
    parted = totals.part(body, point)
    body = parted.data
    width = max(map(len, [written_headings, *body]))
    texts = [[row[index] if index < len(row) else "" for row in body] for index in range(width)]
    headings = _named(written_headings, width)
    kept = [index for index in range(width) if any(texts[index]) or "".join(written_headings[index : index + 1])]
    read = {headings[index]: columns.read(texts[index], point) for index in kept}
    notes = [f"{heading!r} {column.note}." for heading, column in read.items() if column.note]
    longer = [row for row in body if len(trimmed(row)) > len(written_headings) > 0]
    notes += _notes(
        ("Some rows have more cells than there are headings, and may be shifted", longer),
        ("Kept as data, though they may be totals", parted.doubtful),
        ("Above it", above),
        ("Left out as no data", parted.left_out),
    )
    records = [
        dict(zip(read, cells, strict=True)) for cells in zip(*(each.cells for each in read.values()), strict=True)
    ]
    return Table(name, {heading: column.kind for heading, column in read.items()}, records, notes)


def _named(written: Row, width: int) -> list[str]:
    """Return a heading for each column, no two alike."""
    headings: list[str] = []
    for number, heading in enumerate([*written, *[""] * (width - len(written))], 1):
        heading = " ".join(heading.split()) or f"column {number}"
        headings.append(f"{heading} {number}" if heading in headings else heading)
    return headings


def _notes(*findings: tuple[str, Sequence[Row]]) -> list[str]:
    return [_note(what, rows) for what, rows in findings if rows]


def _note(what: str, rows: Sequence[Row]) -> str:
    shown = " / ".join(one_line(" | ".join(filter(None, row)), 100) for row in rows[:_MOST_NOTED])
    more = f", and {len(rows) - _MOST_NOTED:,} more" if len(rows) > _MOST_NOTED else ""
    return f"{what}: {shown}{more}."
