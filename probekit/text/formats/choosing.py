"""The format of each file. One that no format recognises is refused."""

from collections.abc import Sequence
from pathlib import Path

from probekit.errors import ProbekitError
from probekit.readers.rows import Rows
from probekit.readers.tables import table_suffix
from probekit.text.formats import concordance, foreign
from probekit.text.formats.passages import Reading
from probekit.text.formats.start import Start
from probekit.text.sentences import NOT_PLAIN_TEXT


def format_of(path: Path, reading: Reading) -> str:
    if isinstance(path, Rows):
        is_a_concordance = not reading.text_column and concordance.fits_rows(Start(path, "").rows)
        return "concordance" if is_a_concordance else "documents"
    return recognised(path, reading)


def refusal(path: Path, reading: Reading) -> ProbekitError:
    return ProbekitError(
        f"{path} is not plain text, nor in another format that is read: "
        f"{', '.join(sorted(reading.formats))}. "
        "Save its text as .txt or as a table, or if it is one of these, name it with --format."
    )


def candidates(path: Path, reading: Reading) -> list[str]:
    """The formats that its suffix allows. A file that may be plain text may have any."""
    suffix = table_suffix(path)
    is_owned = any(suffix in format.traits.own_suffixes for format in reading.formats.values())
    return _claiming(suffix, reading) if is_owned or suffix in NOT_PLAIN_TEXT else list(reading.formats)


def recognised(path: Path, reading: Reading) -> str:
    """Its format, by its suffix and how it starts. That is empty if none fits."""
    if path not in reading.recognised:
        reading.recognised[path] = _recognise(path, reading)
    return reading.recognised[path]


def _claiming(suffix: str, reading: Reading) -> list[str]:
    traits = {name: format.traits for name, format in reading.formats.items()}
    return [name for name, own in traits.items() if suffix in (*own.suffixes, *own.own_suffixes)]


def _recognise(path: Path, reading: Reading) -> str:
    names, start = candidates(path, reading), Start(path, reading.encoding)
    if "plain" in names and foreign.fits(start):
        return _first_fit(_claiming(table_suffix(path), reading), start, reading)
    if reading.text_column and "documents" in names:
        column = reading.text_column.strip().lower()
        if "plain" not in names or any(column in row.cells for row in start.rows):
            return "documents"
    if name := _first_fit(names, start, reading):
        return name
    # An empty file shows no format, and is read as having no text.
    return names[-1] if names[-1:] in (["plain"], ["xml"]) and not start.lines else ""


def _first_fit(names: Sequence[str], start: Start, reading: Reading) -> str:
    for name in names:
        format = reading.formats[name]
        if table_suffix(start.path) in format.traits.own_suffixes or format.component.fits(start):
            return name
    return ""
