"""Parts a table's data from its totals and balances, which would be counted twice, and from its remarks."""

import re
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from decimal import Decimal

from core.chat.files import columns
from core.chat.files.columns import Point
from core.chat.files.delimited import HEAD, Row
from core.chat.files.layout import filled

_LABEL = re.compile(
    r"\W*((grand|sub|alter|neuer) ?-?)?(totals?|totale|totaal|sum|summe|gesamt(summe|betrag|saldo)?|zwischensumme|suma"
    r"|soma|somme|sous-total|(anfangs|end|schluss)?saldo|kontostand|solde|((opening|closing|ending) )?balance"
    r"|итого|всего|合计|总计|小计)\b",
    re.IGNORECASE,
)
_OPENS_LIKE_LABEL = re.compile(rf"{_LABEL.pattern}|gesamt", re.IGNORECASE)
_AFTER_LABEL = re.compile(r"\W*((\w{2,3} ){0,2}\d+[./-]\d[\d./-]*|(in )?(EUR|USD|GBP|CHF))?\W*")  # "am 31.01.2026:"


@dataclass
class Parted:
    data: list[Row] = field(default_factory=list)
    left_out: list[Row] = field(default_factory=list)
    doubtful: list[Row] = field(default_factory=list)
    """Those of the data that are named like totals."""


def part(body: list[Row], point: Point | None) -> Parted:
    parted = Parted()
    if not body:
        return parted
    head = body[:HEAD]
    usual = Counter(map(filled, head)).most_common(1)[0][0]
    values = Counter(index for row in head for index, cell in enumerate(row) if columns.is_value(cell))
    unlabelled = sum(not _OPENS_LIKE_LABEL.match(_first(row)) and filled(row) > 1 for row in head)
    of_values = {index for index, count in values.items() if count > unlabelled / 2}
    end = len(body)
    while end > 1 and usual > 1 and values and _is_remark(body[end - 1], usual):
        end -= 1
    sums = _Sums(parted.data, point)
    for index, row in enumerate(body[:end]):
        first = _first(row)
        is_out_of_place = row.index(first) in of_values
        is_last = index >= end - 2
        if _OPENS_LIKE_LABEL.match(first):
            is_bare = filled(row) < usual or (is_last and _words(row) == 1)
            if is_out_of_place or (is_bare and _is_label(first) and _words(row) <= 2) or sums.are_in(row):
                parted.left_out.append(row)
                sums.start_group()
                continue
            if is_bare or is_last:
                parted.doubtful.append(row)
        elif usual > 2 and is_out_of_place and filled(row) == 1 and not columns.is_value(first):
            parted.left_out.append(row)
            continue
        elif (is_last or index == 0) and any(map(_is_label, row)):
            parted.doubtful.append(row)
        parted.data.append(row)
    parted.left_out += body[end:]
    return parted


class _Sums:
    """The sums of a growing table's columns, in all and since its last total. They are worked out only when asked."""

    def __init__(self, data: list[Row], point: Point | None) -> None:
        self._data = data
        self._point = point
        self._counted = 0
        self._whole: dict[int, Decimal] = defaultdict(Decimal)
        self._group: dict[int, Decimal] = defaultdict(Decimal)
        self._group_start = 0

    def start_group(self) -> None:
        self._group.clear()
        self._group_start = len(self._data)

    def are_in(self, row: Row) -> bool:
        for place in range(self._counted, len(self._data)):
            for index, amount in self._amounts(self._data[place]).items():
                self._whole[index] += amount
                self._group[index] += amount if place >= self._group_start else 0
        self._counted = len(self._data)
        if _words(row) > 2 or self._counted < 2:
            return False
        return any(amount in (self._whole[index], self._group[index]) for index, amount in self._amounts(row).items())

    def _amounts(self, row: Row) -> dict[int, int | Decimal]:
        return {index: amount for index, cell in enumerate(row) if (amount := columns.amount(cell, self._point))}


def _first(row: Row) -> str:
    return next(filter(None, row))


def _words(row: Row) -> int:
    return sum(bool(cell) and not columns.is_value(cell) for cell in row)


def _is_label(cell: str) -> bool:
    """Return whether it names a total and nothing else, as the shop Total Energies does not."""
    label = _LABEL.match(cell)
    return bool(label and _AFTER_LABEL.fullmatch(cell, label.end()))


def _is_remark(row: Row, usual: int) -> bool:
    is_lone_text = filled(row) == 1 and bool(row[0]) and not columns.is_value(row[0])
    is_bare_sum = filled(row) < usual / 2 and not row[0] and all(map(columns.is_value, filter(None, row)))
    return is_lone_text or is_bare_sum
