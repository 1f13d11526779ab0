"""A workbook's sheets as CSV, each under a line that names it. A formula gives the value that was last saved."""

import csv
import io
from collections.abc import Iterator
from datetime import datetime, time
from decimal import Decimal

from core.base.i18n import _
from core.chat.files.errors import Unreadable
from core.chat.files.tables import SHEET_MARK


def as_csv(data: bytes) -> Iterator[str]:
    from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(data))
    except PasswordError:
        raise Unreadable(_("it is protected by a password")) from None
    for about in workbook.sheets_metadata:
        if about.typ != SheetTypeEnum.WorkSheet:
            continue
        if (sheet := workbook.get_sheet_by_name(about.name, load_merged_cells=False)).start is None:
            continue
        hidden = "" if about.visible == SheetVisibleEnum.Visible else " (hidden)"
        yield _line([f"{SHEET_MARK}{about.name}{hidden}"])
        for row in sheet.iter_rows(preserve_errors=True):
            yield _line([_cell(value) for value in row])


def _line(cells: list[str]) -> str:
    while cells and not cells[-1]:
        cells.pop()
    written = io.StringIO()
    csv.writer(written, lineterminator="\n").writerow(cells)
    return written.getvalue()


def _cell(value: object) -> str:
    if isinstance(value, float):
        return format(Decimal(f"{value:.15g}"), "f")  # As many digits as a spreadsheet shows.
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return str(getattr(value, "value", value))  # An error, such as #DIV/0!, has its text there.
