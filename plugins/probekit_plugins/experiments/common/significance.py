"""Mono-Poly's tests between groups of words, and findings about their order."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any

import pandas as pd

from probekit import stats
from probekit.protocols import Words
from probekit.results import Table
from probekit_plugins.experiments.common.frames import listed, ranges, tidy
from probekit_plugins.experiments.common.pools import BANDS, Pools

ALPHA = 0.01
BAND_STEPS = tuple(pairwise(BANDS))
_MONO_POLY = ("mono", "poly-rand")


def paper_groups(pools: Pools) -> dict[tuple[str, ...], Words]:
    """The paper corrects over one family: mono/poly and the steps between bands, all on poly-rand."""
    groups: dict[tuple[str, ...], Words] = {(pool, ""): pools.by_pool[pool] for pool in _MONO_POLY}
    return groups | {("poly-rand", band): words for band, words in pools.by_band.get("poly-rand", {}).items()}


def paper_tests(words: pd.DataFrame) -> pd.DataFrame:
    """`words` holds at least `paper_groups`, under the columns pool and band."""
    pools, bands = words[words.band == ""], words[(words.band != "") & (words.pool == "poly-rand")]
    return corrected([*between(pools, "pool", [_MONO_POLY]), *between(bands, "band", BAND_STEPS)], "paper")


def between(words: pd.DataFrame, column: str, pairs: Sequence[tuple[str, str]]) -> Iterator[dict[str, Any]]:
    for (corpus, encoder, layer), rows in words.groupby(["corpus", "encoder", "layer"], sort=False):
        values = {name: part.dropna() for name, part in rows.groupby(column).selfsim}
        for first, second in pairs:
            if first in values and second in values:
                test, p = stats.compare_groups(values[first], values[second])
                gap = values[first].mean() - values[second].mean()
                keys = {
                    "corpus": corpus,
                    "encoder": encoder,
                    "layer": layer,
                    "first": first,
                    "second": second,
                }
                yield keys | {"difference": gap, "test": test, "p": p}


def corrected(tests: Sequence[Mapping[str, Any]], family: str) -> pd.DataFrame:
    """Benjamini-Hochberg, over one family for each corpus and encoder."""
    columns = ["corpus", "encoder", "family", "layer", "first", "second", "difference", "test", "p"]
    frame = tidy(({**test, "family": family} for test in tests), columns)
    frame["p_adjusted"] = frame.groupby(["corpus", "encoder"]).p.transform(stats.adjust_fdr)
    frame["significant"] = frame.p_adjusted < ALPHA
    return frame


def overview(tests: pd.DataFrame) -> Table:
    rows = []
    for (corpus, encoder, family, first, second), part in tests.groupby(
        ["corpus", "encoder", "family", "first", "second"], sort=False
    ):
        real = part[part.significant]
        rows.append(
            {
                "corpus": corpus,
                "encoder": encoder,
                "family": family,
                "groups": f"{first} and {second}",
                "layers tested": int(part.p.notna().sum()),
                "first is higher at": ranges(list(real[real.difference > 0].layer)),
                "second is higher at": ranges(list(real[real.difference < 0].layer)),
            }
        )
    caption = (
        "Significant differences: two-sided t-tests where Shapiro-Wilk accepts both groups, and otherwise "
        f"Mann-Whitney, with Benjamini-Hochberg at {ALPHA} over each family, corpus and encoder."
    )
    return Table(caption, pd.DataFrame(rows))


def where_significant(tests: pd.DataFrame, corpus: str, encoder: str, first: str, second: str) -> str:
    """Such as "low is significantly above mid at layers 1 to 12"."""
    wanted = {"corpus": corpus, "encoder": encoder, "first": first, "second": second}
    rows = tests[(tests[list(wanted)] == pd.Series(wanted)).all(axis=1)]
    if rows.p.isna().all():
        return f"there are too few words to test {first} against {second}"
    above, below = (list(rows[rows.significant & (sign * rows.difference > 0)].layer) for sign in (1, -1))
    sides = [f"{side} {second} at {ranges(at)}" for side, at in (("above", above), ("below", below)) if at]
    return (
        f"{first} is significantly {', and '.join(sides)}"
        if sides
        else f"{first} and {second} do not differ significantly"
    )


def where_ordered(means: pd.DataFrame, column: str, order: Sequence[str]) -> str:
    """Such as "low > mid > high holds at layers 1 to 12", for one corpus and encoder."""
    table = means.pivot(index="layer", columns=column, values="selfsim").reindex(columns=order)
    if empty := [group for group in order if table[group].isna().all()]:
        return f"{' > '.join(order)} cannot be checked, with no words in {listed(empty)}"
    holds = (table.diff(axis=1).iloc[:, 1:] < 0).all(axis=1)
    return f"{' > '.join(order)} holds at {ranges([layer for layer in means.layer.unique() if holds[layer]])}"
