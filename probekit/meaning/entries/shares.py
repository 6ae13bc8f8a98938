"""Each sense's share of a word's usages and its rate in the corpus, overall and by metadata."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from difflib import get_close_matches
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from probekit.analysis.frames import metadata_columns, natural_order, tidy
from probekit.language.census import Census
from probekit.meaning.tags import COLUMNS, Status, WordTags, count_documents, estimate_shares
from probekit.notes import note
from probekit.present.wording import listed
from probekit.readers.dates import order_shown_by, period_of
from probekit.readers.rows import MISSING
from probekit.readers.usages import NO_SENSE
from probekit.readers.where import compared, no_such_column
from probekit.usage import Usage

_FEW_VALUES, _FEW_COLUMNS, _MOST_VALUES = 30, 5, 1000
#: `check_by_columns` should be given this many usages, if the input has them.
LOOK_AHEAD = 5000
_EMPTY = "(empty)"
Row = dict[str, Any]
#: Gives each date of a column the name of its period.
Cut = Callable[[Collection[str]], Mapping[str, str]]


class Share(NamedTuple):
    #: The count of tags. `share` differs from it where a checked sample corrects it.
    usages: int
    share: float
    low: float
    high: float
    per_million: float
    #: The size of the checked random sample.
    checked: int
    #: None if there is no usage.
    share_status: Status | None
    counted_share: float
    #: How many checked usages have the sense, and how many known documents the word's usages are from.
    confirmed: int
    documents: int

    @property
    def is_a_draft(self) -> bool:
        return self.share_status == "draft"


class ByMetadata(NamedTuple):
    table: pd.DataFrame
    #: For each row, the usages that it counts.
    counted: list[list[Usage]]
    #: By word, column and value, the positions of the word's usages that have that value.
    positions: dict[str, dict[tuple[str, str], np.ndarray]]


def check_by_columns(by: Sequence[str], first: Sequence[Usage]) -> None:
    """Uses only the first usages, so that a typo in --by is reported before a model loads."""
    keys = {name for usage in first for key in usage.meta for name in (key, f"meta_{key}")}
    for name in (name.strip().lower() for name in by if first):
        if name not in keys and (len(first) < LOOK_AHEAD or get_close_matches(name, keys)):
            raise no_such_column("--by", name, (key for usage in first for key in usage.meta))


def of_senses(tags: WordTags, census: Census) -> list[Share]:
    """The last share is that of the usages with no sense, which include the gaps."""
    return _shares(tags, np.arange(len(tags.usages)), len(tags.names), _size(census, census.words))


def of_gaps(tags: WordTags, census: Census) -> list[Share]:
    first, last = len(tags.names), len(tags.names) + len(tags.gaps)
    return _shares(tags, np.arange(len(tags.usages)), last, _size(census, census.words))[first:last]


def as_rows(tags: WordTags, shares: Sequence[Share]) -> list[Row]:
    named = zip((*tags.names, NO_SENSE), shares, strict=True)
    return [{"word": tags.word, "sense": sense} | share._asdict() for sense, share in named]


def by_metadata(
    words: Collection[WordTags],
    by: Sequence[str],
    values: Mapping[str, Collection[str]],
    census: Census,
    cut: Cut | None,
) -> ByMetadata:
    """`values` has the whole corpus's values by key. A word gets rows for each, even with no usage there."""
    positions: dict[str, dict[tuple[str, str], np.ndarray]] = {tags.word: {} for tags in words}
    rows, counted = [], []
    for column, (key, cells) in _columns(words, by, values, bool(cut)).items():
        of_cells = census.words_by.get(key, Counter())
        names = cut({*cells, *of_cells}) if cut else _names(cells)
        merged = [f"{cell!r} as {name!r}" for cell, name in names.items() if cell not in ("", name)]
        if merged and not cut:
            note(f"Shares by {column} count {listed(merged)}.")
        sizes: Counter[str] = Counter()
        for cell, size in of_cells.items():
            sizes[names.get(cell, _EMPTY)] += size
        sizes[_EMPTY] += census.words - sizes.total()
        if len(of_cells) > _MOST_VALUES:
            note(f"Shares by {column} have no rate, as it has over {_MOST_VALUES:,} values.")
            sizes.clear()
        of_usages = [
            np.array([names.get(u.meta.get(key, ""), _EMPTY) for u in tags.usages]) for tags in words
        ]
        every = set(np.concatenate(of_usages).tolist()) | (set(names.values()) - {_EMPTY})
        in_order = _in_order(every, census.language)
        for tags, its_values in zip(words, of_usages, strict=True):
            for value in in_order:
                kept = positions[tags.word][column, value] = np.flatnonzero(its_values == value)
                shares = _shares(tags, kept, len(tags.names), _size(census, sizes[value]))
                rows += [{"column": column, "value": value} | row for row in as_rows(tags, shares)]
                senses = tags.tagged.only(kept).senses.clip(max=len(tags.names))
                counted += [[tags.usages[at] for at in kept[senses == sense]] for sense in range(len(shares))]
    return ByMetadata(tidy(rows, ["word", "column", "value", "sense", *Share._fields]), counted, positions)


def _in_order(values: Collection[str], language: str | None) -> list[str]:
    """Dates are sorted by time, since as text 12/31/1998 would follow 01/01/1999."""
    order = order_shown_by(values)
    periods = {value: period_of(value, language, order) for value in values if value != _EMPTY}
    in_order = sorted(values, key=natural_order)
    if all(periods.values()) and not all(map(str.isdigit, periods)):
        in_order.sort(key=lambda value: periods.get(value) or ())
    return in_order


def _size(census: Census, words: int) -> float:
    return words if census.is_whole and words else np.nan


def _columns(
    words: Iterable[WordTags], by: Sequence[str], values: Mapping[str, Collection[str]], is_cut: bool
) -> dict[str, tuple[str, Collection[str]]]:
    """The columns to give shares by, each with its metadata key and all its values."""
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
        if not is_cut and (too_many := [key for key in chosen if len(cells[key]) > _MOST_VALUES]):
            note(f"Shares by {listed(too_many)} are not shown, as there are over {_MOST_VALUES:,} values.")
            chosen = [key for key in chosen if key not in too_many]
    else:
        chosen = [key for key in cells if 2 <= len(cells[key]) <= _FEW_VALUES][:_FEW_COLUMNS]
        if others := [column_of[key] for key in cells if len(cells[key]) > 1 and key not in chosen]:
            note(f"Shares by {listed(others)} are not shown. Ask for them with --by.")
    return {column_of[key]: (key, cells[key]) for key in chosen}


def _key_named(name: str, column_of: Mapping[str, str]) -> str:
    """A column may be named as in the input, or as in the tables."""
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


def _shares(tags: WordTags, kept: np.ndarray, last: int, corpus_words: float) -> list[Share]:
    """Among the `kept` usages, with the senses numbered `last` and above merged."""
    if not len(kept):
        return [Share(0, np.nan, np.nan, np.nan, 0 / corpus_words, 0, None, np.nan, 0, 0)] * (last + 1)
    tagged, documents = tags.tagged.only(kept).up_to(last), tags.documents[kept]
    shares, low, high, status = estimate_shares(tagged, documents)
    return [
        Share(
            usages=count,
            share=shares[sense],
            low=low[sense],
            high=high[sense],
            per_million=shares[sense] * len(kept) * tags.weight / corpus_words * 1e6,
            checked=len(tagged.sample),
            share_status="draft" if tags.are_clusters else status,
            counted_share=count / len(kept),
            confirmed=0 if tags.are_clusters else int(tagged.confirmed[sense]),
            documents=count_documents(documents),
        )
        for sense, count in enumerate(tagged.count(tagged.senses).tolist())
    ]
