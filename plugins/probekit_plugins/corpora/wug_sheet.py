"""The pairs that `probekit change` gives to rate, once people have filled them in."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path
from statistics import fmean

from probekit import Judgment, Judgments, ProbekitError, Usage
from probekit.gold import Change
from probekit.readers.guards import unguarded
from probekit.readers.rows import Row
from probekit.readers.tables import read_table
from probekit.system.run_files import JUDGMENTS

_HIGHEST = 4


def sheets_in(folder: Path) -> list[Path]:
    """Each rater may have a copy, whose name starts as the sheet's does."""
    return sorted(folder.glob(f"{Path(JUDGMENTS).stem}*"))


def usages_of(rows: Iterable[Row]) -> list[Usage]:
    usages = []
    for row in rows:
        start, _, end = row.text("indexes_target_token").partition(":")
        if not (start.isdecimal() and end.isdecimal()):
            raise ProbekitError(f"{row.where}: indexes_target_token should be start:end.")
        meta = {column: row.text(column) for column in ("date", "grouping")}
        word, name = unguarded(row.text("lemma")), row.text("identifier")
        usages.append(
            Usage(word, row.raw("context"), int(start), int(end), name, source=row.where, meta=meta)
        )
    return usages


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
