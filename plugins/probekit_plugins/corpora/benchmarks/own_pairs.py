"""The user's own pairs."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from math import isfinite
from pathlib import Path
from statistics import fmean

from probekit import ProbekitError, Usage, note, option
from probekit.gold import Pair
from probekit.readers import Row
from probekit.readers.tables import read_table
from probekit.readers.usages import usages_from_rows
from probekit.tokens import language_code
from probekit_plugins.corpora.benchmarks.paired import PairedCorpus

_LABELS = {
    **dict.fromkeys(("1", "1.0", "1,0", "t", "true", "yes", "y", "same"), 1.0),
    **dict.fromkeys(("0", "0.0", "0,0", "f", "false", "no", "n", "different"), 0.0),
}
_SPLITS = {
    "": False,
    "test": False,
    **dict.fromkeys(("dev", "development", "valid", "validation", "train"), True),
}
_MERGED = {True: "their mean rating", False: "their commonest label"}
_OF_A_SIDE = ("word", "text", "start", "end", "rest")


@dataclass
class OwnPairs(PairedCorpus):
    path: Path = option(doc="A table with the columns word, text1, text2, and label or rating.")
    language: str | None = option(None, "Its language code. Without one, any encoder is accepted.")
    encoding: str = option("utf-8", "The file's encoding.")

    def __post_init__(self) -> None:
        super().__post_init__()
        self.language = self.language and language_code(self.language)

    def read(self) -> Iterator[Pair]:
        rows = list(read_table(self._recorded(self.path), ("text1", "text2"), self.encoding))
        columns = {column for row in rows for column in row.cells}
        if len(given := columns & {"label", "rating"}) != 1:
            raise ProbekitError(
                f"{self.path} needs rows, with either a column 'label' for the same sense or not, or a "
                "column 'rating' that rises with similarity."
            )
        self.graded = "rating" in given
        used = {"word", "pos", "id", "split", *given, *(f"{name}{n}" for name in _OF_A_SIDE for n in "12")}
        if unused := sorted(columns - used):
            note(f"These columns are not used: {', '.join(unused)}.")
        sides = (_side(row, number, side) for number, row in enumerate(rows, 1) for side in "12")
        usages: list[Usage] = list(usages_from_rows(sides, self.language, repeats_ids=True))
        pairs = []
        for row, first, second in zip(rows, usages[::2], usages[1::2], strict=True):
            if (split := row.text("split").lower()) not in _SPLITS:
                raise ProbekitError(f"{row.where}: 'split' is {split!r:.40}. Write dev or test.")
            pairs.append(Pair(first, second, _rating(row) if self.graded else _label(row), _SPLITS[split]))
        seen = set()
        for pair in self._each_once(pairs):
            if (name := (pair.first.key, pair.first.id)) in seen:
                raise ProbekitError(f"{pair.first.source}: another pair of '{name[0]}' has the same id.")
            seen.add(name)
            yield pair

    def _each_once(self, pairs: Sequence[Pair]) -> list[Pair]:
        """A file may have a row for each rater. Copies are no further evidence, and must not be tuned on."""
        copies: dict[frozenset[object], list[Pair]] = defaultdict(list)
        for pair in pairs:
            copies[frozenset((usage.text, usage.spans) for usage in (pair.first, pair.second))].append(pair)
        kept, left_out = [], Counter[str]()
        for repeats in copies.values():
            gold, splits = fmean(pair.gold for pair in repeats), {pair.for_development for pair in repeats}
            if not self.graded and gold == 0.5:
                left_out["left out, as their labels are evenly divided"] += 1
                continue
            left_out[f"that are repeated, and count once with {_MERGED[self.graded]}"] += len(repeats) > 1
            left_out["in both splits, which are used for the test alone"] += len(splits) > 1
            gold = gold if self.graded else float(gold > 0.5)
            kept.append(replace(repeats[0], gold=gold, for_development=all(splits)))
        note(*(f"Pairs {what}: {count:,}." for what, count in left_out.items() if count))
        return kept


def _side(row: Row, number: int, side: str) -> Row:
    cells = {name: row.cells.get(f"{name}{side}") for name in _OF_A_SIDE}
    cells |= {"word": row.text(f"word{side}") or row.text("word"), "pos": row.cells.get("pos")}
    return Row(f"{row.where}, text{side}", cells | {"id": f"{row.text('id') or number}.{side}"})


def _label(row: Row) -> float:
    if (label := row.text("label").lower()) not in _LABELS:
        raise ProbekitError(
            f"{row.where}: 'label' is {label!r:.40}. Write 1 or 0, or name the column 'rating'."
        )
    return _LABELS[label]


def _rating(row: Row) -> float:
    with suppress(ValueError):
        if isfinite(rating := float(row.text("rating").replace(",", "."))):
            return rating
    raise ProbekitError(f"{row.where}: 'rating' is {row.text('rating')!r:.40}, which is no number.")
