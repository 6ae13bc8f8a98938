"""The files that lie inside the page, so that a mailed report can give them up."""

import base64
import gzip
import json
from collections.abc import Sequence
from itertools import islice

import pandas as pd

from probekit.analysis.frames import usage_table
from probekit.report import tables
from probekit.results import WordList
from probekit.system.files import digest

#: A longer table would make the page slow to open.
MOST_ROWS = 20_000


def packed(content: str | bytes) -> str:
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    return base64.b64encode(gzip.compress(data, 6, mtime=0)).decode()


def table_files(frame: pd.DataFrame, headings: Sequence[str] = ()) -> list[tuple[str, str, str]]:
    """Each form's name, suffix and content. `headings` are for LaTeX, which people read."""
    latex = tables.to_latex(frame.set_axis(headings, axis=1) if headings else frame, list(frame.columns))
    return [("CSV", "csv", packed(tables.to_csv(frame))), ("LaTeX", "tex", packed(latex))]


def inventory_rows(words: WordList) -> str:
    """A hash of the list, and its usages as lines of CSV, in front of which the page puts their senses."""
    clusters = [cluster for entry in words.entries for cluster in entry.clusters]
    usages = [usage for cluster in clusters for usage in cluster.usages]
    header, *lines = tables.csv_lines(usage_table(usages, ["sense"]))
    remaining = iter(lines)
    sizes = (sum(len(cluster.usages) for cluster in entry.clusters) for entry in words.entries)
    content = {"header": f"sense,{header}", "rows": [list(islice(remaining, size)) for size in sizes]}
    grouping = [(cluster.sense, len(cluster.usages)) for cluster in clusters]
    return f"{digest(content, grouping)[:20]} {packed(json.dumps(content, ensure_ascii=False))}"
