"""Turns a chart's numbers into a PNG. It runs apart, so that no worker keeps Matplotlib in memory."""

import io
import json
import math
from collections.abc import Mapping, Sequence

import matplotlib
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from core.base.i18n import format_number
from core.chat.files.readers.protocol import serve

Series = Mapping[str, Sequence[float]]

_INCHES = (8, 5)
_MOST_TICKS = 24
_OTHER_SCRIPTS = ("Noto Sans CJK", "WenQuanYi", "PingFang", "Hiragino Sans", "Microsoft YaHei", "Noto Sans")


def read(data: bytes, width: int) -> bytes:
    wanted = json.loads(data)
    installed = sorted(name for name in font_manager.get_font_names() if name.startswith(_OTHER_SCRIPTS))
    matplotlib.rcParams.update({"text.parse_math": False, "font.family": ["DejaVu Sans", *installed[:8]]})
    figure = Figure(_INCHES, layout="constrained")
    axes = figure.subplots()
    axes.set_title(wanted["title"])
    if wanted["kind"] == "pie":
        axes.pie(
            *wanted["series"].values(), labels=wanted["labels"], autopct="%.0f%%", startangle=90, counterclock=False
        )
    else:
        _on_axes(axes, wanted["labels"], wanted["series"], as_bars=wanted["kind"] == "bar")
    written = io.BytesIO()
    figure.savefig(written, format="png", dpi=width / _INCHES[0])
    return written.getvalue()


def _on_axes(axes: Axes, labels: Sequence[str], series: Series, *, as_bars: bool) -> None:
    places = range(len(labels))
    bar_width = 0.8 / len(series)
    for index, (name, values) in enumerate(series.items()):
        if as_bars:
            shift = (index + 0.5) * bar_width - 0.4
            axes.bar([place + shift for place in places], values, bar_width, label=name)
        else:
            axes.plot(places, values, label=name, marker="o" if len(labels) <= _MOST_TICKS else None)
    step = math.ceil(len(labels) / _MOST_TICKS)
    axes.set_xticks(places[::step], labels[::step])
    if sum(map(len, labels[::step])) > 60:
        for label in axes.get_xticklabels():
            label.set(rotation=40, horizontalalignment="right", rotation_mode="anchor")
    axes.yaxis.set_major_formatter(lambda value, _place: format_number(value))
    axes.spines[["top", "right"]].set_visible(False)
    axes.grid(axis="y", alpha=0.3)
    axes.set_axisbelow(True)
    if len(series) > 1:
        axes.legend(frameon=False)


if __name__ == "__main__":
    serve(read)
