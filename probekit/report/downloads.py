"""The files that lie inside the page, so that a mailed report can give them up."""

import base64
import gzip
import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice

import pandas as pd

from probekit.analysis.frames import inventory_table
from probekit.readers.inventory import CHECKED, drawn_from
from probekit.report import tables
from probekit.report.latex import to_latex
from probekit.results import WordList
from probekit.system.files import digest
from probekit.usage import Usage

#: A page gives up this much for the files of figures, and as much again for those of tables.
_MOST_BYTES = 450_000
_MOST_ROWS = 20_000
#: Each form's name, suffix and packed content.
Forms = list[tuple[str, str, str]]


def packed(content: str | bytes) -> str:
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    return base64.b64encode(gzip.compress(data, 6, mtime=0)).decode()


class Files:
    """Those of figures and tables, in the page's order, for as long as it has room."""

    def __init__(self) -> None:
        self._room = {"figures": _MOST_BYTES, "tables": _MOST_BYTES}

    def of_figure(self, drawn: Mapping[str, bytes]) -> Forms:
        return self._if_room(
            "figures", [(kind.upper(), kind, packed(drawn[kind])) for kind in ("svg", "pdf")]
        )

    def of_table(self, frame: pd.DataFrame, headings: Sequence[str] = ()) -> Forms:
        """`headings` are for LaTeX, which people read."""
        if len(frame) > _MOST_ROWS or len(as_csv := packed(tables.to_csv(frame))) > self._room["tables"]:
            return []
        return self._if_room(
            "tables", [("CSV", "csv", as_csv), ("LaTeX", "tex", packed(to_latex(frame, headings)))]
        )

    def _if_room(self, kind: str, forms: Forms) -> Forms:
        size = sum(len(content) for *_, content in forms)
        if size > self._room[kind]:
            return []
        self._room[kind] -= size
        return forms


def inventory_rows(words: WordList) -> str:
    """A hash of the list, and its usages as lines of CSV, in front of which the page puts their senses."""
    clusters = [cluster for entry in words.entries for cluster in entry.clusters]
    usages = [usage for cluster in clusters for usage in cluster.usages]
    # The page writes the column that marks a random sample, as it does the sense.
    has_marks = any(p and p.mark for cluster in clusters for p in cluster.proposals) or any(
        map(_is_drawn, usages)
    )
    usages = [
        replace(u, meta={k: v for k, v in u.meta.items() if k != CHECKED}) if _is_drawn(u) else u
        for u in usages
    ]
    leading = ["sense", CHECKED] if has_marks else ["sense"]
    header, *lines = tables.csv_lines(inventory_table(usages, leading))
    remaining = iter(lines)
    sizes = (sum(len(cluster.usages) for cluster in entry.clusters) for entry in words.entries)
    content = {
        "header": ",".join([*leading, header]),
        "rows": [list(islice(remaining, size)) for size in sizes],
    }
    grouping = [(cluster.sense, len(cluster.usages)) for cluster in clusters]
    return f"{digest(content, grouping)[:20]} {packed(json.dumps(content, ensure_ascii=False))}"


def _is_drawn(usage: Usage) -> bool:
    return drawn_from(usage) is not None
