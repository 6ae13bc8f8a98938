"""A concordance as corpus tools export it: a row for each usage, with its left context, node and right."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from statistics import mean

from probekit import ProbekitError
from probekit.readers.headers import shape_of, words_in
from probekit.readers.paragraphs import one_line
from probekit.readers.tables import Row, open_table, table_suffix
from probekit.tokens import UNSPACED
from probekit_plugins.corpora.formats import plain
from probekit_plugins.corpora.formats.passages import Passage, Reading
from probekit_plugins.corpora.formats.start import Start

_LEFT = re.compile(
    r"left|before|preced|^pre\b|link[se]|gauche|izquierd|sinistr|esquerd|vänster|venstre|lev[ýi]|lewy|лев|左|前"
)
_RIGHT = re.compile(
    r"right|after|follow|^post\b|recht|droit|derech|destr|direit|höger|højre|høyre|prav|prawy|прав|右|[后後]"
)
_SENTENCE_EDGE = re.compile(r"</?[sp](?: [^<>]*)?>|¶")
_MARKS = re.compile(r"<<<|>>>|<g/>|</?coll>|\[\[|\]\]")
_ROWS_TO_JUDGE = 200
_MOST_WORDS_IN_A_NODE = 3
_CONTEXT_CHARACTERS = 600


def fits(start: Start) -> bool:
    if table_suffix(start.path) in ("", ".txt"):
        shape = shape_of(start.lines)
        # Three clauses of prose can look like three columns.
        if not shape or not (_by_names(shape.headings) or (shape.separator == "\t" and shape.share >= 0.8)):
            return False
    return bool(_columns(start.rows))


def read(path: Path, reading: Reading) -> Iterator[Passage]:
    with open_table(path, reading.encoding, reading.notes) as table:
        rows = table.rows(())
        first = list(islice(rows, _ROWS_TO_JUDGE))
        if not (columns := _columns(first)):
            raise ProbekitError(
                f"{path} has no three columns that look like a concordance's. Head them left, node and right."
            )
        for row in chain(first, rows):
            left, node, right = (
                "" if row.is_missing(column) else plain.without_html(_marked(row.text(column)), path, reading)
                for column in columns
            )
            if not node.strip("\n "):
                reading.dropped["rows with no node"] += 1
                continue
            parts = left.rpartition("\n")[2], node, right.partition("\n")[0]
            text, span = _joined(*(one_line(part, reading.language) for part in parts))
            yield Passage([text], row.others(*columns), row.where.rpartition(", ")[2], node=span)


def _marked(cell: str) -> str:
    """With a line break wherever a sentence ends, and no other mark."""
    return _SENTENCE_EDGE.sub("\n", _MARKS.sub("", cell.replace("\n", " ")))


def _joined(left: str, node: str, right: str) -> tuple[str, tuple[int, int]]:
    """The text, and where the node is in it."""
    left, right = left[-_CONTEXT_CHARACTERS:], right[:_CONTEXT_CHARACTERS]
    space = "" if UNSPACED.match(node) else " "
    start = f"{left}{space}".lstrip()
    return f"{start}{node}{space}{right}".rstrip(), (len(start), len(start) + len(node))


def _columns(rows: Sequence[Row]) -> Sequence[str]:
    names = list(dict.fromkeys(name for row in rows for name in row.cells))
    return _by_names(names) or _by_shape(rows, names)


def _by_names(names: Sequence[str]) -> Sequence[str]:
    for left, node, right in zip(names, names[1:], names[2:], strict=False):
        if _LEFT.search(left.lower()) and _RIGHT.search(right.lower()):
            return left, node, right
    # Some tools put the node, or its tags, somewhere else than between.
    lefts, rights = (list(filter(side.search, names)) for side in (_LEFT, _RIGHT))
    nodes = [
        name for name in names if re.fullmatch(r"node|kwic|key ?word|hit|match|query item|hit text", name)
    ]
    return (lefts[0], nodes[0], rights[0]) if lefts and nodes and rights else ()


def _by_shape(rows: Sequence[Row], names: Sequence[str]) -> Sequence[str]:
    """A short column between two long ones, of which the first breaks off and the second goes on."""
    for columns in zip(names, names[1:], names[2:], strict=False):
        lefts, nodes, rights = ([str(row.cells.get(name) or "").strip() for row in rows] for name in columns)
        left, node, right = (mean(map(words_in, cells)) for cells in (lefts, nodes, rights))
        goes_on = mean(not cell[:1].isupper() for cell in rights) > 0.6
        breaks_off = mean(not cell.endswith((".", "!", "?", "。")) for cell in lefts) > 0.6
        if 0.5 < node <= _MOST_WORDS_IN_A_NODE and min(left, right) > node + 0.5 and goes_on and breaks_off:
            return columns
    return ()
