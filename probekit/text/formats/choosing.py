"""Choosing each file's format. A file that no format recognises is refused."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path

from probekit.errors import ProbekitError
from probekit.readers.rows import Rows
from probekit.readers.tables import table_suffix
from probekit.system.helpers import Helpers
from probekit.text.formats import foreign
from probekit.text.formats.passages import Reading
from probekit.text.formats.start import Start
from probekit.text.sentences import NOT_PLAIN_TEXT

_FILES_AT_ONCE, _FILES_FOR_A_HELPER = 50, 1000


def format_of(path: Path, reading: Reading) -> str:
    if not isinstance(path, Rows):
        return recognised(path, reading)
    rows = [] if reading.text_column else Start(path, "").rows
    fitting = (name for name, format in reading.formats.items() if rows and format.traits.fits_rows(rows))
    return next(fitting, reading.formats_with("text_column")[-1])


def refusal(path: Path, reading: Reading) -> ProbekitError:
    return ProbekitError(
        f"{path} is not plain text, nor in another format that is read: "
        f"{', '.join(sorted(reading.formats))}. "
        "Save its text as .txt or as a table, or if it is one of these, name it with --format."
    )


def candidates(path: Path, reading: Reading) -> list[str]:
    """The formats that the file's suffix allows. A suffix of plain text allows all."""
    return list(reading.formats) if _may_be_plain(path, reading) else _claiming(path, reading)


def recognised(path: Path, reading: Reading) -> str:
    """The name of the file's format, by its suffix and first lines. Empty if no format fits."""
    if path not in reading.recognised:
        reading.recognised[path] = _recognise(path, reading)
    return reading.recognised[path]


def recognise_all(paths: Sequence[Path], reading: Reading) -> None:
    """As `recognised` for each, on every core."""
    parts = [paths[start : start + _FILES_AT_ONCE] for start in range(0, len(paths), _FILES_AT_ONCE)]
    recognise = partial(_recognise_each, replace(reading, recognised={}))
    with closing(Helpers(recognise, len(paths) // _FILES_FOR_A_HELPER, ())) as helpers:
        for names in helpers.map(parts):
            reading.recognised |= names


def _recognise_each(reading: Reading, paths: Sequence[Path]) -> dict[Path, str]:
    return {path: _recognise(path, reading) for path in paths}


def _may_be_plain(path: Path, reading: Reading) -> bool:
    suffix = table_suffix(path)
    is_owned = any(suffix in format.traits.own_suffixes for format in reading.formats.values())
    return not is_owned and suffix not in NOT_PLAIN_TEXT


def _claiming(path: Path, reading: Reading) -> list[str]:
    suffix, traits = table_suffix(path), {name: format.traits for name, format in reading.formats.items()}
    return [name for name, own in traits.items() if suffix in (*own.suffixes, *own.own_suffixes)]


def _recognise(path: Path, reading: Reading) -> str:
    names, start = candidates(path, reading), Start(path, reading.encoding)
    may_be_plain = _may_be_plain(path, reading)
    if may_be_plain and foreign.fits(start):
        return _first_fit(_claiming(path, reading), start, reading)
    tables = [name for name in reading.formats_with("text_column") if name in names]
    if reading.text_column and tables:
        column = reading.text_column.strip().lower()
        if not may_be_plain or any(column in row.cells for row in start.rows):
            return tables[-1]
    if name := _first_fit(names, start, reading):
        return name
    # An empty file shows no format, and is read as having no text.
    return names[-1] if names and reading.formats[names[-1]].traits.is_fallback and not start.lines else ""


def _first_fit(names: Sequence[str], start: Start, reading: Reading) -> str:
    for name in names:
        format = reading.formats[name]
        if table_suffix(start.path) in format.traits.own_suffixes or format.component.fits(start):
            return name
    return ""
