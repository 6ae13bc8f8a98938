"""Tests between groups of words, and the groups' order, in words."""

from collections.abc import Sequence

import pandas as pd

from probekit.analysis.frames import grouped, matching
from probekit.analysis.significance import ALPHA, in_order
from probekit.present.wording import layers_in_words, listed
from probekit.results import Table


def overview(tests: pd.DataFrame) -> Table:
    rows = []
    for key, test_rows in grouped(tests, ["corpus", "encoder", "family", "first", "second"]):
        groups = {
            "groups": f"{key.pop('first')} and {key.pop('second')}",
            "layers tested": test_rows.p.count(),
        }
        above, below = map(layers_in_words, _sides(test_rows))
        rows.append(key | groups | {"first is higher at": above, "second is higher at": below})
    is_paired = tests.test.isin(["paired t-test", "wilcoxon"]).any()
    paired = " Pools of the same words get a paired t-test or Wilcoxon's." if is_paired else ""
    caption = (
        f"Significant differences: two-sided Welch's t-tests, with Benjamini-Hochberg at {ALPHA} over each "
        f"family, corpus and encoder.{paired}"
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


def where_ordered(means: pd.DataFrame, value: str, by: str, order: Sequence[str]) -> str:
    """Such as "low > mid > high holds at layers 1 to 12", for one corpus and encoder."""
    if empty := [group for group in order if means[value][means[by] == group].isna().all()]:
        return f"{' > '.join(order)} cannot be checked, with no words in {listed(empty)}"
    holds = in_order(means, value, by, order)
    return f"{' > '.join(order)} holds at {layers_in_words(list(holds.index[holds]))}"


def _sides(tests: pd.DataFrame) -> list[list[int]]:
    return [list(tests.layer[tests.significant & (sign * tests.difference > 0)]) for sign in (1, -1)]
