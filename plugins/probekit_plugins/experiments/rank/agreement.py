"""Whether the words differ in polysemy, and how the scores relate to frequency and to reference counts."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd
import scipy
from numpy.typing import ArrayLike

from probekit import Array
from probekit.analysis import correlations, stats
from probekit.analysis.correlations import rank_correlations, small_interval, spearman
from probekit.analysis.frames import estimated
from probekit.analysis.standings import Measure, Standing, standings
from probekit.analysis.stats import Estimate

WITH_FREQUENCY = "polysemy with frequency"
WITH_REFERENCE = "polysemy with reference"
BASELINE = "frequency with reference"
GAIN = "polysemy's gain over frequency"
PARTIAL = "polysemy with reference, frequency held fixed"
FITTED = "fitted predictor with reference"
ACCURACY = "fitted mono/poly accuracy"
MAJORITY = "majority mono/poly accuracy"


def equal_scores_p(ranking: pd.DataFrame) -> float:
    """Welch's ANOVA of the words' scores, with standard errors recovered from their intervals."""
    scores, freedom, count = ranking.polysemy, ranking.usages - 1, len(ranking)
    errors = (ranking.high - scores) / scipy.stats.t.ppf(0.975, freedom)
    weights = 1 / np.maximum(errors**2, 1e-12)
    between = (weights * (scores - np.average(scores, weights=weights)) ** 2).sum() / (count - 1)
    uncertainty = ((1 - weights / weights.sum()) ** 2 / freedom).sum() / (count**2 - 1)
    statistic = between / (1 + 2 * (count - 2) * uncertainty)
    return float(scipy.stats.f.sf(statistic, count - 1, 1 / (3 * uncertainty)))


def measures(ranking: pd.DataFrame, seed: int) -> Iterator[dict[str, Any]]:
    """Spearman's rho, except for the two accuracies. A measure with no value is left out."""
    for name, estimate in _estimates(ranking, seed):
        if np.isfinite(estimate.value):
            yield {"measure": name} | estimated("value", estimate) | {"p": estimate.p}


def _estimates(ranking: pd.DataFrame, seed: int) -> Iterator[tuple[str, Estimate]]:
    yield WITH_FREQUENCY, spearman(ranking.polysemy, ranking.frequency, seed)
    if "reference" not in ranking:
        return
    known = ranking.dropna(subset=["polysemy", "reference"])
    yield WITH_REFERENCE, spearman(known.polysemy, known.reference, seed)
    yield BASELINE, spearman(known.frequency, known.reference, seed)
    gain, partial = beyond_baseline(known.polysemy, known.frequency, known.reference, seed)
    yield from ((GAIN, gain), (PARTIAL, partial))
    if "predicted_senses" in ranking and len(known):
        poly = known.reference > 1
        yield FITTED, spearman(known.predicted_senses, known.reference, seed)
        yield ACCURACY, stats.proportion(int((known.predicted_polysemous == poly).sum()), len(known))
        yield MAJORITY, stats.proportion(int(max(poly.sum(), (~poly).sum())), len(known))


def against_reference(ranking: pd.DataFrame, seed: int) -> list[Standing]:
    if "reference" not in ranking:
        return []
    known = ranking.dropna(subset="reference").rename(columns={"reference": "gold"})
    measures = {
        "polysemy": Measure(f"rho of {WITH_REFERENCE}", "spearman"),
        "predicted_senses": Measure(f"rho of the {FITTED}", "spearman", is_fitted=True),
    }
    return [
        standing
        for column, measure in measures.items()
        if column in known
        for standing in standings(known.assign(value=known[column]), measure, [], seed)
    ]


def beyond_baseline(x: ArrayLike, baseline: ArrayLike, y: ArrayLike, seed: int) -> tuple[Estimate, Estimate]:
    """How far x's rho with y is above the baseline's, and x's rho with y when the baseline is held fixed."""
    columns = np.array(stats.complete(x, baseline, y))
    if (n := columns.shape[1]) < 5:
        return (Estimate(np.nan, np.nan, np.nan, n),) * 2
    ours, theirs, shared, partial = map(float, _rhos(*columns))
    if correlations.can_be_resampled(*columns):
        our_draws, their_draws, _, partial_draws = _rhos(*columns[:, stats.resamples(n, seed)])
        bounds = stats.interval(our_draws - their_draws), stats.interval(partial_draws)
    else:
        bounds = _zou_interval(ours, theirs, shared, n), small_interval(partial, n - 1)
    return Estimate(ours - theirs, *bounds[0], n), Estimate(partial, *bounds[1], n)


def _rhos(x: Array, baseline: Array, y: Array) -> tuple[Array, Array, Array, Array]:
    """Of x with y, the baseline with y, x with the baseline, and x with y when the baseline is held fixed."""
    ours, theirs, shared = (rank_correlations(*pair) for pair in ((x, y), (baseline, y), (x, baseline)))
    with np.errstate(invalid="ignore", divide="ignore"):
        partial = (ours - shared * theirs) / np.sqrt((1 - shared**2) * (1 - theirs**2))
    return ours, theirs, shared, partial


def _zou_interval(first: float, second: float, shared: float, n: int) -> tuple[float, float]:
    """For the difference of two correlations that share a variable, from their own intervals (Zou, 2007)."""
    if n <= correlations.MOST_FOR_EXACT:
        return np.nan, np.nan
    scale = (1 - first**2) * (1 - second**2)
    covariance = (shared - first * second / 2) * (1 - first**2 - second**2 - shared**2) + shared**3
    link = np.clip(covariance / scale, -1, 1) if scale > 1e-9 else 0
    a, b = (np.abs(np.subtract(small_interval(rho, n), rho)) for rho in (first, second))
    below, above = np.sqrt((a - b[::-1]) ** 2 + 2 * (1 - link) * a * b[::-1])
    return float(first - second - below), float(first - second + above)
