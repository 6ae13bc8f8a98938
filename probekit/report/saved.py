"""Reading a run's folder back."""

from collections.abc import Collection, Mapping
from hashlib import sha256
from pathlib import Path
from typing import Any

import pandas as pd

from probekit.errors import ProbekitError
from probekit.readers.guards import unguarded
from probekit.report.tables import moved_spans
from probekit.results import Result
from probekit.system.files import file_digest
from probekit.system.run_files import RECORD, earlier_record

#: For a record that does not say which columns hold text. The word "1984" must not become a number.
_USUALLY_TEXT = ("id", "word", "sense", "text", "source", "group", "corpus", "encoder")


def text_columns(tables: Mapping[str, pd.DataFrame]) -> dict[str, list[str]]:
    return {
        name: [str(column) for column, cells in table.items() if pd.api.types.infer_dtype(cells) == "string"]
        for name, table in tables.items()
    }


def empty_tables(tables: Mapping[str, pd.DataFrame]) -> dict[str, list[str]]:
    """They get no file, so the record keeps their columns."""
    return {name: list(map(str, table.columns)) for name, table in tables.items() if table.empty}


def read_record(folder: Path) -> Mapping[str, Any]:
    if not folder.exists():
        raise ProbekitError(f"{folder} does not exist. Check the path.")
    if not (record := earlier_record(folder)):
        raise ProbekitError(f"{folder} has no {RECORD} that probekit wrote. Give the folder of a saved run.")
    return record


def read_folder(folder: Path) -> tuple[Result, Mapping[str, Any]]:
    record = read_record(folder)
    columns, tables = record.get("text_columns", {}), {}
    for name, sha in record["files"].items():
        file = Path(name)
        if file.parent == Path("tables") and file.suffix == ".csv":
            tables[file.stem] = _table(_unchanged(folder / file, sha), columns.get(file.stem))
    tables |= {name: pd.DataFrame(columns=empty) for name, empty in record.get("empty_tables", {}).items()}
    title, findings = record.get("title", record["name"]), record.get("findings", [])
    return Result(title, findings, tables, question=record.get("question", "")), record


def _unchanged(file: Path, sha: str) -> Path:
    if not file.is_file():
        raise ProbekitError(f"{file} is gone, so the run cannot be read whole.")
    # Git may have changed its line ends, and nothing else.
    if file_digest(file) != sha and sha256(file.read_bytes().replace(b"\n", b"\r\n")).hexdigest() != sha:
        raise ProbekitError(
            f"{file} has changed since probekit wrote it: it was cut short, edited or saved again. Put the "
            "original back, or run again into another folder. To use an edited table, open that file alone."
        )
    return file


def _table(file: Path, text: Collection[str] | None) -> pd.DataFrame:
    if not file.read_bytes().strip():
        return pd.DataFrame()
    types: Any = dict.fromkeys(_USUALLY_TEXT if text is None else text, str)
    saved = pd.read_csv(file, dtype=types, keep_default_na=False, na_values="")
    table = saved.copy()
    for column in (name for name, cells in saved.items() if pd.api.types.infer_dtype(cells) == "string"):
        table[column] = saved[column].map(unguarded, na_action="ignore")
    if {"text", "start", "end"} <= set(table.columns) and len(table):
        was_guarded = saved.text.str.len() > table.text.str.len()
        table[["start", "end"]] = table[["start", "end"]].sub(was_guarded.astype(int), axis=0)
        if "rest" in table:
            table["rest"] = table.rest.where(~was_guarded, moved_spans(table.rest, -1))
    return table.rename(columns=unguarded)
