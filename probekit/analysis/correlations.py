"""Spearman's rho, with intervals and p-values that hold for small samples."""

from functools import cache
from itertools import permutations

import numpy as np
import scipy
from numpy.typing import ArrayLike

from probekit.analysis.stats import (
    LEAST_FOR_BOOTSTRAP,
    LEAST_OF_A_KIND,
    Estimate,
    complete,
    interval,
    resamples,
)
from probekit.points import Array

MOST_FOR_EXACT = 9
_SIMULATED = 4000


def rank_correlations(x: Array, y: Array) -> Array:
    """Spearman's rho along the last axis. It is missing where either side is constant."""
    a, b = (scipy.stats.rankdata(side, axis=-1) - (side.shape[-1] + 1) / 2 for side in (x, y))
    with np.errstate(invalid="ignore", divide="ignore"):
        return (a * b).sum(axis=-1) / np.sqrt((a * a).sum(axis=-1) * (b * b).sum(axis=-1))


def spearman(x: ArrayLike, y: ArrayLike, seed: int) -> Estimate:
    """Over the pairs that have both values."""
    a, b = complete(x, y)
    if (n := len(a)) < 3 or np.ptp(a) == 0 or np.ptp(b) == 0:
        return Estimate(np.nan, np.nan, np.nan, n)
    rho, p = map(float, scipy.stats.spearmanr(a, b))
    if n <= MOST_FOR_EXACT:
        first, second = (scipy.stats.rankdata(side) - (n + 1) / 2 for side in (a, b))
        p = float(np.mean(np.abs(first[_orders(n)] @ second) >= abs(first @ second)))
    else:
        # The t approximation falls to zero, but p is at least the share of permutations within ties.
        ties = max(scipy.special.gammaln(np.unique(side, return_counts=True)[1] + 1).sum() for side in (a, b))
        p = min(1.0, max(p, 2 * float(np.exp(ties - scipy.special.gammaln(n + 1)))))
    if can_be_resampled(a, b):
        drawn = resamples(n, seed)
        return Estimate(rho, *interval(rank_correlations(a[drawn], b[drawn])), n, p)
    low, high = small_interval(rho, n)
    # The test allows for ties and the interval does not, so the test decides whether it includes zero.
    return Estimate(rho, *((min(low, 0.0), max(high, 0.0)) if p > 0.05 else (low, high)), n, p)


def can_be_resampled(*columns: Array) -> bool:
    """Whether there are enough values, and few enough ties, for a bootstrap."""
    commonest = max(np.unique(column, return_counts=True)[1].max() for column in columns)
    return len(columns[0]) >= max(LEAST_FOR_BOOTSTRAP, commonest + LEAST_OF_A_KIND)


def small_interval(rho: float, n: int) -> tuple[float, float]:
    """The 95% interval of a rho from too few pairs for a bootstrap."""
    if not np.isfinite(rho):
        return np.nan, np.nan
    if n <= MOST_FOR_EXACT:
        true, least, most = _likely_values(n)
        fitting = true[(least - 1e-9 <= rho) & (rho <= most + 1e-9)]
        return float(fitting.min(initial=rho)), float(fitting.max(initial=rho))
    # Fisher's z with the error of Bonett and Wright (2000). A perfect order counts as half a swap from it.
    near = np.clip(rho, -1 + 6 / (n**3 - n), 1 - 6 / (n**3 - n))
    low, high = np.tanh(np.arctanh(near) + np.array([-1.96, 1.96]) * np.sqrt((1 + near**2 / 2) / (n - 3)))
    return float(min(low, rho)), float(max(high, rho))


@cache
def _likely_values(n: int) -> Array:
    """Each true rho, with the shortest range that holds 95% of the sample rhos of n normal pairs."""
    x, noise = np.random.default_rng(0).normal(size=(2, _SIMULATED, n))
    rows, held = [], round(0.95 * _SIMULATED)
    for true in np.linspace(0, 1, 101):
        slope = min(2 * np.sin(np.pi * true / 6), 1)
        draws = np.sort(rank_correlations(x, slope * x + np.sqrt(1 - slope**2) * noise)).round(10)
        # Of equally short ranges, the one nearest to the true rho's end of the scale.
        start = _SIMULATED - held - 1 - (draws[held:] - draws[:-held]).round(9)[::-1].argmin()
        rows += [(true, draws[start], draws[start + held]), (-true, -draws[start + held], -draws[start])]
    return np.array(rows).T


@cache
def _orders(n: int) -> Array:
    return np.array(list(permutations(range(n))), np.int8)
