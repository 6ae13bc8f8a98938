"""The pairs that `probekit change` gives to rate, once people have filled them in."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean

from probekit import Judgment, Judgments, ProbekitError, Usage
from probekit.gold import Change
from probekit.readers.tables import read_table

_HIGHEST = 4


def judgments_of(sheets: Iterable[Path], usages: Sequence[Usage], dropped: Counter[str]) -> Judgments:
    word_of = {usage.id: usage.word for usage in usages}
    by_word = defaultdict(list)
    unrated = set()
    for sheet in sheets:
        for row in read_table(sheet, ("identifier1", "identifier2", "judgment")):
            first, second = row.text("identifier1"), row.text("identifier2")
            rating = row.whole_number("judgment")
            if not rating:
                unrated.add(frozenset((first, second)))
            elif not 1 <= rating <= _HIGHEST or not {first, second} <= word_of.keys():
                raise ProbekitError(f"{row.where}: give a judgment from 1 to 4, and keep the identifiers.")
            else:
                by_word[word_of[first]].append(
                    Judgment(first, second, rating, row.text("annotator") or sheet.stem)
                )
    # The run's own blank sheets lie beside the raters' copies.
    unrated -= {frozenset((pair.first, pair.second)) for pairs in by_word.values() for pair in pairs}
    dropped += Counter({"pairs with no rating": len(unrated)})
    return Judgments((1, _HIGHEST), dict(by_word))


def change_of(judgments: Judgments, usages: Sequence[Usage]) -> Change | None:
    """How far the mean rating across the groups lies below "identical", which is DURel's COMPARE reversed."""
    group = {usage.id: usage.meta["grouping"] for usage in usages}
    across = {
        word: [pair.rating for pair in pairs if group[pair.first] != group[pair.second]]
        for word, pairs in judgments.by_word.items()
    }
    degrees = {word: _HIGHEST - fmean(ratings) for word, ratings in across.items() if ratings}
    return Change(degrees, "grouping") if degrees else None
