"""How one value is shown to a reader, in any medium."""

from numbers import Integral, Real
from typing import Any

import numpy as np
import pandas as pd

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
        is_p_value = column == "p" or column.startswith(("p_", "p "))
        return "<0.001" if is_p_value and float(value) < 0.001 else f"{float(value):z.3f}"
    return printable(str(value))


def shown_rows(frame: pd.DataFrame) -> list[list[str]]:
    columns = [str(column) for column in frame.columns]
    return [list(map(shown, row, columns)) for row in frame.itertuples(index=False)]


def numeric_columns(frame: pd.DataFrame) -> list[bool]:
    return [pd.api.types.is_numeric_dtype(dtype) for dtype in frame.dtypes]
