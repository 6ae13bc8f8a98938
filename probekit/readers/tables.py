"""Reading tables as people save them: any usual separator or letter case, a title, empty rows."""

import csv
import os
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from functools import cached_property
from itertools import chain, islice
from pathlib import Path
from typing import Any, TextIO, cast

from probekit.errors import ProbekitError, Unavailable
from probekit.notes import note
from probekit.readers.headers import SEPARATORS, Shape, are_headings, shape_of
from probekit.readers.json_tables import TWITTER_ARCHIVE, Record, is_one_value, json_lines, json_value
from probekit.readers.rows import Row, Rows, column_name, column_names, records, row_of
from probekit.readers.workbooks import sheet_as_csv
from probekit.system.files import open_text, read_bytes
from probekit.system.packed import archive_of, check_size, is_compressed, size_of, unpacked_name
from probekit.system.paths import as_text

HEADER_WITHIN_LINES = 50
MAX_BYTES = 2 << 30
MAX_LINE_CHARACTERS = 1_000_000
COLUMNAR = (".parquet", ".arrow", ".feather")
TABLE_SUFFIXES = (".csv", ".tsv", ".jsonl", ".ndjson", ".json", ".xlsx", *COLUMNAR)
_LINES_TO_JUDGE = 200
#: How Arrow's file format starts. `datasets` saves its stream format.
_ARROW_FILE = b"ARROW1"
OPENS_AS_JSON = re.compile(TWITTER_ARCHIVE + r'|\s*(\[\s*)?\{\s*"')


def table_suffix(path: Path | Rows) -> str:
    stem, dot, suffix = unpacked_name(path.name).lower().rpartition(".")
    return dot + suffix if stem else ""


class TableFile:
    """An open table, which can be asked about its header and then read."""

    def __init__(self, path: Path, stream: TextIO | None) -> None:
        self.path, self._stream = path, stream
        #: What its rows' places call it.
        self.name = as_text(path.name)
        #: Whether each row names its own columns, so that there is no header to find.
        self.has_named_cells = table_suffix(path) in (*COLUMNAR, ".jsonl", ".ndjson", ".json") or bool(
            OPENS_AS_JSON.match(self._start(100))
        )

    def header(self, required: Sequence[str]) -> tuple[int, str] | None:
        """The index of the first line that names the required columns, and its separator."""
        for index, line in enumerate(list(islice(self._lines(), HEADER_WITHIN_LINES))):
            for separator in SEPARATORS:
                cells = line.split(separator)
                if set(required) <= set(map(column_name, cells)) and not self._is_data(index, cells):
                    return index, separator
        return None

    @cached_property
    def shape(self) -> Shape | None:
        """Its header and first rows, as far as they can be told with no column's name."""
        return None if self.has_named_cells else shape_of(list(islice(self._lines(), _LINES_TO_JUDGE)))

    def has(self, *columns: str) -> bool:
        if not self.has_named_cells:
            return self.header(columns) is not None
        return any(set(columns) <= row.cells.keys() for row in islice(self.rows(()), HEADER_WITHIN_LINES))

    def rows(self, required: Sequence[str]) -> Iterator[Row]:
        """With no column required, a table with no header has `column 1` and so on."""
        if not self.has_named_cells:
            return self._delimited(required)
        if not self._stream:
            return records(self.name, enumerate(_columnar(self.path), 1), required)
        if self._json_value is not None:
            return records(self.name, enumerate(self._json_value, 1), required)
        return records(self.name, json_lines(self.path, self._lines()), required)

    def headless(self) -> list[tuple[int, list[str]]]:
        """The numbered rows, less their empty cells, by the likeliest separator."""
        start = list(islice(self._lines(), HEADER_WITHIN_LINES))
        separator = max(SEPARATORS, key=lambda candidate: sum(candidate in line for line in start))
        rows = self._split(0, separator, separator != "\t" or self._tabs_are_quoted(0))
        return [(number, [cell.strip() for cell in cells if cell.strip()]) for number, cells in rows]

    @cached_property
    def _json_value(self) -> list[Record] | None:
        start = self._start(2 * MAX_LINE_CHARACTERS)
        may_be_one = table_suffix(self.path) not in (".jsonl", ".ndjson") or start.lstrip().startswith("[")
        if not (self._stream and may_be_one and is_one_value(start)):
            return None
        self._stream.seek(0)
        return json_value(self.path, self._stream)

    def _is_data(self, index: int, cells: Sequence[str]) -> bool:
        """A row below the header may well hold the word "text"."""
        if not index or are_headings(cells):
            return False
        return bool(self.shape and len(self.shape.headings) > 1 and self.shape.line < index)

    def _start(self, characters: int) -> str:
        if not self._stream:
            return ""
        self._stream.seek(0)
        return self._stream.read(characters)

    def _lines(self) -> Iterator[str]:
        if self._stream:
            self._stream.seek(0)
            yield from bounded_lines(self._stream, self.path)

    def _delimited(self, required: Sequence[str]) -> Iterator[Row]:
        shape = self.shape if not required and self.shape and self.shape.share >= 0.5 else None
        required = required or (() if shape else ["text"])
        if (header := (shape.line, shape.separator) if shape else self.header(required)) is None:
            raise ProbekitError(
                f"{self.path} has no header row with the columns {', '.join(required)} "
                f"in its first {HEADER_WITHIN_LINES} lines. Add one, or check the spelling."
            )
        skipped, separator = header
        above = [line.strip(f'{SEPARATORS}" \r\n') for line in islice(self._lines(), skipped)]
        if title := next((line for line in above if line and not line.startswith("sep=")), None):
            note(f"{self.path.name}: skipped what is above the header, from {title!r:.60}.")
        rows = self._split(skipped, separator, separator != "\t" or self._tabs_are_quoted(skipped))
        if shape and not shape.headings:
            names = [f"column {number}" for number in range(1, len(shape.rows[0]) + 1)]
        else:
            names = column_names(next(rows)[1], f"{self.path}, row {skipped + 1}")
        first = list(islice(rows, 2))
        # R numbers the rows, and gives that column no heading.
        starts = [cells[0] for _, cells in first if len(cells) == len(names) + 1]
        if separator == "\t" and starts == ["1", "2"]:
            names = ["row", *names]
        rows = chain(first, rows)
        width = max((index for index, name in enumerate(names) if name), default=0) + 1
        for number, cells in rows:
            if not "".join(cells).strip() or [column_name(cell) for cell in cells] == names:
                continue
            if "".join(cells[width:]).strip():
                raise ProbekitError(
                    f"{self.path}, row {number}: there are more cells than the header has columns. "
                    f"Put text that holds {separator!r} in double quotes."
                )
            if _swallows_rows(cells, separator, len(names)):
                raise ProbekitError(
                    f"{self.path}, row {number}: a quotation opens here and runs on through the rows below. "
                    'Put the text in double quotes, and write a quote inside it twice ("").'
                )
            yield row_of(self.name, number, names, cells)

    def _split(self, skipped: int, separator: str, quoted: bool) -> Iterator[tuple[int, list[str]]]:
        csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE_CHARACTERS))
        number, lines = skipped, islice(self._lines(), skipped, None)
        first = next(lines, "")
        reader = csv.reader(
            chain([first], lines),
            delimiter=separator,
            quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
            # Offsets count a text's leading space, unless the header shows that every cell has one.
            skipinitialspace=0 < first.count(separator) == first.count(f"{separator} "),
            strict=True,
        )
        try:
            for number, cells in enumerate(reader, skipped + 1):
                yield number, cells
        except csv.Error as error:
            raise ProbekitError(
                f"{self.path}, row {number + 1}: the quotes do not pair up ({error}). "
                'Inside quoted text, write a quote twice ("").'
            ) from None

    def _tabs_are_quoted(self, skipped: int) -> bool:
        """Spreadsheets quote tab-separated text, and scripts do not: there a quote is part of the text."""
        try:
            rows = self._split(skipped, "\t", quoted=True)
            return not any("\t" in cell and "\n" in cell for _, cells in rows for cell in cells)
        except ProbekitError:
            return False


@contextmanager
def open_table(path: Path | Rows, encoding: str = "utf-8") -> Iterator[TableFile]:
    """Open a CSV, TSV, JSON, Parquet, Arrow or xlsx file."""
    if isinstance(path, Rows):
        yield cast(TableFile, path)
        return
    _check_is_a_table(path)
    if table_suffix(path) == ".xlsx":
        yield TableFile(path, sheet_as_csv(path))
        return
    with nullcontext() if table_suffix(path) in COLUMNAR else open_text(path, encoding, "") as stream:
        yield TableFile(path, stream)


def read_table(
    path: Path | Rows, required: Sequence[str], encoding: str = "utf-8", name: str | None = None
) -> Iterator[Row]:
    """`name` is what the rows' places call the file, if its own name does not tell it from another."""

    def rows() -> Iterator[Row]:
        with open_table(path, encoding) as table:
            table.name = name or table.name
            yield from table.rows(required)

    check_table_file(path)
    return rows()


def check_table_file(path: Path | Rows) -> None:
    """For a table that is to be held in memory."""
    if isinstance(path, Rows):
        return
    _check_is_a_table(path)
    if size_of(path) > MAX_BYTES:
        raise ProbekitError(f"{path} is over the limit of {MAX_BYTES >> 30} GB for a table. Split it.")


def _check_is_a_table(path: Path) -> None:
    if not path.is_file() and not archive_of(path):
        raise Unavailable(f"{path} {'is not a file' if path.exists() else 'does not exist'}. Check the path.")
    if table_suffix(path) in (".xls", ".ods", ".numbers", ".docx"):
        raise ProbekitError(f"{path} is an office document. Save it as .xlsx or 'CSV UTF-8'.")


def bounded_lines(stream: Any, path: Path, limit: int = MAX_LINE_CHARACTERS) -> Iterator[str]:
    while line := stream.readline(limit + 1):
        if len(line) > limit:
            raise ProbekitError(f"{path} has a line over the limit of {limit:,} characters.")
        if "\0" in line:
            raise ProbekitError(f"{path} is not plain text. If it is UTF-16, add --encoding utf-16.")
        yield line


def _swallows_rows(cells: Sequence[str], separator: str, width: int) -> bool:
    """Two stray quotes make one cell of several lines, each of which has a row's separators."""
    if width < 2 or "\n" not in (record := separator.join(cells)):
        return False
    # In prose a space follows a comma.
    rows = [re.split(rf"{re.escape(separator)}(?! )", line) for line in record.splitlines() if line]
    shapes = {tuple(cell.strip().isdigit() for cell in row) for row in rows}
    have_text = all(max(map(len, row)) > 5 for row in rows)
    return len(rows) > 1 and have_text and len(shapes) == 1 and len(rows[0]) == width


def _columnar(path: Path) -> Iterator[Record]:
    import pyarrow
    import pyarrow.parquet

    try:
        is_packed = is_compressed(path) or archive_of(path)
        source = pyarrow.BufferReader(read_bytes(path)) if is_packed else pyarrow.OSFile(os.fsencode(path))
        if table_suffix(path) == ".parquet":
            file = pyarrow.parquet.ParquetFile(source)
            groups = map(file.metadata.row_group, range(file.num_row_groups))
            check_size(path, sum(group.total_byte_size for group in groups), size_of(path))
            batches = file.iter_batches(batch_size=1024)
        elif source.get_stream(0, len(_ARROW_FILE)).read() == _ARROW_FILE:
            file = pyarrow.ipc.open_file(source)
            batches = map(file.get_batch, range(file.num_record_batches))
        else:
            batches = pyarrow.ipc.open_stream(source.get_stream(0, source.size()))
        for batch in batches:
            check_size(path, batch.nbytes, size_of(path))
            for first in range(0, len(batch), 1024):
                yield from batch.slice(first, 1024).to_pylist()
    except (pyarrow.ArrowException, OSError) as error:
        raise ProbekitError(f"{path} cannot be read as Parquet or Arrow: {error}") from None
