"""Drawing figure descriptions with matplotlib."""

import io
import textwrap
import warnings
from collections.abc import Mapping
from typing import Any

import matplotlib
import matplotlib.figure
import numpy as np
from matplotlib.ticker import LogLocator, MaxNLocator

from probekit.report.text import printable
from probekit.results import Figure, Panel, Series

# Okabe and Ito's colours, which stay apart for colour-blind readers, and then some of Paul Tol's.
COLOURS = (
    "#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00",
    "#56b4e9", "#332288", "#999933", "#882255", "#777777",
)  # fmt: skip
_MARKERS = "os^Dv"
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "text.usetex": False,
    "svg.fonttype": "none",
    "pdf.fonttype": 42,
    "font.size": 9,
    "axes.titlesize": 9.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e8e8e8",
}


def draw(figure: Figure) -> dict[str, bytes]:
    """The figure as "svg" and "pdf". The same description gives the same bytes."""
    count = len(figure.panels)
    columns = 2 if count == 4 else min(count, 3)
    rows = -(-count // columns)
    labels = list(dict.fromkeys(series.label for panel in figure.panels for series in panel.series))
    numbers = {label: number for number, label in enumerate(labels)}
    with matplotlib.rc_context(_STYLE | {"svg.hashsalt": figure.name}), warnings.catch_warnings():
        # The SVG holds text, which a browser draws in any script. Only the PDF lacks such glyphs.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        size = ({1: 6.4, 2: 9.0, 3: 10.0}[columns], 3.0 * rows + 0.5)
        canvas = matplotlib.figure.Figure(figsize=size, layout="constrained")
        handles: dict[str, Any] = {}
        for position, panel in enumerate(figure.panels, 1):
            handles |= _draw_panel(canvas.add_subplot(rows, columns, position), panel, numbers)
        if named := [label for label in labels if label and label in handles]:
            texts = [printable(label) for label in named]
            across = max(1, min(len(named), int(size[0] * 12 / (max(map(len, texts)) + 7))))
            canvas.legend(
                [handles[n] for n in named], texts, loc="outside lower center", ncols=across, frameon=False
            )
        files = {}
        for kind, metadata in (("svg", {"Date": None}), ("pdf", {"CreationDate": None})):
            stream = io.BytesIO()
            canvas.savefig(stream, format=kind, metadata=metadata)
            canvas.set_layout_engine("none")
            files[kind] = stream.getvalue()
    return files


def _draw_panel(axes: Any, panel: Panel, numbers: Mapping[str, int]) -> dict[str, Any]:
    bars = [series for series in panel.series if series.style == "bars"]
    xs = [value for series in panel.series for value in np.asarray(series.x, dtype=object)]
    categories = list(dict.fromkeys(xs)) if bars or any(isinstance(value, str) for value in xs) else []
    handles = {}
    for series in panel.series:
        given = np.asarray(series.x, dtype=object)
        x = np.array([categories.index(value) for value in given] if categories else given, dtype=float)
        if series.style == "bars":
            place = next(index for index, other in enumerate(bars) if other is series)
            x += (place + 0.5) * 0.8 / len(bars) - 0.4
        handles[series.label] = _draw_series(axes, series, x, numbers[series.label], 0.8 / max(len(bars), 1))
    if panel.log_x:
        axes.set_xscale("log")
        # Powers of ten alone would leave a short axis with one label, or none.
        left, right = axes.get_xlim()
        axes.xaxis.set_major_locator(LogLocator(subs=(1, 2, 5) if right < 300 * left else (1,)))
        axes.xaxis.set_major_formatter(lambda value, _: f"{value:g}")
        axes.xaxis.set_minor_formatter(lambda value, _: "")
    elif categories:
        names = [textwrap.fill(printable(str(value)), 11, break_long_words=False) for value in categories]
        axes.set_xticks(range(len(categories)), names)
        axes.grid(False, axis="x")
    elif all(float(value).is_integer() for value in xs):
        axes.xaxis.set_major_locator(MaxNLocator(integer=True, steps=[1, 2, 5, 10], min_n_ticks=1))
    axes.set(xlabel=printable(panel.x_label), ylabel=printable(panel.y_label))
    axes.set_title(textwrap.fill(printable(panel.title), 44), loc="left")
    return handles


def _draw_series(axes: Any, series: Series, x: Any, number: int, bar_width: float) -> Any:
    colour, y = COLOURS[number % len(COLOURS)], np.asarray(series.y, dtype=float)
    marker = _MARKERS[number % len(_MARKERS)]
    if series.low is not None and series.high is not None:
        low, high = np.asarray(series.low, dtype=float), np.asarray(series.high, dtype=float)
        if series.style in ("bars", "points") or len(x) == 1:
            axes.vlines(x, low, high, color="#333333" if series.style == "bars" else colour, lw=1, zorder=3)
        else:
            axes.fill_between(x, low, high, color=colour, alpha=0.13, lw=0)
    if series.style == "bars":
        return axes.bar(x, y, bar_width, color=colour)
    if series.style == "points":
        return axes.scatter(x, y, s=14, color=colour, alpha=0.7, lw=0, marker=marker)
    dashes = "--" if series.style == "dashed" else "-"
    return axes.plot(x, y, dashes, color=colour, lw=1.5, marker=marker if len(x) < 40 else "", ms=3)[0]
