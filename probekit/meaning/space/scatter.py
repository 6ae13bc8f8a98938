"""Covariances that are gathered a word at a time, for fitting a lens and its map to definitions."""

from typing import Any

import numpy as np

from probekit.points import Array

#: Beyond this many usages, a sense counts for no more in a fit.
FULL_WEIGHT_USAGES = 10
_ROWS_AT_ONCE = 2048


class Products:
    """The sum of rows' outer products. Rows wait for a batch, as a word's few would not repay the work."""

    def __init__(self) -> None:
        self._waiting: list[tuple[Array, Array]] = []
        self._sum: Any = 0.0
        self.weight = 0.0

    def add(self, rows: Array, weight: float, others: Array | None = None) -> None:
        """Each row is multiplied by its row of `others`, or else by itself."""
        self._waiting.append((rows, rows if others is None else others))
        self.weight += weight
        if sum(len(rows) for rows, _ in self._waiting) >= _ROWS_AT_ONCE:
            self.total()

    def total(self) -> Any:
        if self._waiting:
            rows, others = map(np.vstack, zip(*self._waiting, strict=True))
            self._sum, self._waiting = self._sum + rows.T @ others, []
        return self._sum

    def mean(self) -> Any:
        return self.total() / self.weight


def deviations(variances: Array, centre: Array) -> Array:
    """Infinite for a dimension that varies only by rounding, which must not be blown up into a signal."""
    found = np.sqrt(np.maximum(variances, 0))
    return np.where(found > 1e-5 * np.abs(centre).mean(), found, np.inf)


def with_fixed_signs(axes: Array) -> Array:
    """An eigenvector's sign is arbitrary, and would differ from one machine to another."""
    return np.asarray(axes * np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])]))
