"""A grid search over one constant at a time, with the others at their shipped values."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import Any, NamedTuple

from probekit.analysis.stats import Estimate

Row = dict[str, Any]


class Grid(NamedTuple):
    values: Sequence[Any]
    #: The value that switches the constant off. None if the method cannot do without it.
    neutral: Any = None


def search(
    shipped: Any, grids: Mapping[str, Grid], measure: str, score: Callable[[Any], Estimate]
) -> list[Row]:
    """A row for each grid. `shipped` is a frozen dataclass of constants, and a higher `score` is better."""
    cached_score = cache(score)
    rows = []
    for name, grid in grids.items():
        own = getattr(shipped, name)
        # The shipped value comes first, so that it wins a tie.
        values = [own, *grid.values] if grid.neutral is None else [own, *grid.values, grid.neutral]
        scores = {value: cached_score(replace(shipped, **{name: value})) for value in values}
        best = max(scores, key=lambda value: scores[value].value)
        rows.append(row(name, own, best, measure, scores[own], scores[best], scores.get(grid.neutral)))
    return rows


def row(
    constant: str,
    shipped: Any,
    derived: Any,
    measure: str,
    score: Estimate,
    score_derived: Estimate,
    score_without: Estimate | None = None,
) -> Row:
    return {
        "constant": constant,
        "shipped": shipped,
        "derived": derived,
        "measure": measure,
        "score": score.value,
        "score_derived": score_derived.value,
        "score_without": score_without.value if score_without else float("nan"),
        "low": score.low,
        "high": score.high,
    }
