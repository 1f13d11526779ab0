"""Finds the headings among a sheet's rows, and where another table begins below the first."""

import re
from collections import Counter
from collections.abc import Sequence

from core.chat.files import columns
from core.chat.files.delimited import HEAD, Row

_YEAR = re.compile(r"(19|20)\d\d")
_TITLE_CELLS = 2  # A title row is a label and its value at most.
_MOST_TITLES = 12  # rows


def sections(rows: list[Row]) -> list[list[Row]]:
    """Part the rows wherever other headings follow a table. Each part has its own title rows."""
    starts = [0]
    headings: Row = []
    data: list[Row] = []
    for index, row in enumerate(rows[:-1]):
        if _has_values(row):
            if filled(row) > filled(headings) / 2:
                data.append(row)
        elif _heads(row, rows[index + 1]) and trimmed(row) != headings:
            if headings and _is_table(headings, data):
                start = _start_of_titles(rows, index, headings)
                if not _is_set_off(rows, start, index, headings, data[-1]):
                    continue
                starts.append(start)
            elif len(trimmed(row)) <= len(headings) and any(rows[index - 1]):
                continue
            headings, data = trimmed(row), []
    return [rows[start:end] for start, end in zip(starts, [*starts[1:], len(rows)], strict=True)]


def _heads(row: Row, below: Row) -> bool:
    """Return whether it has words above the numbers and dates of the row below."""
    if filled(row) < 2:
        return False
    above_values = [cell for cell, under in zip(row, below, strict=False) if columns.is_value(under)]
    return bool(above_values) and not any(map(columns.is_missing, above_values))


def _is_table(headings: Row, data: Sequence[Row]) -> bool:
    """Return whether it is more than a statement's title rows, such as its owner and its balance."""
    return bool(data) and (filled(headings) > _TITLE_CELLS or len(data) > _MOST_TITLES or columns.is_value(data[0][0]))


def _start_of_titles(rows: Sequence[Row], index: int, headings: Row) -> int:
    start = index
    for above in range(index - 1, max(index - _MOST_TITLES, 0), -1):
        row = rows[above]
        if filled(row) > min(_TITLE_CELLS, filled(headings) - 1) or (row and columns.is_value(row[0])):
            break
        if not any(row) or (filled(row) == 1 and not _has_values(row)):
            start = above
    return start


def _is_set_off(rows: Sequence[Row], start: int, index: int, headings: Row, last: Row) -> bool:
    """Return whether a row of words is new headings, and not a payment that has no date or amount yet."""
    shares_a_heading = bool(set(filter(None, rows[index])) & set(headings))
    is_other_width = len(last) != len(rows[index]) == len(rows[index + 1]) != len(headings)
    return start < index or shares_a_heading or is_other_width


def _widens_into_data(head: Sequence[Row], index: int) -> bool:
    row, below = head[index : index + 2]
    if _has_values(row) or not _heads(row, below):
        return False
    return 0 < max((len(trimmed(above)) for above in head[:index]), default=0) < min(filled(row), len(trimmed(below)))


def find_headings(rows: Sequence[Row]) -> tuple[int, Row]:
    """Return where the data begins, and the row of headings before that, if there is one.

    Headings are the fullest row of words. Rows of data may stand above them only if a gap sets those off, as it does
    a statement's opening balance, or if they are all narrower.
    """
    head = rows[:HEAD]
    counts = Counter(filled(row) for row in head if any(row))
    usual = max(counts, key=lambda count: (counts[count] * count, count), default=1)
    full = [index for index, row in enumerate(head) if filled(row) > usual / 2]
    data = [index for index in full if _has_values(head[index])]
    first_whole = next((index for index in data if filled(head[index]) >= usual), len(head))
    latest = data[len(data) // 2] if data else len(head)

    def rank(index: int) -> tuple[int, bool, int]:
        return filled(head[index]), bool(data) and _is_after_gap(head, index), -index

    wordy = (index for index in full if index not in data and index <= latest)
    candidates = [index for index in wordy if index < first_whole or _is_after_gap(head, index)]
    candidates += [index for index in range(len(head) - 1) if _widens_into_data(head, index)]
    if not candidates:
        return next(iter(full), 0), []
    best = max(candidates, key=rank)
    return best + 1, rows[best]


def _has_values(row: Row) -> bool:
    """Return whether it has a number or a date. A year may be a heading."""
    return any(columns.is_value(cell) and not _YEAR.fullmatch(cell) for cell in row)


def _is_after_gap(head: Sequence[Row], index: int) -> bool:
    return 0 < index < 30 and not any(head[index - 1])


def filled(row: Row) -> int:
    return sum(map(bool, row))


def trimmed(row: Row) -> Row:
    end = len(row)
    while end and not row[end - 1]:
        end -= 1
    return row[:end]


def gives_units(row: Row, next_row: Row) -> bool:
    """Return whether it is a second row of headings: it has words wherever the next has numbers or dates."""
    above_values = [cell for cell, below in zip(row, next_row, strict=False) if columns.is_value(below)]
    is_worded = [cell and not columns.is_missing(cell) for cell in above_values]
    return any(is_worded) and not any(map(columns.is_value, row))
