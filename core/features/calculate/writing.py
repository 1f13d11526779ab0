"""Writes the files that Bethink sends. Each function raises ValueError, with words for the model."""

import csv
import io
import re
import uuid
from collections.abc import Callable, Mapping, Sequence
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import cache
from typing import Annotated, Any
from zoneinfo import ZoneInfo

from babel.numbers import get_decimal_symbol
from pydantic import BaseModel, ConfigDict, Field

from core.base.i18n import current_locale
from core.base.replies import File

Rows = Sequence[Sequence[object]] | Sequence[Mapping[str, object]]

_NUMBER = re.compile(r"-?(0|[1-9]\d{0,14})(\.\d+)?")
_FORMULA = re.compile(r"[\t\r]|\s*[=+\-@＝＋－＠]")
_MOST_DECIMALS = 6  # that a spreadsheet is told to show
_MOST_CELLS = 2_000_000


class CalendarEvent(BaseModel):
    model_config = ConfigDict(extra="forbid")

    title: str
    start: Annotated[str, Field(description="2027-01-15T09:00 on the person's clock, or 2027-01-15 for all day")]
    end: Annotated[str, Field(description="for all day, the last day")] = ""
    location: str = ""
    notes: str = ""


def text(name: str, words: str) -> File:
    """Write a text. One that is named as a table is read as CSV, so that its cells cannot become formulas."""
    if not words.strip():
        raise ValueError("Give text, rows or events.")
    if name.lower().endswith((".csv", ".xlsx")):
        delimiter = max(",;\t", key=words.partition("\n")[0].count)
        return table(name, [list(map(_typed, row)) for row in csv.reader(io.StringIO(words), delimiter=delimiter)])
    if name.lower().endswith((".xls", ".ods", ".tsv", ".docx", ".doc", ".pdf", ".pptx", ".png", ".zip", ".ics")):
        raise ValueError("A text can be .txt or .md, rows .csv or .xlsx, and events .ics.")
    return File(name, words)


def table(name: str, rows: Rows) -> File:
    lines = _with_headings(rows)
    if sum(map(len, lines)) > _MOST_CELLS:
        raise ValueError(f"A table can have {_MOST_CELLS:,} cells.")
    if name.lower().endswith(".xlsx"):
        return File.of_bytes(name, _workbook(_typed_by_column(lines)))
    if name.lower().endswith(".csv"):
        return File(name, _csv(lines))
    raise ValueError("A table's name ends in .csv or .xlsx.")


def _with_headings(rows: Rows) -> list[list[object]]:
    if not rows:
        raise ValueError("The table has no rows.")
    records = [row for row in rows if isinstance(row, Mapping)]
    if not records:
        return [list(row) for row in rows]
    headings = list(dict.fromkeys(key for record in records for key in record))
    return [[*headings], *([record.get(key) for key in headings] for record in records)]


def _typed(cell: object) -> object:
    """Return a number as a Decimal, though a model has put it in quotes. "007" is no number."""
    if isinstance(cell, bool) or not isinstance(cell, int | float | str):
        return cell
    written = f"{cell:.15g}" if isinstance(cell, float) else str(cell)
    is_number = _NUMBER.fullmatch(written) or (isinstance(cell, float) and Decimal(written).is_finite())
    return Decimal(written) if is_number else written


def _typed_by_column(lines: list[list[object]]) -> list[list[object]]:
    """Type the cells, but keep the text of a column in which a number would change any, as "1.10" would be 1.1."""
    textual = {column for line in lines for column, cell in enumerate(line) if _ends_in_zero(cell)}
    return [
        [cell if isinstance(cell, str) and column in textual else _typed(cell) for column, cell in enumerate(line)]
        for line in lines
    ]


def _ends_in_zero(cell: object) -> bool:
    return isinstance(cell, str) and bool(_NUMBER.fullmatch(cell)) and "." in cell and cell.endswith("0")


def _csv(lines: list[list[object]]) -> str:
    """Return CSV as this locale's spreadsheets open it, with the mark by which Excel knows UTF-8."""
    point = get_decimal_symbol(current_locale())

    def written(cell: object) -> str:
        if isinstance(cell, Decimal):
            return format(cell, "f").replace(".", point)
        words = "" if cell is None else str(cell)
        return f"'{words}" if _FORMULA.match(words) else words

    out = io.StringIO()
    csv.writer(out, delimiter=";" if point == "," else ",").writerows(map(written, map(_typed, line)) for line in lines)
    return f"\ufeff{out.getvalue()}"


def _workbook(lines: list[list[object]]) -> bytes:
    from xlsxwriter import Workbook

    out = io.BytesIO()
    with Workbook(out, {"in_memory": True, "remove_timezone": True, "nan_inf_to_errors": True}) as workbook:
        sheet = workbook.add_worksheet()
        format_of = cache(lambda pattern: workbook.add_format({"num_format": pattern}))
        sheet.set_row(0, None, workbook.add_format({"bold": True}))
        sheet.freeze_panes(1, 0)
        for row, line in enumerate(lines):
            for column, cell in enumerate(line):
                if _write(sheet, (row, column), cell, format_of):
                    raise ValueError("A cell is too long for a spreadsheet, or the table too large. Send it as .csv.")
        sheet.autofit(400)
    return out.getvalue()


def _write(sheet: Any, place: tuple[int, int], cell: object, format_of: Callable[[str], object]) -> int:
    """Write a cell by its type, and return 0 if it fits. Text is never taken for a formula or a link."""
    if cell is None:
        return 0
    if isinstance(cell, date):
        pattern = "yyyy-mm-dd hh:mm" if isinstance(cell, datetime) else "yyyy-mm-dd"
        return int(sheet.write_datetime(*place, cell, format_of(pattern)))
    if isinstance(cell, Decimal):
        decimals = format(cell, "f").partition(".")[2]
        pattern = "0." + "0" * len(decimals) if 0 < len(decimals) <= _MOST_DECIMALS else "General"
        return int(sheet.write_number(*place, float(cell), format_of(pattern)))
    return int(sheet.write_string(*place, str(cell)))


def calendar(name: str, events: Sequence[CalendarEvent], zone: ZoneInfo, now: datetime) -> File:
    from icalendar import Calendar, Event

    whole = Calendar()
    whole.add("prodid", "-//Bethink//EN")
    whole.add("version", "2.0")
    for each in events:
        start, end = _span(each, zone)
        entry = Event()
        fields = {"uid": uuid.uuid4().hex, "dtstamp": now, "summary": each.title, "dtstart": start, "dtend": end}
        for field, value in (fields | {"location": each.location, "description": each.notes}).items():
            if value:
                entry.add(field, value)
        whole.add_component(entry)
    whole.add_missing_timezones()
    return File(name if name.lower().endswith(".ics") else f"{name}.ics", whole.to_ical().decode())


def _span(event: CalendarEvent, zone: ZoneInfo) -> tuple[date, date]:
    start: date
    end: date
    try:
        if len(event.start) <= len("2027-01-15"):
            start = date.fromisoformat(event.start)
            end = date.fromisoformat(event.end or event.start) + timedelta(days=1)
        else:
            start = _on_clock(event.start, zone)
            end = _on_clock(event.end, zone) if event.end else start + timedelta(hours=1)
    except ValueError:
        raise ValueError("Write start and end alike, as 2027-01-15T09:00 or as 2027-01-15.") from None
    if end <= start:
        raise ValueError("An event must end after it starts.")
    return start, end


def _on_clock(written: str, zone: ZoneInfo) -> datetime:
    """Read a time on the person's clock. Models append a Z out of habit, so only another offset counts."""
    moment = datetime.fromisoformat(written.removesuffix("Z"))
    return moment.astimezone(zone) if moment.tzinfo else moment.replace(tzinfo=zone)
