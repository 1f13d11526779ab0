"""Splits CSV text into rows: finds its delimiter, and keeps a stray quote from swallowing the rows after it."""

import csv
import io
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field

from core.chat.files import columns

Row = list[str]

HEAD = 200  # rows in which the delimiter and the headings are looked for

_BEFORE_COMMA = "\t;|"
_SURELY_ROWS = 3  # lines of one cell that look like the rows around it

csv.field_size_limit(2**31 - 1)


@dataclass
class Split:
    rows: list[Row] = field(default_factory=list)
    mended: list[Row] = field(default_factory=list)
    """The rows in which a quote was taken to be stray."""
    doubtful: list[Row] = field(default_factory=list)
    """The rows with a quoted cell whose lines could be rows of their own."""


def well_formed_rows(text: str, delimiter: str) -> list[Row]:
    """Return the rows of a text whose quotes can be trusted."""
    return [list(map(_plain, row)) for row in csv.reader(io.StringIO(text), delimiter=delimiter, skipinitialspace=True)]


def split(text: str, delimiter: str) -> Split:
    lines = list(io.StringIO(text))
    found = Split()
    start = 0
    while start < len(lines):
        reader = csv.reader(
            map(lines.__getitem__, range(start, len(lines))), delimiter=delimiter, skipinitialspace=True
        )
        row = list(map(_plain, next(reader)))
        end = start + reader.line_num
        if end > start + 1:
            neighbours = [*found.rows[-1:], *(_cells(line, delimiter) for line in lines[end : end + 1])]
            is_stray, is_doubtful = _judge_quote(lines[start:end], neighbours, delimiter)
            if is_doubtful and not is_stray:
                found.doubtful.append(row)
        else:
            width = len(found.rows[-1]) if found.rows else 0
            is_stray = len(row) < width and _hides_cells(lines[start], width, delimiter)
        if is_stray:
            row, end = _cells(lines[start], delimiter), start + 1
            found.mended.append(row)
        found.rows.append(row)
        start = end
    return found


def _judge_quote(lines: Sequence[str], neighbours: Sequence[Row], delimiter: str) -> tuple[bool, bool]:
    """Return whether the quote that joins these lines is stray, and whether it might be."""
    first, *joined = (_cells(line, delimiter) for line in lines[:HEAD] if line.strip())
    as_wide = [(row, like) for row in joined for like in (first, *neighbours) if len(row) == len(like) > 1]
    might_be = len({id(row) for row, _like in as_wide}) > len(joined) / 2
    if fault := _fault(lines, delimiter):
        is_whole = any(len(first) == len(row) for row in neighbours)
        return might_be or is_whole or "end of data" in fault, might_be
    shared = {id(row): count for row, like in as_wide if (count := len(_values_at(row) & _values_at(like)))}
    is_first_whole = any(len(row) == len(first) for row in joined)
    is_sure = len(shared) >= _SURELY_ROWS or (is_first_whole and max(shared.values(), default=0) > 1)
    return is_sure and len(shared) > len(joined) / 2, might_be


def _hides_cells(line: str, width: int, delimiter: str) -> bool:
    return bool(_fault([line], delimiter)) and len(_cells(line, delimiter)) == width


def _fault(lines: Sequence[str], delimiter: str) -> str:
    try:
        list(csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error as error:
        return str(error)
    return ""


def _values_at(row: Row) -> set[int]:
    return {index for index, cell in enumerate(row) if columns.is_value(cell)}


def _cells(line: str, delimiter: str) -> Row:
    """Split one line. A quote counts only if it is closed at the end of a cell."""
    mark = re.escape(delimiter)
    cells = re.findall(rf' *"((?:[^"]|"")*)" *{mark}|([^{mark}]*){mark}', line.rstrip("\r\n") + delimiter)
    return [_plain(quoted.replace('""', '"') or bare.strip().removeprefix('"')) for quoted, bare in cells]


def _plain(cell: str) -> str:
    """Return a cell without the spaces around it, nor the ="…" that keeps a spreadsheet from changing it."""
    cell = cell.replace("\xa0", " ").strip().strip("\ufeff\u200b")
    return cell[2:-1] if cell.startswith('="') and cell.endswith('"') else cell


def delimiter_of(text: str) -> str:
    """Return the mark that splits the most rows into the same number of cells. `csv.Sniffer` trips on title rows."""
    head = "\n".join(text[: HEAD * 1000].split("\n")[:HEAD])
    lines = [line for line in head.splitlines() if line.strip()] or [""]
    if "," not in lines[0] and all(map(columns.is_value, lines[1:])):  # One column, perhaps with decimal commas.
        return ";"
    scores = {mark: _agreeing_rows(head, mark) for mark in _BEFORE_COMMA + ","}
    if scores[","] < len(lines):  # Unless commas split the headings too, those within amounts speak for another mark.
        scores[","] = _agreeing_rows("\n".join(line for line in lines if not _has_decimal_comma(line)), ",")
    return next(mark for mark, score in scores.items() if score >= 0.8 * max(scores.values()))


def _agreeing_rows(text: str, delimiter: str) -> int:
    return max(Counter(len(row) for row in split(text, delimiter).rows if len(row) > 1).values(), default=0)


def _has_decimal_comma(line: str) -> bool:
    cells = (cell for mark in _BEFORE_COMMA if mark in line for cell in _cells(line, mark))
    return any("," in cell and columns.is_value(cell) for cell in cells)
