"""The rows of a table that is saved as JSON, a line for each or all in one value."""

import json
import re
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any, TextIO

from probekit.errors import ProbekitError
from probekit.notes import note
from probekit.readers.headers import words_in
from probekit.readers.repeats import repeated
from probekit.system.packed import size_of

#: One JSON value cannot be streamed.
MAX_CHARACTERS = 500_000_000
#: A Twitter archive keeps its JSON in a script.
TWITTER_ARCHIVE = r"\Awindow\.YTD\.[\w.]+ ?= ?"
_ROWS_TO_JUDGE = 200
Record = Mapping[str, Any]


def json_lines(path: Path, lines: Iterable[str]) -> Iterator[tuple[int, Record]]:
    for number, line in enumerate(lines, 1):
        if not line.strip():
            continue
        try:
            record = json.loads(line)
        except (ValueError, RecursionError) as error:
            record = error
        if not isinstance(record, dict):
            raise ProbekitError(f"{path}, row {number}: each line must be one JSON object: {record!s:.80}")
        yield number, record


def is_one_value(start: str) -> bool:
    """Whether a file that starts so is one JSON value, and not JSON Lines."""
    first, _, rest = start.lstrip().partition("\n")
    return first.startswith(("[", "window.")) or not (first.rstrip().endswith("}") and rest.strip())


def json_value(path: Path, stream: TextIO) -> list[Record]:
    if size_of(path) > MAX_CHARACTERS or len(text := stream.read(MAX_CHARACTERS + 1)) > MAX_CHARACTERS:
        raise ProbekitError(f"{path} is over the limit of 500 MB for JSON. Save it as JSON Lines.")
    text = re.sub(TWITTER_ARCHIVE, "", text, count=1)
    try:
        value = json.loads(text) if text.strip() else []
    except (ValueError, RecursionError) as error:
        raise ProbekitError(f"{path} is not valid JSON: {error}.") from None
    rows = _rows_of(value, path) if isinstance(value, dict) else value
    if not isinstance(rows, list) or not all(isinstance(row, dict | str) for row in rows):
        raise ProbekitError(f"{path} should hold a list of JSON objects, one for each row.")
    return [
        {"text": row} if isinstance(row, str) else row["tweet"] if list(row) == ["tweet"] else row
        for row in rows
    ]


def _rows_of(value: dict[str, Any], path: Path) -> list[Any]:
    """As pandas and R save a table, or as a web service wraps one."""
    if isinstance(value.get("text"), str):
        return [value]
    if isinstance(value.get("columns"), list) and _are_all(list, value.get("data")):
        return [dict(zip(value["columns"], cells, strict=False)) for cells in value["data"]]
    value = dict(_flattened(value))
    lists = {key: inner for key, inner in value.items() if _are_all(dict, inner)}
    of_texts = {key: inner for key, inner in value.items() if _are_all(str, inner) and _has_prose(inner)}
    parts = list(value.values())
    # Lists of one length are a table's columns, unless each is a list of texts.
    are_columns = _are_all(list, parts) and len(set(map(len, parts))) == 1
    if "text" not in value and len(lists | of_texts) >= max(2, len(parts) if are_columns else 0):
        lists |= {key: [{"text": text} for text in texts] for key, texts in of_texts.items()}
    if lists and "text" not in of_texts:
        return _of_lists(lists, value, path)
    if are_columns:
        return [dict(zip(value, cells, strict=True)) for cells in zip(*parts, strict=True)]
    if _are_all(dict, parts) and all(map(str.isdigit, parts[0])):
        return [{column: cells.get(row) for column, cells in value.items()} for row in parts[0]]
    if _are_all(dict, parts):
        return [{"id": key, **row} for key, row in value.items()]
    return [value]


def _flattened(value: Record, prefix: str = "") -> Iterator[tuple[str, Any]]:
    """An object that only groups lists gives each of them a key such as `1990/letters`."""
    for key, inner in value.items():
        # pandas numbers a column's cells from "0".
        may_group = isinstance(inner, dict) and "0" not in inner
        lists = dict(_flattened(inner, f"{prefix}{key}/")) if may_group else {}
        parts = list(lists.values())
        if _are_all(list, parts) and any(_are_all(dict, part) or _has_prose(part) for part in parts):
            yield from lists.items()
        else:
            yield prefix + key, inner


def _of_lists(lists: Mapping[str, list[Record]], all_keys: Iterable[str], path: Path) -> list[Record]:
    """The rows of all that hold prose, each with its list's key. Others hold users, links or the like."""
    prose = {
        key: {
            name for row in rows[:_ROWS_TO_JUDGE] for name in row if name == "text" or _has_prose([row[name]])
        }
        for key, rows in lists.items()
    }
    keys = [key for key in lists if prose[key]] or list(lists)
    if keys[1:] and any(prose.values()) and not set.intersection(*(prose[key] for key in keys)):
        raise ProbekitError(f"{path} has lists of different kinds: {', '.join(keys):.200}. Save each apart.")
    first_rows = {key: lists[key][:_ROWS_TO_JUDGE] for key in keys if prose[key]}
    texts = {key: [str(row.get(max(prose[key]), "")) for row in rows] for key, rows in first_rows.items()}
    if twins := repeated(texts):
        raise ProbekitError(f"{path} has one text in the lists {' and '.join(twins)}. Save each apart.")
    if others := [key for key in all_keys if key not in keys]:
        note(f"{path.name}: only its lists of prose are read, and not {', '.join(others):.200}.")
    return [{"key": key, **row} if keys[1:] else row for key in keys for row in lists[key]]


def _has_prose(cells: list[Any]) -> bool:
    return any(isinstance(cell, str) and words_in(cell) > 2 for cell in cells)


def _are_all(kind: type, items: Any) -> bool:
    return isinstance(items, list) and bool(items) and all(isinstance(item, kind) for item in items)
