"""The text of a presentation, slide by slide, with its speaker's notes."""

import io
from collections.abc import Iterable, Iterator
from typing import Any


def of_powerpoint(data: bytes) -> Iterator[str]:
    from pptx import Presentation

    for number, slide in enumerate(Presentation(io.BytesIO(data)).slides, 1):
        notes = slide.notes_slide.notes_text_frame if slide.has_notes_slide else None
        yield _slide(number, _lines_of(slide.shapes), [notes.text] if notes else [])


def _lines_of(shapes: Iterable[Any]) -> Iterator[str]:
    for shape in shapes:
        if shape.has_text_frame:
            yield shape.text_frame.text.replace("\v", "\n")
        elif getattr(shape, "has_table", False):
            yield from (" | ".join(cell.text for cell in row.cells) for row in shape.table.rows)
        elif getattr(shape, "has_chart", False):
            yield from _chart(shape.chart)
        else:
            yield from _lines_of(getattr(shape, "shapes", ()))


def _chart(chart: Any) -> Iterator[str]:
    for plot in chart.plots:
        for series in plot.series:
            points = (f"{label}: {value}" for label, value in zip(plot.categories, series.values, strict=False))
            yield f"Chart of {series.name}: {', '.join(points)}"


def of_open_document(data: bytes) -> Iterator[str]:
    from odfdo import Document

    document: Any = Document(io.BytesIO(data))
    for number, page in enumerate(document.body.get_elements("draw:page"), 1):
        shown = page.get_elements(".//text:p[not(ancestor::presentation:notes)]|.//text:h")
        notes = page.get_elements("presentation:notes//text:p[not(.//text:page-number)]")
        yield _slide(number, (each.inner_text for each in shown), [each.inner_text for each in notes])


def _slide(number: int, lines: Iterable[str], notes: list[str]) -> str:
    spoken = "\n".join(notes).strip()
    rows = [f"## Slide {number}", *(line.strip() for line in lines), f"Notes: {spoken}" if spoken else ""]
    return "\n".join(filter(None, rows)) + "\n\n"
