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
from probekit.present.wording import listed
from probekit.readers.tables import MISSING
from probekit.readers.usages import NO_SENSE
from probekit.readers.where import compared, no_such_column
from probekit_plugins.experiments.tag.measure import Tagged

_SHARE = ["sense", "usages", "share", "low", "high"]
_FEW_VALUES, _FEW_COLUMNS, _MOST_VALUES = 30, 5, 1000
LOOK_AHEAD = 5000
_EMPTY = "(empty)"


def check_columns(by: Sequence[str], first: Sequence[Usage]) -> None:
    """From the start of the input, so that a fault there or a slip in --by shows before a model loads."""
    keys = {name for usage in first for key in usage.meta for name in (key, f"meta_{key}")}
    for name in (own.strip().lower() for own in by if first):
        if name not in keys and (len(first) < LOOK_AHEAD or get_close_matches(name, keys)):
            raise no_such_column("--by", name, (key for usage in first for key in usage.meta))


def overall(tagged: Tagged) -> pd.DataFrame:
    rows = (
        row | {"word": word}
        for (word,), counts in _counts(tagged, {}).items()
        for row in _shares(tagged, word, counts)
    )
    return tidy(rows, ["word", *_SHARE])


def by_metadata(
    tagged: Tagged, by: Sequence[str], values: Mapping[str, Collection[str]], told: list[str]
) -> pd.DataFrame:
    """`values` are the whole corpus's by key. A word has a row for each, even if that counts no usage."""
    rows = []
    for column, (cells, others) in _columns(tagged, by, values, told).items():
        names = _names({*cells.dropna(), *others})
        if merged := [f"{cell!r} as {name!r}" for cell, name in names.items() if cell not in ("", name)]:
            told.append(f"Shares by {column} count {listed(merged)}.")
        counts = _counts(tagged, {"value": cells.map(names).fillna(_EMPTY)})
        every = {value for _, value in counts} | (set(names.values()) - {_EMPTY})
        for word, value in product(sorted({word for word, _ in counts}), sorted(every, key=natural_order)):
            keys = {"word": word, "column": column, "value": value}
            rows += [keys | row for row in _shares(tagged, word, counts.get((word, value), {}))]
    return tidy(rows, ["word", "column", "value", *_SHARE])


def _columns(
    tagged: Tagged, by: Sequence[str], values: Mapping[str, Collection[str]], told: list[str]
) -> dict[str, tuple["pd.Series[Any]", Collection[str]]]:
    """Those to give shares by, each with its cells and the values that the corpus has."""
    cells = {column: tagged.table[column] for column in tagged.metadata.values()}
    cells |= {} if tagged.sources is None else {"source": tagged.sources}
    known = {tagged.metadata.get(key, key): own for key, own in values.items() if len(own) <= _MOST_VALUES}
    sizes = {column: len({*own.dropna(), *known.get(column, ())}) for column, own in cells.items()}
    if not by:
        chosen = [column for column, size in sizes.items() if 2 <= size <= _FEW_VALUES][:_FEW_COLUMNS]
        if others := [column for column, size in sizes.items() if size > 1 and column not in chosen]:
            told.append(f"Shares by {listed(others)} are not shown. Ask for them with --by.")
        return {column: (cells[column], known.get(column, ())) for column in chosen}
    chosen = []
    for name in dict.fromkeys(own.strip().lower() for own in by):
        key = name if name in sizes else name.removeprefix("meta_")
        if (column := tagged.metadata.get(key, key)) not in sizes:
            raise no_such_column("--by", name, sizes)
        if sizes[column] > _MOST_VALUES:
            told.append(f"Shares by {name} are not shown, as it has over {_MOST_VALUES:,} values.")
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


def _counts(tagged: Tagged, columns: Mapping[str, "pd.Series[Any]"]) -> dict[tuple[str, ...], Counter[str]]:
    """A usage with no vector is not counted."""
    table = pd.DataFrame({"word": tagged.table.word, **columns, "sense": tagged.table.sense}).astype(object)
    table = table[tagged.table.nearest_sense.notna()].fillna({"sense": NO_SENSE})
    counts: dict[tuple[str, ...], Counter[str]] = {}
    for (*key, sense), count in table.value_counts(sort=False).items():
        counts.setdefault(tuple(key), Counter())[sense] = count
    return counts


def _shares(tagged: Tagged, word: str, counts: Mapping[str, int]) -> Iterator[dict[str, Any]]:
    for sense in (*tagged.names(word), NO_SENSE):
        row: dict[str, Any] = {"sense": sense, "usages": counts.get(sense, 0)}
        if counts:
            share = stats.proportion(row["usages"], sum(counts.values()))
            row |= {"share": share.value, "low": share.low, "high": share.high}
        yield row
