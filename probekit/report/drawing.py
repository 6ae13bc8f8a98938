"""Drawing figure descriptions with matplotlib, at their size in a paper."""

import io
import textwrap
import warnings
from collections import Counter
from collections.abc import Sequence
from math import ceil
from typing import Any

import matplotlib
import matplotlib.figure
import numpy as np

from probekit.present.colours import COLOURS
from probekit.report import colours, panels
from probekit.report.text import printable
from probekit.results import Figure, Heatmap, Panel

#: In inches: a text block of 16 by 20 cm, and the width of a phone's screen.
_BLOCK_WIDTH, _BLOCK_HEIGHT, _NARROW_WIDTH = 6.25, 7.8, 3.9
#: In inches: a line of type, and the least and the most for a row of panels.
_LINE, _LOWEST_ROW, _HIGHEST_ROW = 0.16, 1.5, 2.7
_CHARACTERS_TO_AN_INCH = 14
_STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "text.usetex": False,
    "svg.fonttype": "none",
    "pdf.fonttype": 42,
    "font.size": 8,
    "axes.titlesize": 8.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e8e8e8",
}


def draw(figure: Figure) -> dict[str, bytes]:
    """The figure as "svg", "pdf" and, unless it is small, a "narrow" SVG. It is the same each time."""
    figure, count = colours.painted(figure, {}), len(figure.panels)
    if figure.is_small:
        return _drawn(figure, 1, _NARROW_WIDTH, ("svg", "pdf"))
    are_wide = any(isinstance(panel, Heatmap) or panel.is_sideways for panel in figure.panels)
    columns = min(count, 2 if are_wide or count <= 8 else 3)
    files = _drawn(figure, columns, _BLOCK_WIDTH, ("svg", "pdf"), _BLOCK_HEIGHT)
    return files | {"narrow": _drawn(figure, 1, _NARROW_WIDTH, ("svg",))["svg"]}


def scatter(title: str, places: Any, labels: Sequence[str]) -> matplotlib.figure.Figure:
    """For a notebook: a dot for each row of `places`, coloured by its label."""
    figure = _ForNotebooks(figsize=(7, 4), layout="constrained")
    axes, dots = figure.subplots(), {}
    for number, (label, _) in enumerate(Counter(labels).most_common()):
        x, y = places[np.array(labels) == label].T
        dots[printable(label)] = axes.scatter(x, y, color=COLOURS[number % len(COLOURS)], alpha=0.8)
    axes.set(xticks=[], yticks=[])
    axes.set_title(printable(title), parse_math=False)
    legend = figure.legend(dots.values(), dots.keys(), loc="outside right upper", frameon=False)
    for text in legend.get_texts():
        text.set_parse_math(False)
    return figure


class _ForNotebooks(matplotlib.figure.Figure):
    """A notebook shows an ordinary figure only once pyplot has been used."""

    def _repr_png_(self) -> bytes:
        self.savefig(image := io.BytesIO(), format="png")
        return image.getvalue()


def _drawn(
    figure: Figure, columns: int, width: float, kinds: Sequence[str], most_height: float = np.inf
) -> dict[str, bytes]:
    rows, characters = ceil(len(figure.panels) / columns), int(width * _CHARACTERS_TO_AN_INCH)
    plots = [panel for panel in figure.panels if isinstance(panel, Panel)]
    labels = list(dict.fromkeys(series.label for panel in plots for series in panel.series))
    legend = {label: textwrap.fill(printable(label), characters - 10) for label in labels if label}
    across = max(1, min(len(legend), characters // (max(map(len, legend.values()), default=0) + 7)))
    legend_height = _LINE * ceil(sum(text.count("\n") + 1 for text in legend.values()) / across)
    sideways = (np.hstack([one.x for one in panel.series]) for panel in plots if panel.is_sideways)
    names_height = _LINE * (max((len(set(names)) for names in sideways), default=0) + 4)
    row_height = max(min(_HIGHEST_ROW, (most_height - legend_height) / rows), _LOWEST_ROW, names_height)
    # Ids must differ between the drawings of one page.
    style: Any = _STYLE | {"svg.hashsalt": f"{figure.name} {width}"}
    with matplotlib.rc_context(style), warnings.catch_warnings():
        # The SVG holds text, which a browser draws in any script. Only the PDF lacks such glyphs.
        warnings.filterwarnings("ignore", "Glyph .* missing|Matplotlib currently does not support")
        canvas: Any = matplotlib.figure.Figure(
            (width, row_height * rows + legend_height), layout="constrained"
        )
        every_axes = [canvas.add_subplot(rows, columns, at + 1) for at in range(len(figure.panels))]
        handles = panels.draw(figure.panels, every_axes, labels, characters // columns)
        if legend:
            shown = [handles[label] for label in legend]
            canvas.legend(shown, legend.values(), loc="outside lower center", ncols=across, frameon=False)
        # The names of dots are placed last, when nothing moves any more.
        canvas.get_layout_engine().execute(canvas)
        canvas.set_layout_engine("none")
        for axes, panel in zip(every_axes, figure.panels, strict=True):
            if isinstance(panel, Panel):
                panels.name_dots(axes, panel)
        files = {}
        for kind in kinds:
            stream = io.BytesIO()
            canvas.savefig(stream, format=kind, metadata={"Date" if kind == "svg" else "CreationDate": None})
            files[kind] = stream.getvalue()
    return files
