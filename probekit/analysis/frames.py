"""Tidy tables, whose rows open with a corpus, an encoder and a layer."""

import json
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any

import pandas as pd

from probekit.analysis import stats
from probekit.usage import Gloss, Usage

KEYS = ["corpus", "encoder", "layer"]
COUNTS = {"layer", "k", "words", "usages", "senses", "senses_low", "senses_high", "components"}


def tidy(rows: Iterable[Mapping[str, Any]], columns: Sequence[str] = ()) -> pd.DataFrame:
    """`columns` come first, and exist even with no rows. Counts stay whole beside empty cells."""
    frame = pd.DataFrame(list(rows))
    frame = frame.reindex(columns=list(dict.fromkeys([*columns, *frame.columns])))
    for column in (c for c in frame.columns if c.removeprefix("published_") in COUNTS):
        known = frame[column].dropna()
        if frame[column].dtype == float and len(known) < len(frame) and (known % 1 == 0).all():
            frame[column] = frame[column].astype("Int64")
    return frame


def natural_order(name: str) -> tuple[Any, ...]:
    """A key by which "week 9" comes before "week 10"."""
    return tuple(int(part) if at % 2 else part for at, part in enumerate(re.split(r"(\d{1,18})", name)))


def estimated(name: str, estimate: stats.Estimate) -> dict[str, Any]:
    """An estimate over words, as cells of a row."""
    return {name: estimate.value, "low": estimate.low, "high": estimate.high, "words": estimate.n}


def grouped(frame: pd.DataFrame, by: Sequence[str]) -> Iterable[tuple[dict[str, Any], pd.DataFrame]]:
    """Each group's key, as cells of a row, and its rows. Groups keep their order."""
    return ((dict(zip(by, key, strict=True)), rows) for key, rows in frame.groupby(list(by), sort=False))


def matching(frame: pd.DataFrame, **cells: Any) -> pd.DataFrame:
    return frame[frame[list(cells)].isin({column: [cell] for column, cell in cells.items()}).all(axis=1)]


def means(words: pd.DataFrame, value: str, by: Sequence[str], seed: int) -> pd.DataFrame:
    """A column's mean and interval over words, for each corpus, encoder, layer and group."""
    rows = (
        key | estimated(value, stats.mean(group_rows[value], seed))
        for key, group_rows in grouped(words, [*KEYS, *by])
    )
    return tidy(rows, [*KEYS, *by, value, "low", "high", "words"])


def metadata_columns(usages: Iterable[Usage], taken: Collection[str]) -> dict[str, str]:
    """Each metadata key's column, which has `meta_` in front if the table needs that name itself."""
    columns = {key: key for usage in usages for key in usage.meta}
    for key in columns.keys() & {*taken, "rest"}:
        while columns[key] in {*taken, *columns, "rest"}:
            columns[key] = f"meta_{columns[key]}"
    return columns


def source_of(usage: Usage) -> str:
    """Where its text is from, which a usages file may say in a column of its own."""
    return usage.meta.get("source") or usage.source


def with_metadata(
    table: pd.DataFrame, usages: Sequence[Usage], reserved: Collection[str] = (), has_source: bool = False
) -> pd.DataFrame:
    """A table with a row for each of the usages, followed by their `rest`, if any has one, and `meta`.

    No column gets a `reserved` name. `has_source` says that the table holds `source_of` them already.
    """
    added: dict[str, list[str | None]] = {}
    if any(usage.rest for usage in usages):
        added["rest"] = [json.dumps(usage.rest) if usage.rest else None for usage in usages]
    for key, column in metadata_columns(usages, [*table.columns, *reserved]).items():
        if not (has_source and key == "source"):
            added[column] = [usage.meta.get(key) for usage in usages]
    return by_row(table.join(pd.DataFrame(added, index=table.index)), usages)


def usage_table(
    usages: Sequence[Usage], reserved: Collection[str] = (), **columns: Sequence[Any]
) -> pd.DataFrame:
    """A row for each usage, with its metadata. Further `columns` come after the word."""
    cells = {"id": [usage.id for usage in usages], "word": [usage.key for usage in usages], **columns}
    cells |= {name: [getattr(usage, name) for usage in usages] for name in ("text", "start", "end")}
    table = pd.DataFrame(cells | {"source": list(map(source_of, usages))})
    return with_metadata(table, usages, ["pos", *reserved], has_source=True)


def inventory_table(
    rows: Sequence[Usage], reserved: Collection[str] = (), **columns: Sequence[Any]
) -> pd.DataFrame:
    """As `usage_table`. A gloss's row has a definition, and no text."""
    glosses = [row if isinstance(row, Gloss) else None for row in rows]
    if not any(glosses):
        return usage_table(rows, reserved, **columns)
    defined: dict[str, list[Any]] = {
        "definition": [gloss and gloss.definition for gloss in glosses],
        "synonyms": [gloss and (", ".join(gloss.synonyms) or None) for gloss in glosses],
        "rank": [gloss and gloss.rank and str(gloss.rank) for gloss in glosses],
    }
    filled = {name: cells for name, cells in defined.items() if any(cells)}
    table = usage_table(rows, [*reserved, *defined], **columns, **filled).astype(
        {"start": "Int64", "end": "Int64"}
    )
    table.loc[list(map(bool, glosses)), ["text", "start", "end"]] = None
    return table


def by_row(table: pd.DataFrame, usages: Sequence[Usage]) -> pd.DataFrame:
    """A table with a row for each of the usages, under the labels that those have in the user's DataFrame."""
    has_labels = any(usage.row is not None for usage in usages)
    return table.set_axis(pd.Index([usage.row for usage in usages])) if has_labels else table


def stacked(frames: Iterable[pd.DataFrame]) -> pd.DataFrame:
    """One below the other. The rows are numbered anew, unless they have the user's labels."""
    listed = list(frames)
    return pd.concat(listed, ignore_index=all(isinstance(frame.index, pd.RangeIndex) for frame in listed))
