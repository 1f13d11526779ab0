"""Reads a table's column as numbers or dates, however its author's country writes them.

What could be read in two ways stays text, with a note that says why.
"""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from typing import Literal

Cell = str | int | Decimal | date | None
Point = Literal[".", ","]

_POINTS: tuple[Point, ...] = (".", ",")
_MISSING = {"", "-", "–", "—", "--", "n/a", "na", "n.a.", "k.a.", "null", "none", "nan", "#n/a", "#nv"}
_UNIT = r"[A-Z]{0,2}[$€£¥₽₹₺₴₩]|[A-Z]{3}|%|zł|kr\.?|Kč|Fr\.|руб\.?|元"
_NUMBER = re.compile(
    rf"(?P<open>\()?(?P<sign>[-+−–])? ?(?P<before>{_UNIT})? ?(?P<late_sign>[-+−–])?"
    r"(?P<digits>\d[\d.,'’ ]*?|[.,]\d+)(?P<exponent>[eE][-+]?\d{1,2})?"
    rf"(?P<minus>-)? ?(?P<after>{_UNIT})?(?P<side> [SH]| ?[DC]R)?(?(open)\))"
)
_GROUPED = {
    ".": re.compile(r"(\d*|[1-9]\d{0,2}(([,'’ ])\d{3})+|[1-9]\d?(,\d\d)+,\d{3})(\.\d+)?"),
    ",": re.compile(r"(\d*|[1-9]\d{0,2}(([.'’ ])\d{3})+)(,\d+)?"),
}
_CURRENCIES = re.compile("EUR|USD|GBP|CHF|JPY|CNY|RUB|BRL|MXN|CAD|AUD|NZD|INR|PLN|SEK|NOK|DKK|CZK|HUF|TRY|UAH|ZAR")
_CODE = re.compile(r"0\d+|\+?\d{16,}|\+\d[\d ]{8,}")  # Postcodes, and account and phone numbers.
_DATE = re.compile(r"(\d{1,4}) ?([-./]) ?(\d{1,2}) ?\2 ?(\d{1,4})\.?(?:[ T,]+(\d.*))?")
_NAMED_MONTHS = ("%d %b %Y", "%d %B %Y", "%b %d %Y", "%B %d %Y", "%d %b %y")
_CLOCKS = ("%H:%M", "%H:%M:%S", "%H:%M:%S.%f", "%I:%M %p", "%I:%M:%S %p", "%H:%M:%S%z", "%H:%M:%S.%f%z")
_MOSTLY = 0.7


@dataclass(frozen=True)
class Column:
    kind: Literal["text", "int", "Decimal", "date", "datetime"]
    cells: list[Cell]
    note: str = ""


def is_missing(text: str) -> bool:
    return text.lower() in _MISSING


def is_value(text: str) -> bool:
    """Return whether a cell looks like a number or a date, as no heading does."""
    return bool(_DATE.fullmatch(text) or _parts(text))


def point_shown_by(texts: Iterable[str]) -> Point | None:
    """Return the decimal mark that these cells show. "1,234" shows none."""
    shown: Counter[Point] = Counter()
    for text in texts:
        if ("." in text or "," in text) and (number := _parts(text)) and not _DATE.fullmatch(text):
            fitting = [point for point in _POINTS if _GROUPED[point].fullmatch(number["digits"])]
            shown.update(fitting if len(fitting) == 1 else ())
    return shown.most_common(1)[0][0] if shown else None


def read(texts: Sequence[str], usual_point: Point | None) -> Column:
    """Read a column. `usual_point` is the decimal mark of the rest of its table, if that shows one."""
    counts = Counter(text for text in texts if not is_missing(text))
    as_text = [text or None for text in texts]
    for read_as in (_dates, _numbers):
        try:
            values = read_as(counts, usual_point)
        except _Ambiguous as doubt:
            return Column("text", list(as_text), f"is left as text: {doubt}")
        if values and _are_most(values, counts):
            return _column(texts, values, [text for text in counts if text not in values])
    words = [text for text in counts if not is_value(text)]
    if words and not _are_most(words, counts):
        return Column("text", list(as_text), f"is left as text: it has too many words, such as {words[0][:40]!r}")
    return Column("text", list(as_text))


def amount(text: str, usual_point: Point | None) -> int | Decimal | None:
    """Return the number in one cell, if it is one."""
    number, point = _parts(text), usual_point or "."
    return _number(number, point) if number and _GROUPED[point].fullmatch(number["digits"]) else None


def _are_most(some: Collection[str], counts: Counter[str]) -> bool:
    """Return whether they are most of a column's different texts, or fill most of its cells."""
    return len(some) >= _MOSTLY * len(counts) or sum(counts[text] for text in some) >= _MOSTLY * counts.total()


class _Ambiguous(Exception):
    pass


def _column(texts: Sequence[str], values: Mapping[str, Cell], strays: list[str]) -> Column:
    kinds = {type(value) for value in values.values()}
    cells = [values.get(text, None if is_missing(text) else text) for text in texts]
    note = f"also has text, such as {strays[0][:40]!r}" if strays else ""
    if not note and None in cells:
        note = f"is None in {cells.count(None):,} of them"
    if datetime in kinds:
        cells = [datetime(each.year, each.month, each.day) if type(each) is date else each for each in cells]  # noqa: DTZ001
        return Column("datetime", cells, note)
    if Decimal in kinds:
        return Column("Decimal", [Decimal(each) if type(each) is int else each for each in cells], note)
    return Column("date" if date in kinds else "int", cells, note)


def _parts(text: str) -> re.Match[str] | None:
    number = _NUMBER.fullmatch(unicodedata.normalize("NFKC", text)) if len(text) < 40 else None
    unit = (number["before"] or number["after"] or "") if number else ""
    is_reference = re.fullmatch("[A-Z]{3}", unit) and not _CURRENCIES.fullmatch(unit)  # "INV 1042"
    return None if is_reference else number


def _numbers(texts: Counter[str], usual_point: Point | None) -> dict[str, Cell]:
    numbers = {text: number for text in texts if (number := _parts(text))}
    if not _are_most(numbers, texts) or any(map(_CODE.fullmatch, numbers)):
        return {}
    if len(units := {number["before"] or number["after"] for number in numbers.values()} - {None}) > 1:
        raise _Ambiguous(f"it mixes the units {', '.join(sorted(units))}")
    point = point_shown_by(numbers) or usual_point
    if point is None and (marked := next((text for text in numbers if re.search(r"\d[.,]\d", text)), None)):
        raise _Ambiguous(f"the mark in {marked!r} may be a decimal point, or may group thousands")
    point = point or "."
    return {text: _number(each, point) for text, each in numbers.items() if _GROUPED[point].fullmatch(each["digits"])}


def _number(parts: re.Match[str], point: Point) -> int | Decimal:
    plain = re.sub(rf"[^\d{point}]", "", parts["digits"]).replace(",", ".") + (parts["exponent"] or "")
    signs = (parts["sign"] or "+") + (parts["late_sign"] or "+")
    is_debit = (parts["side"] or "").strip() in ("S", "DR")
    if signs != "++" or parts["open"] or parts["minus"] or is_debit:
        plain = f"-{plain}"
    return int(plain) if plain.lstrip("-").isdigit() else Decimal(plain)


def _dates(texts: Counter[str], _usual_point: Point | None) -> dict[str, Cell]:
    written = {text: found for text in texts if (found := _DATE.fullmatch(text))}
    if not _are_most(written, texts):
        return _with_named_months(list(texts))
    is_day_first = _is_day_first([found for found in written.values() if len(found[1]) < 4])
    dates: dict[str, Cell] = {}
    for text, found in written.items():
        with suppress(ValueError):
            dates[text] = _date(found, is_day_first=is_day_first)
    return dates


def _is_day_first(written: Sequence[re.Match[str]]) -> bool:
    if any(int(found[1]) > 12 for found in written):
        return True
    if any(int(found[3]) > 12 for found in written):
        return False
    if doubtful := next((found[0] for found in written if found[2] != "." and int(found[1]) != int(found[3])), None):
        raise _Ambiguous(f"{doubtful!r} may have the day or the month first")
    return True


def _date(found: re.Match[str], *, is_day_first: bool) -> date:
    first, second, third = int(found[1]), int(found[3]), int(found[4])
    if len(found[1]) == 4:
        day = date(first, second, third)
    elif len(found[4]) in (2, 4):
        year = third if third > 99 else 1900 + third if third >= 69 else 2000 + third
        day = date(year, second, first) if is_day_first else date(year, first, second)
    else:
        raise ValueError
    return datetime.combine(day, _parse(found[5], _CLOCKS).time()) if found[5] else day


def _with_named_months(texts: Sequence[str]) -> dict[str, Cell]:
    dates: dict[str, Cell] = {}
    for text in texts:
        if len(text) < 20 and text[-2:].isdigit() and re.search("[A-Za-z]{3}", text):
            with suppress(ValueError):
                dates[text] = _parse(" ".join(re.split(r"[-,./ ]+", text)), _NAMED_MONTHS).date()
        if not dates and text == texts[min(len(texts) - 1, 5)]:
            break  # It is no column of dates, and trying each cell is slow.
    return dates


def _parse(text: str, formats: Sequence[str]) -> datetime:
    for each in formats:
        with suppress(ValueError):
            return datetime.strptime(text, each)  # noqa: DTZ007
    raise ValueError
