"""Intervals, tests and agreement scores. Intervals are 95%, and every resampling is seeded."""

import warnings
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy import stats

from probekit.points import NOISE
from probekit.protocols import Array

RESAMPLES = 2000


class Estimate(NamedTuple):
    value: float
    low: float
    high: float
    n: int
    p: float = np.nan

    def __str__(self) -> str:
        if not np.isfinite(self.value):
            return "undefined for these words"
        interval = f" (95% interval {self.low:z.2f} to {self.high:z.2f})" if np.isfinite(self.low) else ""
        return f"{self.value:z.2f}{interval}"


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
    """The mean of the values that are not missing, with a percentile bootstrap interval."""
    (kept,) = _complete(values)
    if len(kept) < 2:
        return Estimate(float(kept[0]) if len(kept) else np.nan, np.nan, np.nan, len(kept))
    return Estimate(float(kept.mean()), *interval(kept[resamples(len(kept), seed)].mean(axis=1)), len(kept))


def paired_difference(first: ArrayLike, second: ArrayLike, seed: int) -> Estimate:
    """The mean of first minus second over the same items, with the p-value of a sign-flip test."""
    (differences,) = _complete(np.asarray(first, dtype=float) - np.asarray(second, dtype=float))
    estimate = mean(differences, seed)
    if estimate.n < 2:
        return estimate
    signs = np.random.default_rng(seed).choice([-1.0, 1.0], size=(RESAMPLES, estimate.n))
    as_large = np.abs(signs @ differences) >= abs(differences.sum()) - 1e-12
    return estimate._replace(p=float((as_large.sum() + 1) / (RESAMPLES + 1)))


def difference(first: ArrayLike, second: ArrayLike, seed: int) -> Estimate:
    """The mean of one sample minus that of an independent one."""
    (a,), (b,) = _complete(first), _complete(second)
    if min(len(a), len(b)) < 2:
        return Estimate(np.nan, np.nan, np.nan, len(a))
    draws = a[resamples(len(a), seed)].mean(axis=1) - b[resamples(len(b), seed + 1)].mean(axis=1)
    return Estimate(float(a.mean() - b.mean()), *interval(draws), len(a))


def placements(higher: Array, lower: Array) -> tuple[Array, Array]:
    """For each item, the share of the other group that it is ordered rightly with. Both average to AUC."""
    right = (higher[:, None] > lower) + 0.5 * (higher[:, None] == lower)
    return right.mean(axis=1), right.mean(axis=0)


def from_placements(higher: Array, lower: Array) -> Estimate:
    """An AUC, or a paired difference of two, with the interval of DeLong et al. (1988). p tests zero."""
    value = float(higher.mean())
    error = float(np.sqrt(higher.var(ddof=1) / len(higher) + lower.var(ddof=1) / len(lower)))
    p = float(2 * stats.norm.sf(abs(value) / error)) if error else float(value == 0)
    return Estimate(value, value - 1.96 * error, value + 1.96 * error, len(higher) + len(lower), p)


def proportion(hits: int, n: int) -> Estimate:
    """A share, with Wilson's interval."""
    bounds = stats.binomtest(hits, n).proportion_ci(method="wilson")
    return Estimate(hits / n, float(bounds.low), float(bounds.high), n)


def rank_correlations(x: Array, y: Array) -> Array:
    """Spearman's rho along the last axis. It is missing where either side is constant."""
    a, b = (stats.rankdata(side, axis=-1) - (side.shape[-1] + 1) / 2 for side in (x, y))
    with np.errstate(invalid="ignore", divide="ignore"):
        return (a * b).sum(axis=-1) / np.sqrt((a * a).sum(axis=-1) * (b * b).sum(axis=-1))


def spearman(x: ArrayLike, y: ArrayLike, seed: int) -> Estimate:
    """Spearman's rho over the pairs that have both values, with its p-value and a bootstrap interval."""
    a, b = _complete(x, y)
    if len(a) < 3 or np.ptp(a) == 0 or np.ptp(b) == 0:
        return Estimate(np.nan, np.nan, np.nan, len(a))
    result = stats.spearmanr(a, b)
    drawn = resamples(len(a), seed)
    low, high = interval(rank_correlations(a[drawn], b[drawn]))
    return Estimate(float(result.statistic), low, high, len(a), float(result.pvalue))


def compare_groups(first: ArrayLike, second: ArrayLike) -> tuple[str, float]:
    """The test's name and two-sided p-value: a t-test if Shapiro-Wilk accepts both, else Mann-Whitney."""
    (a,), (b,) = _complete(first), _complete(second)
    if min(len(a), len(b)) < 3 or np.ptp(np.concatenate([a, b])) == 0:
        return "too few values", np.nan
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")
        if stats.shapiro(a).pvalue > 0.05 and stats.shapiro(b).pvalue > 0.05:
            return "t-test", float(stats.ttest_ind(a, b).pvalue)
    return "mann-whitney", float(stats.mannwhitneyu(a, b, alternative="two-sided").pvalue)


def adjust_fdr(p_values: ArrayLike) -> Array:
    """Benjamini-Hochberg adjusted p-values. Missing ones stay missing, and are not part of the family."""
    adjusted = np.array(p_values, dtype=float)
    known = np.isfinite(adjusted)
    if known.any():
        adjusted[known] = stats.false_discovery_control(adjusted[known])
    return adjusted


def adjusted_rand(senses: Sequence[Any] | Array, labels: Array) -> float:
    """The adjusted Rand index. Each noise point counts as a cluster of its own."""
    table = _contingency(senses, labels)
    both, gold, found = (
        float((counts * (counts - 1)).sum()) / 2 for counts in (table, table.sum(axis=1), table.sum(axis=0))
    )
    if both == gold == found:
        return 1.0
    expected = gold * found / (len(labels) * (len(labels) - 1) / 2)
    return (both - expected) / ((gold + found) / 2 - expected)


def b_cubed(senses: Sequence[Any] | Array, labels: Array) -> float:
    """The harmonic mean of B-cubed precision and recall. Each noise point counts as a cluster of its own."""
    table = _contingency(senses, labels)
    precision = (table**2 / table.sum(axis=0)).sum() / len(labels)
    recall = (table**2 / table.sum(axis=1, keepdims=True)).sum() / len(labels)
    return float(2 * precision * recall / (precision + recall))


def _contingency(senses: Sequence[Any] | Array, labels: Array) -> Array:
    apart = np.where(labels == NOISE, -1 - np.arange(len(labels)), labels)
    rows, columns = (np.unique(side, return_inverse=True)[1] for side in (np.asarray(senses), apart))
    table = np.zeros((rows.max() + 1, columns.max() + 1))
    np.add.at(table, (rows, columns), 1)
    return table


def _complete(*columns: ArrayLike) -> list[Array]:
    arrays = [np.asarray(column, dtype=float) for column in columns]
    known = np.all([np.isfinite(array) for array in arrays], axis=0)
    return [array[known] for array in arrays]
