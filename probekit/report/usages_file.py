"""Writing a usages file of any length."""

import pickle
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

import pandas as pd

from probekit.errors import ProbekitError
from probekit.readers.tables import table_suffix
from probekit.report.tables import to_csv
from probekit.system.files import file_digest, replacing
from probekit.system.folders import cache_folder
from probekit.system.packed import is_compressed

_SUFFIXES = (".csv", ".tsv", ".jsonl", ".parquet")


def check_suffix(path: Path) -> None:
    is_packed_twice = table_suffix(path) == ".parquet" and is_compressed(path)
    if table_suffix(path) not in _SUFFIXES or path.is_dir() or is_packed_twice:
        raise ProbekitError(f"{path}: give a file name that ends in {', '.join(_SUFFIXES)}.")


def check_destination(path: Path, inputs: Sequence[Path]) -> None:
    check_suffix(path)
    if path.resolve() in inputs:
        raise ProbekitError(f"--out {path}: that is one of the inputs. Choose another name.")
    if path.exists() and path.stat().st_size and not _receipt(path).exists():
        raise ProbekitError(
            f"--out {path}: that file is not as `find` wrote it, and may hold senses or other work. "
            "Remove it, or choose another."
        )


def _receipt(path: Path) -> Path:
    """It exists if `find` wrote these very bytes. The file itself has no place to say so.

    `cache clear` leaves it, since it cannot be made again.
    """
    return cache_folder() / "receipts" / file_digest(path)


def named_columns(frame: pd.DataFrame, names: Mapping[str, str]) -> pd.DataFrame:
    return frame.reindex(columns=list(names)).set_axis(list(names.values()), axis=1)


def write_usages(frames: Iterable[pd.DataFrame], names: Mapping[str, str], path: Path) -> None:
    """`names` gives the columns, and need not be complete until the last frame has come."""
    from xopen import xopen

    compression: Any = path.suffix.lower()[1:] if is_compressed(path) else None
    with replacing(path) as scratch, tempfile.TemporaryFile(dir=path.parent) as spool:
        sizes = [spool.write(pickle.dumps(frame)) for frame in frames]
        spool.seek(0)
        parts = (named_columns(pickle.load(spool), names) for _ in sizes)
        with xopen(scratch, "wb", threads=0, format=compression) as stream:
            if table_suffix(path) == ".parquet":
                _write_parquet(parts, list(names.values()), stream)
            else:
                stream.writelines(text.encode() for text in _as_text(parts, table_suffix(path)))


def keep_receipt(path: Path) -> None:
    with suppress(OSError):
        (receipt := _receipt(path)).parent.mkdir(parents=True, exist_ok=True)
        receipt.touch()


def _as_text(parts: Iterable[pd.DataFrame], suffix: str) -> Iterator[str]:
    for index, part in enumerate(parts):
        if suffix == ".jsonl":
            yield part.to_json(orient="records", lines=True, force_ascii=False)
        else:
            # Excel needs the mark to read UTF-8.
            byte_order_mark = "" if index else "\ufeff"
            yield byte_order_mark + to_csv(part, "\t" if suffix == ".tsv" else ",", header=not index)


def _write_parquet(parts: Iterable[pd.DataFrame], columns: Sequence[str], stream: Any) -> None:
    import pyarrow as pa
    import pyarrow.parquet

    schema = pa.schema([(name, pa.int64() if name in ("start", "end") else pa.string()) for name in columns])
    with pyarrow.parquet.ParquetWriter(stream, schema) as writer:
        for part in parts:
            writer.write_table(pa.Table.from_pandas(part.astype(object), schema, preserve_index=False))
