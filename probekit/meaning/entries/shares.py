"""Each sense's share of a word's usages and its rate in the corpus, in all and by metadata."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from difflib import get_close_matches
from typing import Any

import numpy as np
import pandas as pd

from probekit.analysis.frames import metadata_columns, natural_order, tidy
from probekit.analysis.sampling import generator
from probekit.language.census import Census
from probekit.meaning.tags import COLUMNS, WordTags
from probekit.meaning.tags import estimator as shares
from probekit.notes import note
from probekit.present.wording import listed
from probekit.readers.dates import order_shown_by, period_of
from probekit.readers.rows import MISSING
from probekit.readers.usages import NO_SENSE
from probekit.readers.where import compared, no_such_column
from probekit.usage import Usage

SHARE = ["usages", "share", "low", "high", "per_million", "checked"]
_FEW_VALUES, _FEW_COLUMNS, _MOST_VALUES = 30, 5, 1000
LOOK_AHEAD = 5000
_EMPTY = "(empty)"
Row = dict[str, Any]


def check_columns(by: Sequence[str], first: Sequence[Usage]) -> None:
    """From the start of the input, so that a fault there or a slip in --by shows before a model loads."""
    keys = {name for usage in first for key in usage.meta for name in (key, f"meta_{key}")}
    for name in (name.strip().lower() for name in by if first):
        if name not in keys and (len(first) < LOOK_AHEAD or get_close_matches(name, keys)):
            raise no_such_column("--by", name, (key for usage in first for key in usage.meta))


def overall(words: Iterable[WordTags], census: Census, seed: int) -> pd.DataFrame:
    """The gaps count as none of the senses here."""
    rows = (row for tags in words for row in _of_senses(tags, slice(None), _size(census, census.words), seed))
    return tidy(rows, ["word", "sense", *SHARE])


def of_gaps(tags: WordTags, census: Census, seed: int) -> list[Row]:
    rows = _rows(tags, tags.tagged, _size(census, census.words), seed) if tags.gaps else []
    return [
        {"word": tags.word, "gap": gap} | row
        for gap, row in zip(tags.gaps, rows[len(tags.names) :], strict=False)
    ]


def by_metadata(
    words: Collection[WordTags],
    by: Sequence[str],
    values: Mapping[str, Collection[str]],
    census: Census,
    seed: int,
) -> tuple[pd.DataFrame, list[list[Usage]]]:
    """The shares, and the usages that each row counts.

    `values` are the whole corpus's by key. A word has a row for each, even if that counts no usage.
    """
    rows, counted = [], []
    for column, (key, cells) in _columns(words, by, values).items():
        names = _names(cells)
        if merged := [f"{cell!r} as {name!r}" for cell, name in names.items() if cell not in ("", name)]:
            note(f"Shares by {column} count {listed(merged)}.")
        sizes: Counter[str] = Counter()
        for cell, size in census.words_by.get(key, {}).items():
            sizes[names.get(cell, _EMPTY)] += size
        sizes[_EMPTY] += census.words - sizes.total()
        of_usages = [
            np.array([names.get(u.meta.get(key, ""), _EMPTY) for u in tags.usages]) for tags in words
        ]
        every = set(np.concatenate(of_usages).tolist()) | (set(names.values()) - {_EMPTY})
        in_order = _in_order(every, census.language)
        for tags, its_values in zip(words, of_usages, strict=True):
            for value in in_order:
                found = _of_senses(tags, its_values == value, _size(census, sizes[value]), seed)
                rows += [{"column": column, "value": value} | row for row in found]
                counted += _by_sense(tags, its_values == value)
    return tidy(rows, ["word", "column", "value", "sense", *SHARE]), counted


def _in_order(values: Collection[str], language: str | None) -> list[str]:
    """Dates go by time, since 12/31/1998 is spelled after 01/01/1999."""
    order = order_shown_by(values)
    periods = {value: period_of(value, language, order) for value in values if value != _EMPTY}
    in_order = sorted(values, key=natural_order)
    if all(periods.values()) and not all(map(str.isdigit, periods)):
        in_order.sort(key=lambda value: periods.get(value) or ())
    return in_order


def _by_sense(tags: WordTags, kept: Any) -> list[list[Usage]]:
    """The last are those in no sense."""
    senses, places = tags.tagged.only(kept).up_to(len(tags.names)).senses, np.flatnonzero(kept)
    return [[tags.usages[at] for at in places[senses == sense]] for sense in range(len(tags.names) + 1)]


def _size(census: Census, words: int) -> float:
    return words if census.is_whole and words else np.nan


def _columns(
    words: Iterable[WordTags], by: Sequence[str], values: Mapping[str, Collection[str]]
) -> dict[str, tuple[str, Collection[str]]]:
    """Those to give shares by, each with its metadata key and all its values."""
    usages = [usage for tags in words for usage in tags.usages]
    cells: dict[str, set[str]] = defaultdict(set)
    for usage in usages:
        for key, cell in usage.meta.items():
            cells[key].add(cell)
    for key in cells:
        cells[key].update(values[key] if 0 < len(values.get(key, ())) <= _MOST_VALUES else ())
    column_of = metadata_columns(usages, [*set(COLUMNS) - {"source"}, "corpus", "encoder", "pos"])
    if by:
        chosen = [_key_named(name.strip().lower(), column_of) for name in by]
        for key in (key for key in chosen if len(cells[key]) > _MOST_VALUES):
            note(f"Shares by {key} are not shown, as it has over {_MOST_VALUES:,} values.")
        chosen = [key for key in chosen if len(cells[key]) <= _MOST_VALUES]
    else:
        chosen = [key for key in cells if 2 <= len(cells[key]) <= _FEW_VALUES][:_FEW_COLUMNS]
        if others := [column_of[key] for key in cells if len(cells[key]) > 1 and key not in chosen]:
            note(f"Shares by {listed(others)} are not shown. Ask for them with --by.")
    return {column_of[key]: (key, cells[key]) for key in chosen}


def _key_named(name: str, column_of: Mapping[str, str]) -> str:
    """A key may be asked for as the input has it, or as the tables do."""
    for key in (name, name.removeprefix("meta_")):
        if key in column_of:
            return key
    raise no_such_column("--by", name, column_of.values())


def _names(cells: Collection[str]) -> dict[str, str]:
    """For each value, the one spelling that it is counted under."""
    first: dict[str, str] = {}
    return {
        cell: first.setdefault(compared(cell), cell) if cell.strip() not in ("", *MISSING) else _EMPTY
        for cell in sorted(cells)
    }


def _of_senses(tags: WordTags, kept: Any, corpus_words: float, seed: int) -> Iterator[Row]:
    rows = _rows(tags, tags.tagged.only(kept).up_to(len(tags.names)), corpus_words, seed)
    for sense, row in zip((*tags.names, NO_SENSE), rows, strict=True):
        yield {"word": tags.word, "sense": sense} | row


def _rows(tags: WordTags, tagged: shares.Tagged, corpus_words: float, seed: int) -> list[Row]:
    count, senses = tagged.chances.shape
    counts, checked = np.bincount(tagged.senses, minlength=senses), int(tagged.is_random.sum())
    if not count:
        return [{"usages": 0, "per_million": 0 / corpus_words, "checked": 0}] * senses
    estimates = shares.estimate(tagged, generator(seed, "shares", tags.word))
    per_million = estimates[0] * count * tags.weight / corpus_words * 1e6
    cells = zip(counts.tolist(), *estimates, per_million, strict=True)
    return [dict(zip(SHARE, (*row, checked), strict=True)) for row in cells]
