"""Means, shares and differences, with 95% confidence intervals and two-sided tests. NaNs are left out."""

import warnings
from itertools import product
from typing import NamedTuple

import numpy as np
import scipy
from numpy.typing import ArrayLike

from probekit.points import Array

RESAMPLES = 2000
#: With fewer values than this, a percentile bootstrap is too narrow.
LEAST_FOR_BOOTSTRAP = 50
#: It is also too narrow when fewer values than this differ from the commonest.
LEAST_OF_A_KIND = 20
_MOST_FOR_ALL_SIGNS = 14


class Estimate(NamedTuple):
    value: float
    low: float
    high: float
    n: int
    p: float = np.nan

    def __str__(self) -> str:
        if not np.isfinite(self.value):
            return "undefined for these words"
        interval = f" (95% CI {self.low:z.2f} to {self.high:z.2f})" if np.isfinite(self.low) else ""
        return f"{self.value:z.2f}{interval}"

    def within(self, least: float, most: float) -> "Estimate":
        """With the interval cut to the values that are possible."""
        low, high = np.clip([self.low, self.high], least, most).tolist()
        return self._replace(low=low, high=high)


def resamples(n: int, seed: int) -> Array:
    """Bootstrap indices, of shape (RESAMPLES, n)."""
    return np.random.default_rng(seed).integers(n, size=(RESAMPLES, n), dtype=np.int32)


def interval(draws: Array) -> tuple[float, float]:
    """The middle 95% of the draws that have a value."""
    finite = draws[np.isfinite(draws)]
    if len(finite) < 2:
        return np.nan, np.nan
    low, high = np.percentile(finite, [2.5, 97.5])
    return float(low), float(high)


def mean(values: ArrayLike, seed: int) -> Estimate:
    """With a bootstrap interval, or Student's for a small sample. A few equal values get none."""
    (kept,) = complete(values)
    if len(kept) < 2:
        return Estimate(float(kept[0]) if len(kept) else np.nan, np.nan, np.nan, len(kept))
    if len(kept) < LEAST_FOR_BOOTSTRAP:
        return _student(kept.mean(), kept)._replace(p=np.nan)
    # SciPy warns if all the values are equal.
    with warnings.catch_warnings(action="ignore"):
        drawn = scipy.stats.bootstrap([kept], np.mean, n_resamples=RESAMPLES, method="percentile", rng=seed)
    low, high = drawn.confidence_interval
    return Estimate(float(kept.mean()), float(low), float(high), len(kept))


def share(values: ArrayLike, seed: int) -> Estimate:
    """The mean of values from 0 to 1, such as hits. Few hits or misses get Agresti and Coull's interval."""
    estimate, z = mean(values, seed), scipy.stats.norm.isf(0.025)
    rarer = estimate.n * min(estimate.value, 1 - estimate.value)
    if not estimate.n or (estimate.n >= LEAST_FOR_BOOTSTRAP and rarer >= LEAST_OF_A_KIND):
        return estimate
    centre = (estimate.value * estimate.n + z**2 / 2) / (estimate.n + z**2)
    margin = z * np.sqrt(centre * (1 - centre) / (estimate.n + z**2))
    return estimate._replace(low=centre - margin, high=centre + margin).within(0, 1)


def proportion(hits: float, n: float) -> Estimate:
    """A share, with Wilson's interval. Unlike SciPy's, it takes counts that are not whole."""
    z, value = scipy.stats.norm.isf(0.025), float(hits / n)
    centre, margin = np.array([hits + z**2 / 2, z * np.sqrt(hits * (1 - value) + z**2 / 4)]) / (n + z**2)
    return Estimate(value, min(centre - margin, value), max(centre + margin, value), round(n)).within(0, 1)


def proportion_in_clusters(hits: Array, clusters: Array) -> Estimate:
    """A share of rows that come in clusters, such as documents. The interval is for the effective n."""
    _, cluster_of, sizes = np.unique(clusters, return_inverse=True, return_counts=True)
    value, count = float(hits.mean()), len(sizes)
    # With no hits or no misses nothing shows how alike a cluster's rows are, so they count as copies.
    size = len(hits) ** 2 / (sizes**2).sum()
    if 0 < value < 1 and count > 1:
        variance = count / (count - 1) * (np.bincount(cluster_of, hits - value) ** 2).sum() / len(hits) ** 2
        few = (scipy.stats.t.isf(0.025, len(hits) - 1) / scipy.stats.t.isf(0.025, count - 1)) ** 2
        size = np.clip(few * value * (1 - value) / max(variance, 1e-12), size, max(few * len(hits), size))
    return proportion(value * size, size)._replace(value=value)


def paired_difference(first: ArrayLike, second: ArrayLike, seed: int) -> Estimate:
    """The mean of first minus second over the same items, with the p-value of a sign-flip test."""
    (differences,) = complete(np.asarray(first, dtype=float) - np.asarray(second, dtype=float))
    estimate = mean(differences, seed)
    if estimate.n < 2:
        return estimate
    if estimate.n <= _MOST_FOR_ALL_SIGNS:
        signs = np.array(list(product([1.0, -1.0], repeat=estimate.n)))
    else:
        drawn = np.random.default_rng(seed).choice([-1.0, 1.0], size=(RESAMPLES, estimate.n))
        signs = np.vstack([np.ones(estimate.n), drawn])
    return estimate._replace(p=float(np.mean(np.abs(signs @ differences) >= abs(differences.sum()) - 1e-12)))


def difference(first: ArrayLike, second: ArrayLike, seed: int) -> Estimate:
    """The mean of one sample minus that of an independent one. Small samples get Welch's interval."""
    (a,), (b,) = complete(first), complete(second)
    if min(len(a), len(b)) < 2:
        return Estimate(np.nan, np.nan, np.nan, len(a))
    if min(len(a), len(b)) < LEAST_FOR_BOOTSTRAP:
        return _student(a.mean() - b.mean(), a, b)._replace(n=len(a), p=np.nan)
    draws = a[resamples(len(a), seed)].mean(axis=1) - b[resamples(len(b), seed + 1)].mean(axis=1)
    return Estimate(float(a.mean() - b.mean()), *interval(draws), len(a))


def _student(value: float, *samples: Array) -> Estimate:
    """A t interval and test, for a value whose variance is the sum of the samples' means' variances."""
    sizes = np.array([len(sample) for sample in samples])
    if not any(np.ptp(sample) > 1e-12 * np.abs(sample).max() for sample in samples):
        return Estimate(float(value), np.nan, np.nan, int(sizes.sum()), np.nan if value else 1.0)
    variances = np.array([sample.var(ddof=1) for sample in samples]) / sizes
    error, freedom = np.sqrt(variances.sum()), variances.sum() ** 2 / (variances**2 / (sizes - 1)).sum()
    return t_test(value, error, freedom, int(sizes.sum()))


def t_test(value: float, error: float, freedom: float, n: int) -> Estimate:
    """Student's confidence interval and two-sided test, from a standard error and degrees of freedom."""
    margin = error * scipy.stats.t.isf(0.025, freedom)
    p = 2 * scipy.stats.t.sf(abs(value) / error, freedom)
    return Estimate(float(value), float(value - margin), float(value + margin), n, float(p))


def adjust_fdr(p_values: ArrayLike) -> Array:
    """Benjamini-Hochberg adjusted p-values. Missing ones stay missing, and are not part of the family."""
    adjusted = np.array(p_values, dtype=float)
    known = np.isfinite(adjusted)
    if known.any():
        adjusted[known] = scipy.stats.false_discovery_control(adjusted[known])
    return adjusted


def complete(*columns: ArrayLike) -> list[Array]:
    """The columns, without the rows in which any of them is missing."""
    arrays = [np.asarray(column, dtype=float) for column in columns]
    known = np.all([np.isfinite(array) for array in arrays], axis=0)
    return [array[known] for array in arrays]
