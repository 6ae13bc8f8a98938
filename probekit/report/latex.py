"""Tables for LaTeX that fit a text block of 16 cm, with users' text kept as text.

They need only booktabs, and longtable if they are long. So widths are estimated here, and not left to TeX.
"""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import takewhile

import pandas as pd

from probekit.report.cells import each_shown_row, numeric_columns
from probekit.report.text import printable

#: In points, with some to spare.
_BLOCK, _PADDING = 450, 3
_FONT_SIZES = (9, 8)
_ROWS_ON_A_PAGE = 40
#: In ems: text is not wrapped to less than this, and a longer word can be broken.
_NARROWEST = 9.0
#: How many of a column's longest cells are measured.
_MEASURED = 200
#: TeX would join these into a dash or a quotation mark.
_LIGATURE = re.compile(r"([-',])(?=\1)")
_MINUS = re.compile(r"(?:^|(?<=[\s(\[]))-(?=\.?\d)")
_BREAK, _SIGN = "\ufdd0", "\ufdd1"
_ESCAPES = str.maketrans(
    {special: f"\\{special}" for special in "&%$#_{}"}
    | {"\\": r"\textbackslash{}", "~": r"\textasciitilde{}", "^": r"\textasciicircum{}"}
    | {"<": r"\textless{}", ">": r"\textgreater{}", "|": r"\textbar{}", "`": r"\textasciigrave{}"}
    # A row that starts with [ or * would be read as part of the line break before it.
    | {"[": "{[}", "]": "{]}", "*": "{*}", "\n": " ", "\t": " "}
    | {_BREAK: r"\allowbreak{}", _SIGN: "$-$"}
)
#: In ems, a little over those of Computer Modern, which is wider than Times.
_WIDTHS = (
    dict.fromkeys(" ijlft.,:;'!|[]", 0.37)
    | dict.fromkeys("rsI()-", 0.43)
    | dict.fromkeys("w#&±<>=+_", 0.84)
    | dict.fromkeys("mMW%@—…", 1.1)
)


@dataclass(frozen=True)
class _Column:
    position: int
    heading: str
    is_numeric: bool
    #: In ems: its widest cell, and the least that it can be wrapped to.
    natural: float
    least: float


def to_latex(frame: pd.DataFrame, headings: Sequence[str] = (), caption: str = "") -> str:
    return "".join(latex_lines(frame, headings, caption))


def latex_lines(frame: pd.DataFrame, headings: Sequence[str] = (), caption: str = "") -> Iterator[str]:
    """A table to `\\input`. If its columns cannot stand side by side, it comes in several parts."""
    columns = list(_columns(frame, headings or list(map(str, frame.columns))))
    size = next((size for size in _FONT_SIZES if _fits(columns, size)), _FONT_SIZES[-1])
    yield f"% Needs \\usepackage{{booktabs{', longtable' if len(frame) > _ROWS_ON_A_PAGE else ''}}}\n"
    yield from (f"% {line}\n" for line in printable(caption).splitlines())
    yield f"\\begingroup\\fontsize{{{size}}}{{{size + 2}}}\\selectfont\n"
    yield f"\\setlength{{\\tabcolsep}}{{{_PADDING}pt}}\n"
    for number, part in enumerate(_parts(columns, size)):
        yield "\\par\\medskip\n" if number else ""
        yield from _tabular(frame, part, size)
    yield "\\endgroup\n"


def _columns(frame: pd.DataFrame, headings: Sequence[str]) -> Iterator[_Column]:
    for at, (heading, is_numeric) in enumerate(zip(headings, numeric_columns(frame), strict=True)):
        cells = frame.iloc[:, [at]].reset_index(drop=True)
        lengths = cells.iloc[:, 0].abs() if is_numeric else cells.iloc[:, 0].astype(str).str.len()
        longest = cells.loc[lengths.astype(float).nlargest(_MEASURED).index]
        widest = max((_ems(cell) for [cell] in each_shown_row(longest)), default=0)
        heading = printable(heading)
        word = max(map(_ems, re.split(f"[ {_BREAK}]", _breakable(heading))))
        # A minus sign is wider than the hyphen that was measured.
        natural = max(widest + 0.45, word)
        least = natural if is_numeric else min(natural, max(_NARROWEST, word))
        yield _Column(at, heading, is_numeric, natural, least)


def _ems(text: str) -> float:
    def width(letter: str) -> float:
        is_wide = unicodedata.east_asian_width(letter) in "WF"
        return 1.05 if is_wide else _WIDTHS.get(letter, 0.82 if letter.isupper() else 0.58)

    return sum(map(width, text))


def _room(columns: Sequence[_Column], size: int) -> float:
    return (_BLOCK - 2 * _PADDING * (len(columns) - 1)) / size


def _fits(columns: Sequence[_Column], size: int) -> bool:
    return sum(column.least for column in columns) <= _room(columns, size)


def _parts(columns: Sequence[_Column], size: int) -> Iterator[list[_Column]]:
    """Each part opens with the columns that name a row, as far as they take no more than half of it."""
    names = list(takewhile(lambda column: not column.is_numeric, columns)) or list(columns[:1])
    while names[1:] and not _fits(names * 2, size):
        names.pop()
    part = list(names)
    for column in columns[len(names) :]:
        if len(part) > len(names) and not _fits([*part, column], size):
            yield part
            part = list(names)
        part.append(column)
    yield part


def _widths(columns: Sequence[_Column], size: int) -> list[float]:
    """Each column gets its minimum. Spare room goes first to those that need little, then evenly."""
    widths, left = [column.least for column in columns], _room(columns, size)
    left -= sum(widths)
    needs = sorted((column.natural - column.least, at) for at, column in enumerate(columns))
    for served, (need, at) in enumerate(needs):
        widths[at] += (given := min(need, left / (len(needs) - served)))
        left -= given
    return widths


def _tabular(frame: pd.DataFrame, columns: Sequence[_Column], size: int) -> Iterator[str]:
    widths = _widths(columns, size)
    environment = "longtable" if len(frame) > _ROWS_ON_A_PAGE else "tabular"
    unwrapped = (max(width, _ems(column.heading)) for column, width in zip(columns, widths, strict=True))
    has_room = sum(unwrapped) <= _room(columns, size)

    def line(cells: Sequence[str], is_head: bool = False) -> str:
        laid = (
            _escaped(cell) if is_head and has_room else _cell(cell, column, width, size, is_head)
            for cell, column, width in zip(cells, columns, widths, strict=True)
        )
        return " & ".join(laid) + " \\\\\n"

    aligns = "".join("r" if column.is_numeric else "l" for column in columns)
    yield "\\noindent" if environment == "tabular" else ""
    yield f"\\begin{{{environment}}}{{@{{}}{aligns}@{{}}}}\n\\toprule\n"
    yield line([column.heading for column in columns], is_head=True)
    yield "\\midrule" + ("\\endhead\n" if environment == "longtable" else "\n")
    yield from map(line, each_shown_row(frame.iloc[:, [column.position for column in columns]]))
    yield f"\\bottomrule\n\\end{{{environment}}}\n"


def _cell(text: str, column: _Column, ems: float, size: int, is_head: bool) -> str:
    if (column.is_numeric and not is_head) or _ems(text) <= ems:
        return _escaped(text)
    place, ragged = "b" if is_head else "t", "raggedleft" if column.is_numeric else "raggedright"
    return f"\\parbox[{place}]{{{ems * size:.1f}pt}}{{\\{ragged} {_escaped(_breakable(text))}\\strut}}"


def _breakable(text: str) -> str:
    """A long name can be broken after punctuation, or anywhere if it has none."""

    def broken(word: re.Match[str]) -> str:
        parts = re.split(r"(?<=[/:_.,-])(?=[^\d\W])", word[0])
        return _BREAK.join(part if _ems(part) <= _NARROWEST else _BREAK.join(part) for part in parts)

    return re.sub(r"\S+", lambda word: word[0] if _ems(word[0]) <= _NARROWEST else broken(word), text)


def _escaped(text: str) -> str:
    return _LIGATURE.sub(r"\1{}", _MINUS.sub(_SIGN, text).translate(_ESCAPES))
