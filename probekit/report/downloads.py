"""The files that are embedded in the page, so that a report sent on its own still has its downloads."""

import base64
import gzip
import json
from collections.abc import Mapping, Sequence
from dataclasses import replace
from itertools import islice

import pandas as pd

from probekit.analysis.frames import inventory_table
from probekit.readers.checks import CHECKED, NONE_OF, is_marked, mark_of
from probekit.report import tables
from probekit.report.latex import to_latex
from probekit.results import WordList
from probekit.system.files import digest
from probekit.usage import Usage

#: The page's budget for the files of figures. Tables have the same again.
_MOST_BYTES = 450_000
_MOST_ROWS = 20_000
#: Each form's name, suffix and packed content.
Forms = list[tuple[str, str, str]]


def packed(content: str | bytes) -> str:
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    return base64.b64encode(gzip.compress(data, 6, mtime=0)).decode()


class Files:
    """The downloads of figures and tables, in the page's order, until the budget is spent."""

    def __init__(self) -> None:
        self._room = {"figures": _MOST_BYTES, "tables": _MOST_BYTES}

    def of_figure(self, drawn: Mapping[str, bytes]) -> Forms:
        forms = [(kind.upper(), kind, packed(drawn[kind])) for kind in ("svg", "pdf")]
        return self._if_room("figures", forms)

    def of_table(self, frame: pd.DataFrame, headings: Sequence[str] = ()) -> Forms:
        """Only the LaTeX gets the readable `headings`."""
        if len(frame) > _MOST_ROWS or len(as_csv := packed(tables.to_csv(frame))) > self._room["tables"]:
            return []
        as_latex = packed(to_latex(frame, headings))
        return self._if_room("tables", [("CSV", "csv", as_csv), ("LaTeX", "tex", as_latex)])

    def _if_room(self, kind: str, forms: Forms) -> Forms:
        size = sum(len(content) for *_, content in forms)
        if size > self._room[kind]:
            return []
        self._room[kind] -= size
        return forms


def inventory_rows(words: WordList) -> str:
    """A hash of the list, and its usages as lines of CSV. The page prepends each usage's sense."""
    clusters = [cluster for entry in words.entries for cluster in entry.clusters]
    usages = [usage for cluster in clusters for usage in cluster.usages]
    # The page writes the columns that record checks, as it does the sense.
    has_marks = any(any(cluster.proposals) for cluster in clusters) or any(map(is_marked, usages))
    leading = ["sense", CHECKED, NONE_OF] if has_marks else ["sense"]
    usages = list(map(_without_its_marks, usages))
    header, *lines = tables.csv_lines(inventory_table(usages, leading))
    remaining = iter(lines)
    sizes = (sum(len(cluster.usages) for cluster in entry.clusters) for entry in words.entries)
    content = {
        "header": ",".join([*leading, header]),
        "rows": [list(islice(remaining, size)) for size in sizes],
    }
    grouping = [(cluster.sense, len(cluster.usages)) for cluster in clusters]
    return f"{digest(content, grouping)[:20]} {packed(json.dumps(content, ensure_ascii=False))}"


def _without_its_marks(usage: Usage) -> Usage:
    if mark_of(usage) and not is_marked(usage):
        return usage
    return replace(
        usage, meta={key: cell for key, cell in usage.meta.items() if key not in (CHECKED, NONE_OF)}
    )
