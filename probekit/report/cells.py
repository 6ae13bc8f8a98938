"""How one value is shown to a reader, in any medium."""

from collections.abc import Iterator
from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

from probekit.analysis.frames import COUNTS
from probekit.report.text import printable


def shown(value: Any, column: str = "") -> str:
    if isinstance(value, str):
        return printable(value)
    if pd.isna(value):
        return ""
    if isinstance(value, bool | np.bool_):
        return "yes" if value else "no"
    if isinstance(value, Integral):
        return str(value)
    if isinstance(value, Real):
        if column == "frequency":
            return f"{float(value):.3g}" if float(value) < 100 else f"{float(value):.0f}"
        is_p_value = column in ("p", "q") or column.startswith(("p_", "p "))
        return "<0.001" if is_p_value and float(value) < 0.001 else f"{float(value):z.3f}"
    return printable(str(value))


def shown_rows(frame: pd.DataFrame) -> list[list[str]]:
    return list(each_shown_row(frame))


def each_shown_row(frame: pd.DataFrame) -> Iterator[list[str]]:
    columns = [str(column) for column in frame.columns]
    whole = {
        at: column.astype("Int64") for at, (_, column) in enumerate(frame.items()) if _holds_counts(column)
    }
    cells = (whole.get(at, column) for at, (_, column) in enumerate(frame.items()))
    return (list(map(shown, row, columns)) for row in zip(*cells, strict=True))


def _holds_counts(column: pd.Series) -> bool:
    """An empty cell turns a column of counts into floats. Scores of just 0 and 1 are no counts."""
    if column.dtype != float or (known := column.dropna()).empty:
        return False
    return bool((known % 1 == 0).all()) and (column.name in COUNTS or 1 < known.max() < 1e15)


def numeric_columns(frame: pd.DataFrame) -> list[bool]:
    return [pd.api.types.is_numeric_dtype(dtype) for dtype in frame.dtypes]
