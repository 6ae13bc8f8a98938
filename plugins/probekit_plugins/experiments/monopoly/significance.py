"""Mono-Poly's tests between groups of words, at every layer, and their outcomes in words."""

import warnings
from collections.abc import Iterable, Mapping, Sequence
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
import scipy
from numpy.typing import ArrayLike

from probekit.analysis import stats
from probekit.analysis.frames import KEYS, grouped, matching, tidy
from probekit.analysis.pools import BANDS
from probekit.present.wording import layers_in_words, listed
from probekit.results import Table

ALPHA = 0.01
BAND_STEPS = tuple(pairwise(BANDS))
#: Values of the column `test`.
WELCH, PAIRED_T, WILCOXON, UNTESTED = "welch", "paired t-test", "wilcoxon", "too few values"


def between(
    words: pd.DataFrame, value: str, by: str, pairs: Sequence[tuple[str, str]], same_words: Sequence[str] = ()
) -> list[dict[str, Any]]:
    """A test for each pair of groups in the column `by`. It is paired among the groups in `same_words`."""
    tests = []
    for key, rows in grouped(words, KEYS):
        values = {name: group_rows.set_index("word")[value].dropna() for name, group_rows in rows.groupby(by)}
        for first, second in (pair for pair in pairs if set(pair) <= values.keys()):
            a, b = values[first], values[second]
            # Ready-made pools may share few words, and pairing would then lose the rest.
            mostly_shared = 2 * len(a.index.intersection(b.index)) > max(len(a), len(b))
            if mostly_shared and first in same_words and second in same_words:
                a, b = a.align(b, join="inner")
                test, p = compare_pairs(a, b)
            else:
                test, p = compare_groups(a, b)
            outcome = {"difference": a.mean() - b.mean(), "test": test, "p": p}
            tests.append(key | {"first": first, "second": second} | outcome)
    return tests


def compare_groups(first: ArrayLike, second: ArrayLike) -> tuple[str, float]:
    """Welch's test: Student's and Mann-Whitney's reject too often if the smaller group varies more."""
    (a,), (b,) = stats.complete(first), stats.complete(second)
    if min(len(a), len(b)) < 3 or np.ptp(np.concatenate([a, b])) == 0:
        return UNTESTED, np.nan
    with warnings.catch_warnings(action="ignore"):
        return WELCH, float(scipy.stats.ttest_ind(a, b, equal_var=False).pvalue)


def compare_pairs(first: ArrayLike, second: ArrayLike) -> tuple[str, float]:
    """A paired t-test if Shapiro-Wilk accepts the differences as normal, and otherwise Wilcoxon's."""
    a, b = stats.complete(first, second)
    if len(a) < 3 or (a == b).all():
        return UNTESTED, np.nan
    with warnings.catch_warnings(action="ignore"):
        if np.ptp(a - b) > 1e-12 and scipy.stats.shapiro(a - b).pvalue > 0.05:
            return PAIRED_T, float(scipy.stats.ttest_rel(a, b).pvalue)
        return WILCOXON, float(scipy.stats.wilcoxon(a, b).pvalue)


def corrected(tests: Iterable[Mapping[str, Any]], family: str) -> pd.DataFrame:
    """Benjamini-Hochberg, over one family for each corpus and encoder."""
    columns = ["corpus", "encoder", "family", "layer", "first", "second", "difference", "test", "p"]
    frame = tidy(({**test, "family": family} for test in tests), [*columns, "p_adjusted", "significant"])
    frame["p_adjusted"] = frame.groupby(["corpus", "encoder"]).p.transform(stats.adjust_fdr)
    return frame.assign(significant=frame.p_adjusted < ALPHA)


def overview(tests: pd.DataFrame) -> Table:
    rows = []
    for key, test_rows in grouped(tests, ["corpus", "encoder", "family", "first", "second"]):
        groups = {
            "groups": f"{key.pop('first')} and {key.pop('second')}",
            "layers tested": test_rows.p.count(),
        }
        above, below = map(layers_in_words, _sides(test_rows))
        rows.append(key | groups | {"first is higher at": above, "second is higher at": below})
    is_paired = tests.test.isin([PAIRED_T, WILCOXON]).any()
    paired = " Pools of the same words get a paired t-test or Wilcoxon's." if is_paired else ""
    caption = (
        f"Significant differences: two-sided Welch's t-tests, at a false discovery rate of {ALPHA} within "
        f"each family of tests, corpus and encoder.{paired}"
    )
    return Table(caption, pd.DataFrame(rows))


def where_significant(tests: pd.DataFrame, first: str, second: str) -> str:
    """Such as "low is significantly above mid at layers 1 to 12", for one corpus and encoder."""
    rows = matching(tests, first=first, second=second)
    if rows.p.isna().all():
        return f"there are too few words to test {first} against {second}"
    sides = zip(("above", "below"), _sides(rows), strict=True)
    if phrases := [f"{side} {second} at {layers_in_words(at)}" for side, at in sides if at]:
        return f"{first} is significantly {', and '.join(phrases)}"
    return f"{first} and {second} do not differ significantly"


def where_ordered(tests: pd.DataFrame, order: Sequence[str], are_falling: bool) -> str:
    """Such as "low > mid > high holds at layers 1 to 12", for one corpus, encoder and family of tests.

    Means often fall in order by chance at some layer, so every step must be significant.
    """
    chain = (" > " if are_falling else " < ").join(order)
    steps = {step: matching(tests, first=step[0], second=step[1]) for step in pairwise(order)}
    if untested := [" against ".join(step) for step, rows in steps.items() if rows.p.isna().all()]:
        return f"{chain} cannot be checked, with too few words to test {listed(untested)}"
    first, *others = (_sides(rows)[0 if are_falling else 1] for rows in steps.values())
    if layers := [layer for layer in first if all(layer in other for other in others)]:
        return f"{chain} holds at {layers_in_words(layers)}, where every step is significant"
    return f"{chain} is not established, as there is no layer at which every step is significant"


def _sides(tests: pd.DataFrame) -> list[list[int]]:
    return [list(tests.layer[tests.significant & (sign * tests.difference > 0)]) for sign in (1, -1)]
