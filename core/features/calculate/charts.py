"""Checks what a chart is to show, and has it drawn in a process of its own."""

import json
import math
import re
from collections.abc import Iterable, Mapping
from typing import SupportsFloat

from core.base.i18n import N_
from core.base.replies import File
from core.base.text import one_line
from core.chat.files.errors import Unreadable
from core.chat.files.isolation import IsolatedReader
from core.config.tuning import AttachmentTuning

Values = Iterable[SupportsFloat | None] | Mapping[str, Iterable[SupportsFloat | None]]

_MOST_POINTS = {"bar": 100, "line": 5000, "pie": 20}
_MOST_SERIES = 10
_WIDTH = 1280  # pixels
_PAINTER = IsolatedReader("chart", advice=N_("try a part of it"))


def draw(kind: str, labels: Iterable[object], values: Values, title: str, tuning: AttachmentTuning) -> File:
    """Return a chart as a PNG, or raise ValueError with words for the model."""
    if kind not in _MOST_POINTS:
        raise ValueError(f"A chart's kind is one of {', '.join(_MOST_POINTS)}.")
    names = [one_line(str(label), 40) for label in labels]
    given = values if isinstance(values, Mapping) else {"": values}
    series = {one_line(str(name), 40): [math.nan if y is None else float(y) for y in ys] for name, ys in given.items()}
    if not 0 < len(names) <= _MOST_POINTS[kind] or not 0 < len(series) <= _MOST_SERIES:
        raise ValueError(f"This chart takes 1 to {_MOST_POINTS[kind]} labels, and up to {_MOST_SERIES} series.")
    if any(len(ys) != len(names) for ys in series.values()):
        raise ValueError("Give one value for each label.")
    if kind == "pie" and (len(series) > 1 or not all(y >= 0 for ys in series.values() for y in ys)):
        raise ValueError("A pie takes one series, with no negative or missing value.")
    wanted = {"kind": kind, "labels": names, "series": series, "title": one_line(str(title), 80)}
    try:
        png = _PAINTER.read(json.dumps(wanted).encode(), _WIDTH, tuning)
    except (Unreadable, ChildProcessError):
        raise ValueError("The chart could not be drawn.") from None
    return File.of_bytes((re.sub(r"\W+", "-", str(title)).strip("-")[:50] or "chart") + ".png", png)
