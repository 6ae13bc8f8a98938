"""A concordance as corpus tools export it: a row for each usage, with its left context, node and right."""

import re
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from statistics import mean

from probekit.errors import ProbekitError
from probekit.readers.headers import words_in
from probekit.readers.rows import Row
from probekit.readers.tables import COLUMNAR, TABLE_SUFFIXES, open_table, table_suffix
from probekit.system.paths import as_text
from probekit.text.formats import plain
from probekit.text.formats.passages import DOCUMENT, Meta, Passage, Reading
from probekit.text.formats.start import Start
from probekit.text.paragraphs import one_line
from probekit.tokens import UNSPACED

suffixes = TABLE_SUFFIXES

#: These match whole headings, without spaces or any word for "context".
_LEFT = re.compile(
    r"left|before|preceding|pre|links|linker|gauche|izquierd[ao]|sinistr[ao]|esquerd[ao]|vänster|venstre"
    r"|levý|lewy|левый|[左前]"
)
_RIGHT = re.compile(
    r"right|after|following|post|rechts|rechter|droite?|derech[ao]|destr[ao]|direit[ao]|höger|højre|høyre"
    r"|pravý|prawy|правый|[右后後]"
)
_NO_SIDE = re.compile(r"[ck]onte(?:xt|kst|st)[eo]?|контекст|文[脈脉]?|[\W_]")
_SENTENCE_EDGE = re.compile(r"</?[sp](?: [^<>]*)?>|¶")
_MARKS = re.compile(r"<<<|>>>|<g/>|</?coll>|\[\[|\]\]")
_MARKED_NODE = re.compile(r"<coll>(.+?)</coll>|(?<!\S)<(?:<<)? (\S+(?: \S+){0,2}) >(?:>>)?(?!\S)")
_REFERENCE = re.compile(r'(?:"?([^|\t"]{1,80}?)(?: \| |\t|","))?(.*)', re.S)
_DOCUMENT_COLUMNS = (DOCUMENT, "doc_id", "doc.id", "docname", "doc", "text id", "file", "filename")
_LEAST_CONTEXT = 10
_MOST_WORDS_IN_A_NODE = 3
_CONTEXT_CHARACTERS = 600


def fits(start: Start) -> bool:
    if _are_marked(start.lines if table_suffix(start.path) not in (".xlsx", *COLUMNAR) else ()):
        return True
    if table_suffix(start.path) in ("", ".txt"):
        shape = start.shape
        # Three clauses of prose can look like three columns.
        if not shape or not (
            columns_by_name(shape.headings) or (shape.separator == "\t" and shape.share >= 0.8)
        ):
            return False
    return fits_rows(start.rows)


def fits_rows(rows: Sequence[Row]) -> bool:
    return _cutter(rows) is not None


def read(path: Path, reading: Reading) -> Iterator[Passage]:
    start = Start(path, reading.encoding)
    if not (cutter := _cutter(start.rows)) and _are_marked(start.lines):
        yield from _read_marked_lines(path, reading)
        return
    if not cutter:
        raise ProbekitError(
            f"{path} has no three columns that look like a concordance's. Name them left, node and right."
        )
    columns, cut = cutter
    with open_table(path, reading.encoding) as table:
        for row in table.rows(()):
            cells = cut(*("" if row.is_missing(column) else row.raw(column) for column in columns))
            meta = row.others(*columns)
            # Many rows may come from one document.
            meta[DOCUMENT] = next(filter(None, map(meta.get, _DOCUMENT_COLUMNS)), as_text(path.name))
            for passage in passages(cells, meta, row.place, path, reading):
                yield passage._replace(row=row.label)


def passages(cells: Sequence[str], meta: Meta, place: str, path: Path, reading: Reading) -> Iterator[Passage]:
    """From one row's left context, node and right context."""
    left, node, right = (plain.without_html(_marked(cell), path, reading) for cell in cells)
    if not node.strip():
        reading.dropped["rows with no node"] += 1
        return
    parts = left.rpartition("\n")[2], node, right.partition("\n")[0]
    text, span = _joined(*(one_line(part, reading.language) for part in parts))
    yield Passage([text], meta, place, node=span)


def _are_marked(lines: Sequence[str]) -> bool:
    rows = [line for line in lines if not line.startswith("#")]
    marked = [line for line in rows if "<" in line and _MARKED_NODE.search(line)]
    return len(rows) > 1 and len(marked) > 0.7 * len(rows)


def _read_marked_lines(path: Path, reading: Reading) -> Iterator[Passage]:
    """Sketch Engine's text export has a reference and a bar in front of each line."""
    for number, line in enumerate(reading.lines(path), 1):
        reference, text = _REFERENCE.fullmatch(line.strip()).groups("")  # type: ignore[union-attr]
        if (node := _MARKED_NODE.search(text)) and not line.startswith("#"):
            cells = text[: node.start()], node[1] or node[2], text[node.end() :].removesuffix('"')
            yield from passages(
                cells, {"reference": reference} if reference else {}, f"line {number}", path, reading
            )
        elif line.strip():
            reading.dropped["lines with no node"] += 1


def _marked(cell: str) -> str:
    """The cell without the tool's marks, and with a line break at each sentence boundary."""
    return _SENTENCE_EDGE.sub("\n", _MARKS.sub("", cell.replace("\n", " ")))


def _joined(left: str, node: str, right: str) -> tuple[str, tuple[int, int]]:
    """The text, and where the node is in it."""
    left, right = left[-_CONTEXT_CHARACTERS:], right[:_CONTEXT_CHARACTERS]
    space = "" if UNSPACED.match(node) else " "
    start = f"{left}{space}".lstrip()
    return f"{start}{node}{space}{right}".rstrip(), (len(start), len(start) + len(node))


def _cutter(rows: Sequence[Row]) -> tuple[Sequence[str], Callable[..., Sequence[str]]] | None:
    """The columns of a row's text, and the function that makes a left, a node and a right of their cells."""
    names = list(dict.fromkeys(name for row in rows for name in row.cells))
    cells = {name: [str(row.cells.get(name) or "") for row in rows] for name in names}
    columns = columns_by_name(names) or _by_shape(rows, names)
    # A box on a page has a left and a right too, and a column `text` holds whole texts.
    if columns and "text" not in columns and any(map(words_in, cells[columns[0]] + cells[columns[2]])):
        return columns, lambda *parts: parts
    # AntConc 3 numbers its rows, and keeps the node in the right context, or in the middle of one column.
    if len(rows) < 3 or names[:2] != ["column 1", "column 2"] or not all(map(str.isdigit, cells[names[0]])):
        return None
    if names[2:] and _start_alike(cells[names[2]], 0) and min(map(words_in, cells[names[2]])) > 1:
        return names[1:3], lambda left, right: (left, *_first_word(right))
    texts = cells[names[1]]
    if max(map(len, texts)) - min(map(len, texts)) < 5:
        for at in range(_LEAST_CONTEXT, len(texts[0]) // 2 + 2):
            if _start_alike(texts, at):
                return names[1:2], lambda text: (text[:at], *_first_word(text[at:]))  # noqa: B023
    return None


def _start_alike(texts: Sequence[str], at: int) -> bool:
    starts = {text[at : at + 3].lower() for text in texts}
    return len(starts) == 1 and starts.pop().isalpha() and not any(text[:at][-1:].isalnum() for text in texts)


def _first_word(text: str) -> tuple[str, str]:
    word = re.match(r"\w*", text)
    return (word[0], text[word.end() :]) if word else ("", text)


def columns_by_name(names: Sequence[str]) -> Sequence[str]:
    sides = {name: _NO_SIDE.sub("", name.lower()) for name in names}
    lefts, rights = ([name for name in names if side.fullmatch(sides[name])] for side in (_LEFT, _RIGHT))
    for left, node, right in zip(names, names[1:], names[2:], strict=False):
        if left in lefts and right in rights:
            return left, node, right
    # Some tools put the node, or its tags, somewhere else than between.
    nodes = [
        name for name in names if re.fullmatch(r"node|kwic|key ?word|hit|match|query item|hit text", name)
    ]
    return (lefts[0], nodes[0], rights[0]) if lefts and nodes and rights else ()


def _by_shape(rows: Sequence[Row], names: Sequence[str]) -> Sequence[str]:
    """A short column between two long ones, which end and start in mid-sentence."""
    if any(words_in(str(row.cells.get("text"))) > _MOST_WORDS_IN_A_NODE for row in rows):
        return ()
    for columns in zip(names, names[1:], names[2:], strict=False):
        if any(isinstance(row.cells.get(name), dict | list) for row in rows for name in columns):
            continue
        lefts, nodes, rights = ([str(row.cells.get(name) or "").strip() for row in rows] for name in columns)
        left, node, right = (mean(map(words_in, cells)) for cells in (lefts, nodes, rights))
        goes_on = mean(not cell[:1].isupper() for cell in rights) > 0.6
        breaks_off = mean(not cell.endswith((".", "!", "?", "。")) for cell in lefts) > 0.6
        if 0.5 < node <= _MOST_WORDS_IN_A_NODE and min(left, right) > node + 0.5 and goes_on and breaks_off:
            return columns
    return ()
