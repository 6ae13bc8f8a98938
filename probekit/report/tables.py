"""Tidy tables as CSV, with users' text kept as text."""

import io
import re
from collections.abc import Iterator
from typing import Any

import pandas as pd

from probekit.readers.guards import ACTIVE, defused, needs_guard
from probekit.report.cells import numeric_columns

_ROWS_AT_ONCE = 20_000
_NEEDS_CARE = re.compile(f"{ACTIVE}|[,\t]")
#: pandas quotes a cell that holds a line break, and has no other way to be asked.
_FORCES_QUOTES = "\n\ufdd0"


def to_csv(frame: pd.DataFrame, separator: str = ",", header: bool = True) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe first, and offsets move with it."""
    frame = frame.reset_index(drop=True)
    safe = frame.copy()
    for column, numeric in zip(frame.columns, numeric_columns(frame), strict=True):
        if numeric or frame.empty:
            continue
        risky = frame[column].map(needs_guard).astype(bool)
        if risky.any():
            safe[column] = frame[column].astype(object).where(~risky, "'" + frame[column].astype(str))
            if column == "text" and {"start", "end"} <= set(frame.columns):
                safe[["start", "end"]] = frame[["start", "end"]].add(risky.astype(int), axis=0)
                if "rest" in frame:
                    safe["rest"] = frame.rest.where(~risky, moved_spans(frame.rest, 1))
        safe[column] = safe[column].astype(object).map(_inert)
    names = [_inert(f"'{name}" if needs_guard(name) else name) for name in frame.columns]
    text = safe.to_csv(sep=separator, index=False, header=header and names, lineterminator="\r\n")
    return str(text).replace(_FORCES_QUOTES, "")


def _inert(cell: Any) -> Any:
    """Quoted if it holds any separator, since a spreadsheet may split on more than the file's own."""
    return defused(cell) + _FORCES_QUOTES if isinstance(cell, str) and _NEEDS_CARE.search(cell) else cell


def csv_parts(frame: pd.DataFrame) -> Iterator[str]:
    for first in range(0, len(frame) or 1, _ROWS_AT_ONCE):
        yield to_csv(frame[first : first + _ROWS_AT_ONCE], header=not first)


def csv_lines(frame: pd.DataFrame) -> Iterator[str]:
    """The header and each row, with any line breaks that its cells hold."""
    row = ""
    for line in io.StringIO(to_csv(frame), newline=""):
        row += line
        if not row.count('"') % 2:
            yield row
            row = ""


def moved_spans(cells: "pd.Series[Any]", by: int) -> "pd.Series[Any]":
    """The cells of a column `rest`, with every offset moved."""

    def moved(spans: Any) -> str:
        return re.sub(r"\d+", lambda offset: str(int(offset[0]) + by), str(spans))

    return cells.map(moved, na_action="ignore")
