"""Tidy tables as CSV and LaTeX, with users' text kept as text."""

import re
from typing import Any

import pandas as pd

from probekit.report.cells import numeric_columns, shown_rows
from probekit.report.text import printable

_ROWS_ON_A_PAGE = 40
_LATEX = str.maketrans(
    {special: f"\\{special}" for special in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\textasciigrave{}"}
    # A row that starts with [ or * would be read as part of the line break before it.
    | {"[": "{[}", "]": "{]}", "*": "{*}", "\n": " ", "\t": " "}
)


def to_csv(frame: pd.DataFrame, separator: str = ",", header: bool = True) -> str:
    """Text that a spreadsheet would run as a formula gets an apostrophe first, and offsets move with it."""
    safe = frame.copy()
    for column, numeric in zip(frame.columns, numeric_columns(frame), strict=True):
        if numeric or frame.empty:
            continue
        risky = frame[column].map(_looks_like_a_formula).astype(bool)
        if risky.any():
            safe[column] = frame[column].astype(object).where(~risky, "'" + frame[column].astype(str))
            if column == "text" and {"start", "end"} <= set(frame.columns):
                safe[["start", "end"]] = frame[["start", "end"]].add(risky.astype(int), axis=0)
                if "rest" in frame:
                    safe["rest"] = frame.rest.where(~risky, frame.rest.map(_moved_on, na_action="ignore"))
    names = [f"'{name}" if _looks_like_a_formula(name) else name for name in frame.columns]
    return str(safe.to_csv(sep=separator, index=False, header=header and names, lineterminator="\r\n"))


def _looks_like_a_formula(value: Any) -> bool:
    return isinstance(value, str) and bool(re.match(r"\s*(?!-\d+([.,]\d+)?\Z)[=+@-]", value))


def _moved_on(spans: Any) -> str:
    return re.sub(r"\d+", lambda offset: str(int(offset[0]) + 1), str(spans))


def to_latex(frame: pd.DataFrame) -> str:
    """A booktabs table to `\\input`, with three decimals. A long one is a longtable."""
    long = len(frame) > _ROWS_ON_A_PAGE
    environment = "longtable" if long else "tabular"
    numeric = numeric_columns(frame)
    aligns = [
        "r" if n else "p{8cm}" if c == "text" else "l" for c, n in zip(frame.columns, numeric, strict=True)
    ]

    def line(cells: list[str]) -> str:
        escaped = [cell.translate(_LATEX).replace("--", "-{}-") for cell in cells]
        signed = [f"${c}$" if n and c.startswith("-") else c for c, n in zip(escaped, numeric, strict=True)]
        return " & ".join(signed) + r" \\"

    return "\n".join(
        [
            rf"% Needs \usepackage{{booktabs{', longtable' if long else ''}}}",
            rf"\begin{{{environment}}}{{{''.join(aligns)}}}",
            r"\toprule",
            line([printable(str(column)) for column in frame.columns]),
            r"\midrule" + (r"\endhead" if long else ""),
            *map(line, shown_rows(frame)),
            r"\bottomrule",
            rf"\end{{{environment}}}",
            "",
        ]
    )
