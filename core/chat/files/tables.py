"""Finds the tables in a CSV file or a spreadsheet's text: past its title rows, and without its totals."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

from core.base.text import one_line
from core.chat.files import columns
from core.chat.files.columns import Cell

SHEET_MARK = "## Sheet: "

Row = list[str]

_SUFFIXES = (".csv", ".tsv", ".tab", ".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_DELIMITERS = "\t;|,"
_NAMED_DELIMITER = re.compile(r'"?sep=(.)"?\n', re.IGNORECASE)
_HEAD = 200  # rows in which the delimiter and the headings are looked for
_TOTAL = re.compile(
    r"\W*((grand|sub) ?-?)?(totals?|totale|totaal|sum|summe|gesamt\w*|zwischensumme|suma|soma|somme|sous-total"
    r"|(anfangs|end|schluss)?saldo|kontostand|(opening|closing) balance|итого|всего|合计|总计|小计)\b",
    re.IGNORECASE,
)
_YEAR = re.compile(r"(19|20)\d\d")
_MOST_NOTED = 8  # rows

csv.field_size_limit(2**31 - 1)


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


def read(text: str, name: str) -> list[Table]:
    """Return the table of a CSV file, or one for each sheet. Those of several sheets are named "FILE: SHEET"."""
    if named := _NAMED_DELIMITER.match(text):
        delimiter, text = named[1], text[named.end() :]
    else:
        delimiter = "," if text.lstrip('"').startswith(SHEET_MARK) else _delimiter_of(text)
    sheets: dict[str, list[Row]] = {}
    rows = sheets.setdefault("", [])
    for row in _rows(text, delimiter):
        if len(row) == 1 and row[0].startswith(SHEET_MARK):
            rows = sheets.setdefault(row[0].removeprefix(SHEET_MARK), [])
        else:
            rows.append(row)
    filled = {sheet: rows for sheet, rows in sheets.items() if any(map(any, rows))}
    return [_table(f"{name}: {sheet}" if len(filled) > 1 else name, rows, delimiter) for sheet, rows in filled.items()]


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    for row in csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True):
        yield [_plain(cell) for cell in row]


def _plain(cell: str) -> str:
    """Return a cell without the spaces around it, nor the ="…" that keeps a spreadsheet from changing it."""
    cell = cell.replace("\xa0", " ").strip().strip("\ufeff\u200b")
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell


def _delimiter_of(text: str) -> str:
    """Return the mark that splits the most rows into the same number of cells. `csv.Sniffer` trips on title rows."""
    head = text[: _HEAD * 1000]

    def agreeing_rows(delimiter: str) -> int:
        widths = Counter(len(row) for row in islice(_rows(head, delimiter), _HEAD) if len(row) > 1)
        return max(widths.values(), default=0)

    lines = [line for line in head.splitlines()[:_HEAD] if line.strip()]
    if "," not in lines[0] and all(map(columns.is_value, lines[1:])):  # One column, perhaps with decimal commas.
        return ";"
    scores = {delimiter: agreeing_rows(delimiter) for delimiter in _DELIMITERS}
    # Commas come last, as decimal commas split every row alike too.
    return next(each for each in _DELIMITERS if scores[each] >= 0.8 * max(scores.values()))


def _table(name: str, rows: list[Row], delimiter: str) -> Table:
    start, written_headings = _find_headings(rows)
    above = [row for row in rows[: start - bool(written_headings)] if any(row)]
    body = [row for row in rows[start:] if any(row) and _trimmed(row) != _trimmed(written_headings)]
    if len(body) > 1 and _gives_units(body[0], body[1]):
        above.append(body.pop(0))
    body, left_out = _without_totals(body)
    width = max(map(len, [written_headings, *body]))
    texts = [[row[index] if index < len(row) else "" for row in body] for index in range(width)]
    headings = _named(written_headings, width)
    kept = [index for index in range(width) if any(texts[index]) or "".join(written_headings[index : index + 1])]
    point = columns.point_shown_by(cell for row in body[:_HEAD] for cell in row) or ("." if delimiter == "," else None)
    read = {headings[index]: columns.read(texts[index], point) for index in kept}
    notes = [f"{heading!r} {column.note}." for heading, column in read.items() if column.note]
    if written_headings and (longer := [row for row in body if len(_trimmed(row)) > len(written_headings)]):
        notes.append(_note("Some rows have more cells than there are headings, and may be shifted", longer))
    notes += [_note(what, them) for what, them in (("Above it", above), ("Left out as no data", left_out)) if them]
    records = [
        dict(zip(read, cells, strict=True)) for cells in zip(*(each.cells for each in read.values()), strict=True)
    ]
    return Table(name, {heading: column.kind for heading, column in read.items()}, records, notes)


def _find_headings(rows: Sequence[Row]) -> tuple[int, Row]:
    """Return where the data begins, and the row of headings before that, if there is one.

    Headings are the fullest row of words. Rows of data may stand above them only if a gap sets those off, as it does
    a statement's opening balance.
    """
    head = rows[:_HEAD]
    counts = Counter(_filled(row) for row in head if any(row))
    usual = max(counts, key=lambda count: (counts[count] * count, count), default=1)
    full = [index for index, row in enumerate(head) if _filled(row) > usual / 2]
    data = [index for index in full if _has_values(head[index])]
    first_whole = next((index for index in data if _filled(head[index]) >= usual), len(head))
    latest = data[len(data) // 2] if data else len(head)

    def rank(index: int) -> tuple[int, bool, int]:
        return _filled(head[index]), bool(data) and _is_after_gap(head, index), -index

    wordy = (index for index in full if index not in data and index <= latest)
    candidates = [index for index in wordy if index < first_whole or _is_after_gap(head, index)]
    if not candidates:
        return next(iter(full), 0), []
    best = max(candidates, key=rank)
    return best + 1, rows[best]


def _has_values(row: Row) -> bool:
    """Return whether it has a number or a date. A year may be a heading."""
    return any(columns.is_value(cell) and not _YEAR.fullmatch(cell) for cell in row)


def _is_after_gap(head: Sequence[Row], index: int) -> bool:
    return 0 < index < 30 and not any(head[index - 1])


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _trimmed(row: Row) -> Row:
    end = len(row)
    while end and not row[end - 1]:
        end -= 1
    return row[:end]


def _gives_units(row: Row, next_row: Row) -> bool:
    """Return whether it is a second row of headings: it has words wherever the next has numbers or dates."""
    above_values = [cell for cell, below in zip(row, next_row, strict=False) if columns.is_value(below)]
    is_worded = [cell and not columns.is_missing(cell) for cell in above_values]
    return any(is_worded) and not any(map(columns.is_value, row))


def _without_totals(body: list[Row]) -> tuple[list[Row], list[Row]]:
    """Part the data from totals, which would be counted twice, and from remarks below the table."""
    if not body:
        return [], []
    usual = Counter(map(_filled, body[:_HEAD])).most_common(1)[0][0]
    has_values = any(columns.is_value(cell) for row in body[:_HEAD] for cell in row)
    end = len(body)
    while end > 1 and usual > 1 and _is_remark(body[end - 1], usual, has_values=has_values):
        end -= 1
    is_total = [_is_total(row, usual, is_last=index >= end - 2) for index, row in enumerate(body[:end])]
    data = [row for row, total in zip(body, is_total, strict=False) if not total]
    return data, [row for row, total in zip(body, is_total, strict=False) if total] + body[end:]


def _is_remark(row: Row, usual: int, *, has_values: bool) -> bool:
    is_lone_text = _filled(row) == 1 and bool(row[0]) and not columns.is_value(row[0])
    is_bare_sum = _filled(row) < usual / 2 and not row[0] and all(map(columns.is_value, filter(None, row)))
    return has_values and (is_lone_text or is_bare_sum)


def _is_total(row: Row, usual: int, *, is_last: bool) -> bool:
    """Return whether its first words say so. A payment to the filling station Total has a date, and is no total."""
    first = next(cell for cell in row if cell)
    label = _TOTAL.match(first)
    if not label:
        return False
    is_only_label = not first[label.end() :].strip(" :*")
    words = sum(bool(cell) and not columns.is_value(cell) for cell in row)
    return (_filled(row) < usual and words <= 2) or (is_last and is_only_label and words == 1)


def _named(written: Row, width: int) -> list[str]:
    """Return a heading for each column, no two alike."""
    headings: list[str] = []
    for number, heading in enumerate([*written, *[""] * (width - len(written))], 1):
        heading = " ".join(heading.split()) or f"column {number}"
        headings.append(f"{heading} {number}" if heading in headings else heading)
    return headings


def _note(what: str, rows: Sequence[Row]) -> str:
    shown = " / ".join(one_line(" | ".join(filter(None, row)), 100) for row in rows[:_MOST_NOTED])
    more = f", and {len(rows) - _MOST_NOTED:,} more" if len(rows) > _MOST_NOTED else ""
    return f"{what}: {shown}{more}."
