"""Each sense's share of a word's usages, in all and by metadata."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from itertools import islice
from typing import Any

import pandas as pd

from probekit import Usage
from probekit.analysis import stats
from probekit.analysis.frames import natural_order, tidy
from probekit.present.wording import listed
from probekit.readers.where import no_such_column
from probekit_plugins.experiments.inventory import NO_SENSE
from probekit_plugins.experiments.tag.measure import Tagged

_SHARE = ["sense", "usages", "share", "low", "high"]
_FEW_VALUES, _FEW_COLUMNS, _MOST_VALUES = 30, 5, 1000
_LOOK_AHEAD = 5000
_EMPTY = "(empty)"


def check_columns(by: Sequence[str], usages: Iterable[Usage]) -> None:
    """From the start of the input, so that a fault there or a slip in --by shows before a model loads."""
    first = list(islice(usages, _LOOK_AHEAD if by else 1))
    keys = {name for usage in first for key in usage.meta for name in (key, f"meta_{key}")}
    for name in (own.strip().lower() for own in by if first):
        if name not in keys and (len(first) < _LOOK_AHEAD or get_close_matches(name, keys)):
            raise no_such_column("--by", name, (key for usage in first for key in usage.meta))


def overall(tagged: Tagged) -> pd.DataFrame:
    rows = (
        row | {"word": word}
        for (word,), counts in _counts(tagged, []).items()
        for row in _shares(tagged, word, counts)
    )
    return tidy(rows, ["word", *_SHARE])


def by_metadata(tagged: Tagged, by: Sequence[str], told: list[str]) -> pd.DataFrame:
    rows = []
    for column in _columns(tagged, by, told):
        counts = _counts(tagged, [column])
        for word, value in sorted(counts, key=lambda key: (key[0], natural_order(key[1]))):
            keys = {"word": word, "column": column, "value": value}
            rows += [keys | row for row in _shares(tagged, word, counts[word, value])]
    return tidy(rows, ["word", "column", "value", *_SHARE])


def _columns(tagged: Tagged, by: Sequence[str], told: list[str]) -> list[str]:
    sizes = {column: tagged.table[column].nunique() for column in tagged.metadata.values()}
    if not by:
        chosen = [column for column, size in sizes.items() if 2 <= size <= _FEW_VALUES][:_FEW_COLUMNS]
        if others := [column for column, size in sizes.items() if size > 1 and column not in chosen]:
            told.append(f"Shares by {listed(others)} are not shown. Ask for them with --by.")
        return chosen
    chosen = []
    for name in dict.fromkeys(own.strip().lower() for own in by):
        if (column := tagged.metadata.get(name, name)) not in sizes:
            raise no_such_column("--by", name, sizes)
        if sizes[column] > _MOST_VALUES:
            told.append(f"Shares by {name} are not shown, as it has over {_MOST_VALUES:,} values.")
        else:
            chosen.append(column)
    return chosen


def _counts(tagged: Tagged, columns: Sequence[str]) -> dict[tuple[str, ...], Counter[str]]:
    """A usage with no vector is not counted."""
    table = tagged.table.loc[tagged.table.confidence.notna(), ["word", *columns, "sense"]].astype(object)
    table = table.fillna({"sense": NO_SENSE}).fillna("").replace({column: {"": _EMPTY} for column in columns})
    counts: dict[tuple[str, ...], Counter[str]] = {}
    for (*key, sense), count in table.value_counts(sort=False).items():
        counts.setdefault(tuple(key), Counter())[sense] = count
    return counts


def _shares(tagged: Tagged, word: str, counts: Mapping[str, int]) -> Iterator[dict[str, Any]]:
    for sense in (*tagged.names(word), NO_SENSE):
        share = stats.proportion(counts.get(sense, 0), sum(counts.values()))
        yield dict(
            zip(_SHARE, (sense, counts.get(sense, 0), share.value, share.low, share.high), strict=True)
        )
