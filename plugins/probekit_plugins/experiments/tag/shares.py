"""Each sense's share of a word's usages, in all and by metadata."""

from collections import Counter
from collections.abc import Collection, Iterator, Mapping, Sequence
from difflib import get_close_matches
from itertools import product
from typing import Any

import pandas as pd

from probekit import Usage
from probekit.analysis import stats
from probekit.analysis.frames import natural_order, tidy
from probekit.meaning.tags import Tags
from probekit.notes import note
from probekit.present.wording import listed
from probekit.readers.rows import MISSING
from probekit.readers.usages import NO_SENSE
from probekit.readers.where import compared, no_such_column

_SHARE = ["sense", "usages", "share", "low", "high"]
_FEW_VALUES, _FEW_COLUMNS, _MOST_VALUES = 30, 5, 1000
LOOK_AHEAD = 5000
_EMPTY = "(empty)"


def check_columns(by: Sequence[str], first: Sequence[Usage]) -> None:
    """From the start of the input, so that a fault there or a slip in --by shows before a model loads."""
    keys = {name for usage in first for key in usage.meta for name in (key, f"meta_{key}")}
    for name in (name.strip().lower() for name in by if first):
        if name not in keys and (len(first) < LOOK_AHEAD or get_close_matches(name, keys)):
            raise no_such_column("--by", name, (key for usage in first for key in usage.meta))


def overall(tags: Tags) -> pd.DataFrame:
    rows = (
        row | {"word": word}
        for (word,), counts in _counts(tags, {}).items()
        for row in _shares(tags, word, counts)
    )
    return tidy(rows, ["word", *_SHARE])


def by_metadata(tags: Tags, by: Sequence[str], values: Mapping[str, Collection[str]]) -> pd.DataFrame:
    """`values` are the whole corpus's by key. A word has a row for each, even if that counts no usage."""
    rows = []
    for column, (cells, others) in _columns(tags, by, values).items():
        names = _names({*cells.dropna(), *others})
        if merged := [f"{cell!r} as {name!r}" for cell, name in names.items() if cell not in ("", name)]:
            note(f"Shares by {column} count {listed(merged)}.")
        counts = _counts(tags, {"value": cells.map(names).fillna(_EMPTY)})
        every = {value for _, value in counts} | (set(names.values()) - {_EMPTY})
        for word, value in product(sorted({word for word, _ in counts}), sorted(every, key=natural_order)):
            keys = {"word": word, "column": column, "value": value}
            rows += [keys | row for row in _shares(tags, word, counts.get((word, value), {}))]
    return tidy(rows, ["word", "column", "value", *_SHARE])


def _columns(
    tags: Tags, by: Sequence[str], values: Mapping[str, Collection[str]]
) -> dict[str, tuple["pd.Series[Any]", Collection[str]]]:
    """Those to give shares by, each with its cells and the values that the corpus has."""
    cells = {column: tags.table[column] for column in tags.metadata.values()}
    cells |= {} if tags.sources is None else {"source": tags.sources}
    known = {
        tags.metadata.get(key, key): column_values
        for key, column_values in values.items()
        if len(column_values) <= _MOST_VALUES
    }
    sizes = {column: len({*values.dropna(), *known.get(column, ())}) for column, values in cells.items()}
    if not by:
        chosen = [column for column, size in sizes.items() if 2 <= size <= _FEW_VALUES][:_FEW_COLUMNS]
        if others := [column for column, size in sizes.items() if size > 1 and column not in chosen]:
            note(f"Shares by {listed(others)} are not shown. Ask for them with --by.")
        return {column: (cells[column], known.get(column, ())) for column in chosen}
    chosen = []
    for name in dict.fromkeys(name.strip().lower() for name in by):
        key = name if name in sizes else name.removeprefix("meta_")
        if (column := tags.metadata.get(key, key)) not in sizes:
            raise no_such_column("--by", name, sizes)
        if sizes[column] > _MOST_VALUES:
            note(f"Shares by {name} are not shown, as it has over {_MOST_VALUES:,} values.")
        else:
            chosen.append(column)
    return {column: (cells[column], known.get(column, ())) for column in chosen}


def _names(cells: Collection[str]) -> dict[str, str]:
    """For each value, the one spelling that it is counted under."""
    first: dict[str, str] = {}
    return {
        cell: first.setdefault(compared(cell), cell) if cell.strip() not in ("", *MISSING) else _EMPTY
        for cell in sorted(cells)
    }


def _counts(tags: Tags, columns: Mapping[str, "pd.Series[Any]"]) -> dict[tuple[str, ...], Counter[str]]:
    """A usage with no vector is not counted."""
    cells = {"word": tags.table.word, **columns, "sense": tags.table.sense}
    table = pd.DataFrame({name: column.to_numpy(object) for name, column in cells.items()}, dtype=object)
    table = table[tags.table.nearest_sense.notna().to_numpy()].fillna({"sense": NO_SENSE})
    counts: dict[tuple[str, ...], Counter[str]] = {}
    for (*key, sense), count in table.value_counts(sort=False).items():
        counts.setdefault(tuple(key), Counter())[sense] = count
    return counts


def _shares(tags: Tags, word: str, counts: Mapping[str, int]) -> Iterator[dict[str, Any]]:
    for sense in (*tags.names(word), NO_SENSE):
        row: dict[str, Any] = {"sense": sense, "usages": counts.get(sense, 0)}
        if counts:
            share = stats.proportion(row["usages"], sum(counts.values()))
            row |= {"share": share.value, "low": share.low, "high": share.high}
        yield row
