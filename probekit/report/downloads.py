"""The files that lie inside the page, so that a mailed report can give them up."""

import base64
import gzip
import json
from collections.abc import Sequence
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

#: A longer table would make the page slow to open.
MOST_ROWS = 20_000


def packed(content: str | bytes) -> str:
    data = content.encode(errors="backslashreplace") if isinstance(content, str) else content
    return base64.b64encode(gzip.compress(data, 6, mtime=0)).decode()


def table_files(frame: pd.DataFrame, headings: Sequence[str] = ()) -> list[tuple[str, str, str]]:
    """Each form's name, suffix and content. `headings` are for LaTeX, which people read."""
    return [("CSV", "csv", packed(tables.to_csv(frame))), ("LaTeX", "tex", packed(to_latex(frame, headings)))]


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
