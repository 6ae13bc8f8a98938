"""A table's rows, whether it is a file or is in memory."""

import json
import re
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from probekit.components import InMemory, plain
from probekit.errors import ProbekitError, suggest

MISSING = ("NA", "<NA>", "N/A", "#N/A", "NaN", "nan", "NULL")


@dataclass(frozen=True)
class Row:
    """Cells by lower-case column name. `where` names the file and the row as a spreadsheet numbers it."""

    where: str
    cells: Mapping[str, Any]
    #: Its label in the user's DataFrame, or its position in their list of sentences.
    label: Hashable = None
    #: The two parts of `where`, such as "usages.csv" and "row 3".
    table: str = ""
    place: str = ""

    def raw(self, column: str) -> str:
        value = self.cells.get(column)
        if isinstance(value, dict | list | bytes):
            raise ProbekitError(f"{self.where}: '{column}' should be text or a number, not {value!r:.60}.")
        if isinstance(value, float):
            return "" if value != value else f"{value:.15g}"
        return "" if value is None else json.dumps(value) if isinstance(value, bool) else str(value)

    def text(self, column: str) -> str:
        return self.raw(column).strip()

    def is_missing(self, column: str) -> bool:
        """Whether the cell holds what R, pandas or a spreadsheet writes for no value."""
        return str(self.cells.get(column)).strip() in MISSING and isinstance(self.cells[column], str)

    def others(self, *ours: str) -> dict[str, str]:
        """All but some columns, as metadata."""
        return {_as_text(name): _as_text(cell) for name, cell in self.cells.items() if name not in ours}

    def whole_number(self, column: str) -> int | None:
        """None for an empty cell. `4.0` is 4, but `1.000` could be a thousand, and is refused."""
        if not (value := self.text(column)) or self.is_missing(column):
            return None
        if match := re.fullmatch(r"([+-]?\d{1,18})(?:[.,]00?)?", value):
            return int(match[1])
        if re.fullmatch(r"\d(\.\d+)?[eE]\+?\d\d?", value) and float(value).is_integer():
            return int(float(value))
        raise ProbekitError(
            f"{self.where}: '{column}' is {value!r:.60}. Write a whole number with no separators."
        )


def _as_text(value: Any) -> str:
    """Any cell, with half a surrogate pair spelled out, since no table can hold that."""
    if isinstance(value, str) and value.isascii():
        return value.strip()
    # Twice, since pandas gives nested lists as an array of arrays.
    if isinstance(value := plain(plain(value)), dict | list | bytes):
        try:
            value = json.dumps(value, ensure_ascii=False, default=str)
        except TypeError:
            value = str(value)
    return Row("", {"": value}).text("").encode(errors="backslashreplace").decode()


def records(
    name: str, numbered: Iterable[tuple[Hashable, Mapping[str, Any]]], required: Sequence[str]
) -> Iterator[Row]:
    """Rows from mappings, such as a DataFrame's."""
    for number, record in numbered:
        where = f"{name}, row {number}"
        columns = column_names(list(record), where)
        if any(value is not None and str(value) for value in record.values()):
            if missing := [column for column in required if column not in columns]:
                raise ProbekitError(f"{where}: there is no '{missing[0]}'. {suggest(missing[0], columns)}")
            yield row_of(name, number, columns, record.values())


def column_name(cell: object) -> str:
    return str(cell).strip().strip('"').strip().lower()


def column_names(cells: Sequence[object], where: str) -> list[str]:
    names = [column_name(cell) for cell in cells]
    if repeated := [name for name in names if name and names.count(name) > 1]:
        raise ProbekitError(f"{where}: the column '{repeated[0]}' appears twice. Rename or remove one.")
    return names


def row_of(table: str, number: Hashable, names: Sequence[str], cells: Iterable[Any]) -> Row:
    """A filled cell with no heading is named by its column's number."""
    numbered = enumerate(zip(names, cells, strict=False), 1)
    named = {name or f"column {n}": cell for n, (name, cell) in numbered if name or str(cell).strip()}
    return Row(f"{table}, row {number}", named, table=table, place=f"row {number}")


@dataclass(eq=False, repr=False)
class Rows(InMemory):
    """A DataFrame, or a list of sentences or of dictionaries. It is read as an open table file is."""

    name: str
    cells: Sequence[Mapping[str, Any]]
    #: A list of dictionaries has none, and its rows are numbered from 1.
    labels: Sequence[Hashable] | None = None

    has_named_cells = True
    shape = None

    @staticmethod
    def of(source: Any, name: str = "") -> "Rows":
        if hasattr(source, "columns"):
            column_names(list(source.columns), "The table")
            cells = source.astype(object).where(source.notna(), None).to_dict("records")
            return Rows(name or "table", cells, list(source.index))
        items = list(source)
        if items and all(isinstance(item, Mapping) for item in items):
            return Rows(name or "table", items)
        for position, item in enumerate(items):
            if not isinstance(item, str):
                raise ProbekitError(
                    f"Sentence {position}, counted from 0, is no text: {item!r:.60}. Give paths, sentences, "
                    "a DataFrame, a list of Usage, or a list of dictionaries."
                )
        labels = source.index if hasattr(source, "iloc") else range(len(items))
        return Rows(name or "sentences", [{"text": item} for item in items], list(labels))

    def has(self, *columns: str) -> bool:
        return bool(self.cells) and set(columns) <= set(map(column_name, self.cells[0]))

    def rows(self, required: Sequence[str]) -> Iterator[Row]:
        for position, cells in enumerate(self.cells):
            label = self.labels[position] if self.labels else None
            for row in records(self.name, [(label if self.labels else position + 1, cells)], required):
                yield replace(row, label=label)
