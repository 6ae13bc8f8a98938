"""Covariances that are accumulated a word at a time, for fitting a lens and its map to definitions."""

from typing import Any

import numpy as np

from probekit.points import Array

#: A sense's weight in a fit is its number of usages, up to this many.
FULL_WEIGHT_USAGES = 10
_ROWS_AT_ONCE = 2048


class Products:
    """A weighted mean of outer products. Rows are batched, as multiplying a few at a time is slow."""

    def __init__(self) -> None:
        self._waiting: list[tuple[Array, Array]] = []
        self._sum: Any = 0.0
        self.weight = 0.0

    def add(self, rows: Array, weight: float, others: Array | None = None) -> None:
        """Each row is multiplied by its row of `others`, or else by itself."""
        self._waiting.append((rows, rows if others is None else others))
        self.weight += weight
        if sum(len(rows) for rows, _ in self._waiting) >= _ROWS_AT_ONCE:
            self._flush()

    def mean(self) -> Array:
        self._flush()
        return np.asarray(self._sum / max(self.weight, 1))

    def _flush(self) -> None:
        if self._waiting:
            rows, others = map(np.vstack, zip(*self._waiting, strict=True))
            self._sum, self._waiting = self._sum + rows.T @ others, []


def deviations(variances: Array, centre: Array) -> Array:
    """Standard deviations. A dimension that varies only by rounding gets infinity, and so z-scores of 0."""
    found = np.sqrt(np.maximum(variances, 0))
    return np.where(found > 1e-5 * np.abs(centre).mean(), found, np.inf)


def with_fixed_signs(axes: Array) -> Array:
    """An eigenvector's sign is arbitrary, and would differ from one machine to another."""
    return np.asarray(axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])]))
