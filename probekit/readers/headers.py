"""Finding a table's header and separator, when the names of its columns are not known."""

import csv
import re
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

from probekit.tokens import UNSPACED

SEPARATORS = "\t;,|"
_MOST_WORDS_IN_A_HEADING = 4
_WORD = re.compile(r"(?<![\w/@#.=-])[^\W\d_][^\s\d_/@=]*(?!\S)")


class Shape(NamedTuple):
    separator: str
    #: The line of the header, or that of the first row if there is no header.
    line: int
    #: The header's cells, which may be none.
    headings: Sequence[str]
    #: The first rows below it that have the usual number of cells, and their share of all those rows.
    rows: Sequence[Sequence[str]]
    share: float


def shape_of(lines: Sequence[str]) -> Shape | None:
    """From a file's first lines. None if no separator parts them into columns."""
    shapes = filter(None, (_shape(lines, separator) for separator in SEPARATORS))
    # Prose holds commas, so of separators that fit alike the first is meant.
    return max(shapes, key=lambda shape: (shape.share > 0.9, bool(shape.headings), shape.share), default=None)


def words_in(cell: str) -> int:
    """About how many words of prose it holds. Numbers, ids and links are none."""
    start = cell[:2000]
    return len(_WORD.findall(start)) + (0 if start.isascii() else len(UNSPACED.findall(start)) // 2)


def are_headings(cells: Sequence[str]) -> bool:
    filled = [cell.strip() for cell in cells if cell.strip()]
    return bool(filled) and all(map(_is_a_heading, filled))


def _is_a_heading(cell: str) -> bool:
    is_a_sentence = cell[-1] in ".!?。" and len(cell) > len("Bibl.")
    return any(map(str.isalpha, cell)) and words_in(cell) <= _MOST_WORDS_IN_A_HEADING and not is_a_sentence


def _shape(lines: Sequence[str], separator: str) -> Shape | None:
    rows = _rows(lines, separator)
    widths = Counter(len(cells) for cells in rows.values() if len(cells) > 1)
    if not widths:
        return None
    # Weighed by width, so that a title block of two columns does not outvote a short table.
    width = max(widths, key=lambda row: widths[row] * (row - 1))
    full = {line: cells for line, cells in rows.items() if len(cells) == width}
    header = _header(full)
    first = min(full) if header is None else header
    below = [line for line in rows if line >= first and line != header]
    fitting = [full[line] for line in below if line in full]
    headings = () if header is None else [cell.strip() for cell in full[header]]
    return Shape(separator, first, headings, fitting, len(fitting) / max(len(below), 1))


def _rows(lines: Sequence[str], separator: str) -> dict[int, list[str]]:
    """Those that are not empty, by their first line."""
    # Scripts write tab-separated text with no quoting, and then a line may open a quotation.
    is_quoted = separator != "\t" or any('"\t' in line or line.rstrip().endswith('"') for line in lines)
    reader = csv.reader(
        lines, delimiter=separator, quoting=csv.QUOTE_MINIMAL if is_quoted else csv.QUOTE_NONE
    )
    rows, line = {}, 0
    with suppress(csv.Error):
        for cells in reader:
            if "".join(cells).strip():
                rows[line] = cells
            line = reader.line_num
    return rows


def _header(rows: dict[int, list[str]]) -> int | None:
    """The fullest row of headings above the data. A spreadsheet pads a title to the table's width."""
    filled = {line: sum(bool(cell.strip()) for cell in cells) for line, cells in rows.items()}
    least = max(filled.values()) // 2 + 1
    candidates = []
    for line, cells in rows.items():
        if are_headings(cells):
            candidates.append(line)
        elif filled[line] >= least:
            break
    header = max(candidates, key=filled.__getitem__, default=None)
    if header is None or filled[header] + 1 < least:
        return None
    # A speaker's name or a language's code comes again further down, as a heading does not.
    below = [cells for line, cells in rows.items() if line > header and cells != rows[header]]
    comes_again = any(
        cell.strip() and cell == row[at] for row in below for at, cell in enumerate(rows[header])
    )
    return None if comes_again else header
