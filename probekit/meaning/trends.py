"""Words that are new, rising, falling or gone, which often have too few usages on one side to be compared."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

import pandas as pd
import scipy

from probekit.analysis.frames import source_of, tidy
from probekit.analysis.stats import adjust_fdr
from probekit.meaning.dating import Dating
from probekit.meaning.samples import Documents, Sample
from probekit.usage import Usage

COLUMNS = [
    "word", "trend", "first", "second", "first_count", "second_count", "first_per_million",
    "second_per_million", "first_date", "last_date", "documents", "earliest", "source",
]  # fmt: skip
_LEAST_USAGES, _LEAST_DOCUMENTS = 10, 3
#: A rate must change so many times over. Words come in bursts, so the test of the counts is a strict one.
_LEAST_RATIO, _ALPHA = 4, 0.001
Row = dict[str, Any]


def trends(
    samples: Mapping[str, Sample],
    sizes: Mapping[str, int],
    usages_of: Callable[[Sequence[str]], Iterable[Usage]],
    documents: Documents,
    dating: Dating,
) -> pd.DataFrame:
    """Between the first half of the groups and the second. `sizes` has each group's words, in their order."""
    names = list(sizes)
    sides = names[: len(names) // 2], names[len(names) // 2 :]
    totals = [sum(sizes[name] for name in side) for side in sides]
    if not all(totals):
        return tidy([], COLUMNS)
    counts = {
        word: [sum(s.found.get(name, 0) for name in side) for side in sides] for word, s in samples.items()
    }
    share, binom = totals[1] / sum(totals), scipy.stats.binom
    p = [2 * min(binom.cdf(b, a + b, share), binom.sf(b - 1, a + b, share), 0.5) for a, b in counts.values()]
    first, second = (" … ".join(dict.fromkeys([side[0], side[-1]])) for side in sides)
    rows: dict[str, Row] = {}
    for (word, (before, after)), q in zip(counts.items(), adjust_fdr(p), strict=True):
        rates = before / totals[0] * 1e6, after / totals[1] * 1e6
        if q < _ALPHA and before + after >= _LEAST_USAGES and (trend := _trend(*rates)):
            rows[word] = dict(zip(COLUMNS, (word, trend, first, second, before, after, *rates), strict=False))
    found: dict[str, list[Usage]] = defaultdict(list)
    for usage in usages_of(list(rows)) if rows else ():
        found[usage.key].append(usage)
    attested = (row | _attested(found[word], documents, dating) for word, row in rows.items() if found[word])
    table = tidy((row for row in attested if row["documents"] >= _LEAST_DOCUMENTS), COLUMNS)
    steepest = (
        (table.second_per_million - table.first_per_million).abs().sort_values(ascending=False, kind="stable")
    )
    return table.loc[steepest.index].reset_index(drop=True)


def _trend(before: float, after: float) -> str | None:
    if not before or not after:
        return "new" if after else "vanished"
    if max(before, after) < _LEAST_RATIO * min(before, after):
        return None
    return "rising" if after > before else "falling"


def _attested(usages: Sequence[Usage], documents: Documents, dating: Dating) -> Row:
    first, last = dating.span(usages)
    row: Row = {"first_date": first, "last_date": last, "documents": len(set(map(documents.of, usages)))}
    earliest = dating.in_order(usages)[0]
    return row | ({"earliest": earliest.text, "source": source_of(earliest)} if first else {})
