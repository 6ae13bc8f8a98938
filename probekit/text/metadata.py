"""Metadata from outside the text: a file's name, or a table that is joined to it."""

import re
from collections.abc import Sequence
from pathlib import Path

from probekit.errors import ProbekitError
from probekit.notes import note
from probekit.present.wording import count_of, listed
from probekit.readers.rows import Rows
from probekit.readers.tables import check_table_file, open_table
from probekit.system.packed import unpacked_name
from probekit.system.paths import as_text
from probekit.text.formats.passages import DOCUMENT, Meta
from probekit.tokens import fold

_KEYS = ("id", DOCUMENT, "doc_id", "document_id", "doc", "file", "filename", "file_name", "file name", "path")


class NamePattern:
    """Such as `{year}-{speaker}.txt`. The suffix may be left off, and `*` stands for anything."""

    def __init__(self, pattern: str) -> None:
        parts = re.split(r"\{([^{}]+)\}", pattern)
        self._keys = [key.strip().lower() for key in parts[1::2]]
        if not self._keys or len(set(self._keys)) < len(self._keys) or len(parts) + pattern.count("*") > 20:
            raise ProbekitError(
                f"The pattern {pattern!r} should name up to nine parts, once each: '{{year}}-{{who}}.txt'."
            )
        fixed = [re.escape(part).replace(r"\*", "[^/]*") for part in parts[::2]]
        self._pattern, self._regex = pattern, re.compile("([^/]+?)".join(fixed), re.I)
        self._unfit: list[str] = []

    def of(self, path: Path) -> Meta:
        name = as_text(unpacked_name("/".join(Path(str(path)).parts[-1 - self._pattern.count("/") :])))
        stem = name.removesuffix(Path(name).suffix)
        if found := self._regex.fullmatch(stem) or self._regex.fullmatch(name):
            return dict(zip(self._keys, found.groups(), strict=True))
        self._unfit.append(name)
        return {}

    def conclude(self, files: int) -> None:
        if len(self._unfit) == files:
            raise ProbekitError(f"No file's name fits the pattern {self._pattern!r}: {listed(self._unfit)}.")
        if self._unfit:
            note(f"These names do not fit the pattern, and give no metadata: {listed(self._unfit)}.")


class JoinedTable:
    """A table with a row for each document or file."""

    def __init__(self, path: Path, encoding: str) -> None:
        check_table_file(path)
        self._path = path
        with open_table(path, encoding) as table:
            if not (keys := [key for key in _KEYS if table.has(key)]):
                raise ProbekitError(
                    f"{path} needs a column 'file' or 'id', by which its rows are joined to the text."
                )
            self._rows = [(row.where, row.others()) for row in table.rows(keys[:1])]
        self._index: dict[str, dict[str, list[int]]] = {key: {} for key in keys}
        for at, (_, cells) in enumerate(self._rows):
            for key in keys:
                self._index[key].setdefault(fold(cells.get(key, "")).replace("\\", "/"), []).append(at)
        self._used: set[int] = set()
        self._lacking: dict[str, None] = {}

    def of(self, path: Path, meta: Meta) -> Meta:
        ids = list(filter(None, map(meta.get, [*self._index, DOCUMENT, "id", "doc_id"])))
        ids = ids or [value for key, value in meta.items() if key.endswith("_id")]
        for name in [*ids, *_names_of(path)]:
            for key, index in self._index.items():
                if len(rows := index.get(fold(name), [])) == 1:
                    self._used.add(rows[0])
                    return {column: cell for column, cell in self._rows[rows[0]][1].items() if column != key}
                if rows and len(self._index) == 1:
                    raise ProbekitError(f"{self._rows[rows[1]][0]}: '{name}' has a row already. Keep one.")
        self._lacking[ids[0] if ids else path.name] = None
        return {}

    def conclude(self) -> None:
        name, columns = self._path.name, " or ".join(f"'{key}'" for key in self._index)
        if self._lacking and not self._used:
            raise ProbekitError(
                f"{self._path} has no single row whose {columns} is {listed(self._lacking, 3)}."
            )
        if self._lacking:
            note(f"{name} has no single row for {listed(self._lacking)}.")
        if unused := len(self._rows) - len(self._used):
            note(f"{name} has {count_of(unused, 'row')} for no document here.")


def _names_of(path: Path | Rows) -> Sequence[str]:
    """From the fullest to the barest."""
    if isinstance(path, Rows):
        return []
    tails = [path.as_posix(), *("/".join(path.parts[-depth:]) for depth in (3, 2, 1))]
    unpacked = list(map(unpacked_name, tails))
    stems = [tail.removesuffix(Path(tail).suffix).removesuffix(".ana") for tail in unpacked]
    return [*tails, *unpacked, *stems]


def merged(of_text: Meta, more: Meta, source: str) -> Meta:
    """Where both give a key different values, the second is kept with its source's name in front."""
    clashes = {key for key in of_text.keys() & more.keys() if of_text[key] != more[key]}
    for key in clashes:
        note(f"The text has its own '{key}', so where the {source}'s differs, that is '{source}_{key}'.")
    return {**of_text, **{f"{source}_{key}" if key in clashes else key: value for key, value in more.items()}}
