"""Tests between groups of words, and the groups' order, in words."""

from collections.abc import Sequence
from itertools import pairwise

import pandas as pd

from probekit.analysis.frames import grouped, matching
from probekit.present.wording import layers_in_words, listed
from probekit.results import Table
from probekit_plugins.experiments.monopoly.significance import ALPHA, PAIRED_T, WILCOXON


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
