"""Reading a sheet of an Excel workbook."""

import csv
import io
import zipfile
from datetime import datetime, time
from pathlib import Path
from typing import Any, TextIO

from probekit.errors import ProbekitError
from probekit.notes import note
from probekit.system.files import read_bytes
from probekit.system.packed import check_zip

#: A workbook cannot be streamed, so it is limited by its size once unpacked.
MAX_UNPACKED_BYTES = 1 << 30
_OUR_HEADINGS = {"word", "words", "lemma", "text"}


def sheet_as_csv(path: Path) -> TextIO:
    """The first sheet that has one of our headings, or else the one with the most rows."""
    from python_calamine import CalamineError, CalamineWorkbook

    try:
        packed = io.BytesIO(read_bytes(path))
        if check_zip(path, packed) > MAX_UNPACKED_BYTES:
            raise ProbekitError(f"{path} unpacks to over the limit of 1 GB for a workbook. Save it as CSV.")
        book = CalamineWorkbook.from_filelike(packed)
        sheets = [sheet for sheet in map(book.get_sheet_by_name, book.sheet_names) if sheet.height]
    except (CalamineError, zipfile.BadZipFile) as error:
        raise ProbekitError(
            f"{path} cannot be read as a workbook: {error}. Save it as .xlsx again."
        ) from None
    text = io.StringIO(newline="")
    if sheets:
        chosen = next(filter(_has_our_headings, sheets), max(sheets, key=lambda sheet: sheet.height))
        rows = chosen.to_python(skip_empty_area=False)
        # The last, empty cell shows the separator even where there is one column.
        csv.writer(text).writerows([*map(_as_shown, row), ""] for row in rows)
        if others := [f"'{sheet.name}'" for sheet in sheets if sheet is not chosen]:
            note(f"{path.name}: the sheet '{chosen.name}' is read, and not {', '.join(others)}.")
    return text


def _has_our_headings(sheet: Any) -> bool:
    return any(
        str(cell).strip().lower() in _OUR_HEADINGS for row in sheet.to_python(nrows=50) for cell in row
    )


def _as_shown(cell: Any) -> Any:
    if isinstance(cell, datetime) and cell.time() == time():
        return cell.date()
    if isinstance(cell, bool):
        return str(cell).upper()
    return f"{cell:.15g}" if isinstance(cell, float) else cell
