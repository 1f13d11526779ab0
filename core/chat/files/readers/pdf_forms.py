"""What was filled in on a PDF's page: its form's fields, and text that was typed over it."""

import ctypes
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from pypdfium2 import PdfDocument, PdfPage, PdfTextPage, raw

_NEAR = 150  # points; words further before a field yield to those above it
_FAR = 14_400  # points, the widest page
_LINE = 16  # points
_LONGEST_LABEL = 160
_PASSWORD_FLAG = 1 << 13
_BOXES = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_CHOICES = (raw.FPDF_FORMFIELD_COMBOBOX, raw.FPDF_FORMFIELD_LISTBOX)


@dataclass(frozen=True)
class _Field:
    left: float
    bottom: float
    right: float
    top: float
    value: str
    name: str = ""
    description: str = ""
    kind: int = raw.FPDF_FORMFIELD_TEXTFIELD

    @property
    def first_line(self) -> tuple[float, float]:
        """Return the bottom and top of a band through the middle of its first line."""
        middle = self.top - min(self.top - self.bottom, 1.25 * _LINE) / 2
        return middle - 3, middle + 3


@dataclass(frozen=True)
class _Label:
    caption: str
    question: str = ""
    """What stands before a row of boxes."""


def filled_in(document: PdfDocument, page: PdfPage, printed: PdfTextPage) -> list[str]:
    """Return a line for each value, with its label. Empty fields are left out, but boxes that are not ticked stay."""
    fields = []
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        annotation = raw.FPDFPage_GetAnnot(page, index)
        if field := _field(document, annotation):
            fields.append(field)
        raw.FPDFPage_CloseAnnot(annotation)
    return [_line(field, _printed_label(field, fields, printed)) for field in fields if field.value]


def _field(document: PdfDocument, annotation: object) -> _Field | None:
    box = raw.FS_RECTF()
    form = document.formenv
    subtype = raw.FPDFAnnot_GetSubtype(annotation)
    if not raw.FPDFAnnot_GetRect(annotation, box) or raw.FPDFAnnot_GetFlags(annotation) & raw.FPDF_ANNOT_FLAG_HIDDEN:
        return None
    left, right = sorted((box.left, box.right))
    bottom, top = sorted((box.bottom, box.top))
    if subtype == raw.FPDF_ANNOT_FREETEXT:
        return _Field(left, bottom, right, top, _string(raw.FPDFAnnot_GetStringValue, annotation, b"Contents"))
    if subtype != raw.FPDF_ANNOT_WIDGET or not form:
        return None
    kind = raw.FPDFAnnot_GetFormFieldType(form, annotation)
    name = _string(raw.FPDFAnnot_GetFormFieldName, form, annotation)
    description = _string(raw.FPDFAnnot_GetFormFieldAlternateName, form, annotation)
    return _Field(left, bottom, right, top, _value(form, annotation, kind), name, description, kind)


def _value(form: object, annotation: object, kind: int) -> str:
    """Return what the field shows: a choice by its caption rather than its code, and nothing for a password."""
    if kind == raw.FPDF_FORMFIELD_CHECKBOX:
        return "ticked" if raw.FPDFAnnot_IsChecked(form, annotation) else "not ticked"
    if kind == raw.FPDF_FORMFIELD_RADIOBUTTON:
        is_chosen = raw.FPDFAnnot_IsChecked(form, annotation)
        return _string(raw.FPDFAnnot_GetFormFieldExportValue, form, annotation) if is_chosen else ""
    written = _string(raw.FPDFAnnot_GetFormFieldValue, form, annotation)
    if kind in _CHOICES:
        options = range(raw.FPDFAnnot_GetOptionCount(form, annotation))
        chosen = (index for index in options if raw.FPDFAnnot_IsOptionSelected(form, annotation, index))
        return ", ".join(_string(raw.FPDFAnnot_GetOptionLabel, form, annotation, index) for index in chosen) or written
    is_password = raw.FPDFAnnot_GetFormFieldFlags(form, annotation) & _PASSWORD_FLAG
    return written if kind == raw.FPDF_FORMFIELD_TEXTFIELD and not is_password else ""


def _string(getter: Callable[..., int], *arguments: object) -> str:
    """Call one of PDFium's string getters, which tell their size first and then fill a buffer with UTF-16."""
    buffer = ctypes.create_string_buffer(getter(*arguments, None, 0))
    getter(*arguments, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), len(buffer))
    return " ".join(buffer.raw.decode("utf-16-le", "replace").rstrip("\0").split())


def _printed_label(field: _Field, fields: Sequence[_Field], printed: PdfTextPage) -> _Label:
    """Return the words before a field, or else above it; and for a box, those after it. Neighbours end them."""
    bottom, top = field.first_line
    row = sorted((other for other in fields if other.bottom < top and other.top > bottom), key=lambda each: each.left)

    def between(left: float, right: float) -> str:
        return _words(printed, left, bottom, right, top)

    def before(one: _Field) -> str:
        return between(max((other.right for other in row if other.left < one.left), default=-_FAR), one.left)

    if field.kind not in _BOXES:
        above = _words(printed, field.left, field.top, field.right, field.top + _LINE)
        has_words_near = bool(between(field.left - _NEAR, field.left))
        if has_words_near:
            return _Label(before(field) or above)
        return _Label(above or before(field))
    boxes = [other for other in row if other.kind in _BOXES] or [field]
    if not between(boxes[-1].right, boxes[-1].right + 2 * _LINE) and before(field):
        return _Label(before(field))  # The row ends with a box, so its captions come first: "Yes [ ] No [ ]".
    after = between(field.right, min((other.left for other in row if other.left > field.left), default=_FAR))
    return _Label(after, question=before(boxes[0]))


def _words(printed: PdfTextPage, left: float, bottom: float, right: float, top: float) -> str:
    if left >= right:
        return ""
    text = printed.get_text_bounded(left, bottom, right, top)
    words = " ".join(re.sub(r"_+|(?:\. ?){2,}|[…\x02]", " ", text).split()).strip(": ")
    return words if len(words) <= _LONGEST_LABEL else ""


def _line(field: _Field, printed: _Label) -> str:
    """Return "label: value". A label that was told by its place has the field's name beside it, as a check."""
    if field.kind == raw.FPDF_FORMFIELD_RADIOBUTTON:
        label = printed.question
        value = printed.caption or field.value
    else:
        label = " - ".join(filter(None, (printed.question, printed.caption)))
        value = field.value
    if field.description:
        label = field.description.rstrip(": ")
    elif field.name.casefold() not in label.casefold():
        label = f"{label} ({field.name})" if label else field.name
    return f"{label}: {value}" if label else value
