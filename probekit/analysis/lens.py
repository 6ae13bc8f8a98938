"""The sense lens: a linear map onto the directions in which one word's senses differ."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from probekit.errors import ProbekitError
from probekit.points import Array
from probekit.protocols import Layer

#: Beyond this many usages, a sense's mean counts no more in the spread between senses.
FULL_WEIGHT_USAGES = 10
_RIDGE = 0.6
_ROWS_AT_ONCE = 2048


@dataclass(frozen=True, eq=False)
class Lens:
    """Calling it maps the mean of its layers. The usages of one sense then have a variance of about 1."""

    centre: Array
    projection: Array
    layers: Sequence[int]
    #: The encoder that it was fitted on, and what identifies its weights.
    encoder: str
    weights: str
    language: str | None = None
    lemmas: frozenset[str] = frozenset()
    #: As in `probekit.meaning.Space`.
    core_scale: float = 1.0
    #: What it was fitted on, and how it scored on lemmas that were left out.
    training: Mapping[str, Any] = field(default_factory=dict)
    #: Its file's name and hash, once it has been read from one.
    source: str = ""

    def __call__(self, vectors: Array, layers: Sequence[Layer]) -> Array:
        """From (usages, layers, dimensions) to (usages, the lens's dimensions)."""
        if vectors.shape[2] != len(self.centre):
            raise ProbekitError(
                f"The lens {self.source} is for vectors of width {len(self.centre)}, and these have "
                f"{vectors.shape[2]}. Train one for this encoder with `probekit train lens`."
            )
        mean = vectors[:, [list(layers).index(layer) for layer in self.layers]].mean(axis=1, dtype=float)
        return np.asarray((mean - self.centre) @ self.projection)


class _Products:
    """The sum of rows' outer products. Rows wait for a batch, as a word's few would not repay the work."""

    def __init__(self) -> None:
        self._waiting: list[Array] = []
        self._sum: Any = 0.0
        self.weight = 0.0

    def add(self, rows: Array, weight: float) -> None:
        self._waiting.append(rows)
        self.weight += weight
        if sum(map(len, self._waiting)) >= _ROWS_AT_ONCE:
            self.total()

    def total(self) -> Any:
        if self._waiting:
            rows, self._waiting = np.vstack(self._waiting), []
            self._sum = self._sum + rows.T @ rows
        return self._sum


class Scatter:
    """What a fit needs to know of any number of words, in the memory of two covariance matrices."""

    def __init__(self) -> None:
        self.within, self.between = _Products(), _Products()
        self.count = 0
        #: Of the vectors, and of their squares.
        self.sums: Any = 0.0

    def add(self, vectors: Array, senses: Sequence[str] | Array) -> None:
        """One word's usages."""
        vectors = np.asarray(vectors, float)
        _, labels, sizes = np.unique(senses, return_inverse=True, return_counts=True)
        means = np.array([vectors[labels == label].mean(axis=0) for label in range(len(sizes))])
        self.count += len(vectors)
        self.sums = self.sums + np.array([vectors.sum(axis=0), (vectors**2).sum(axis=0)])
        self.within.add(vectors - means[labels], len(vectors) - len(sizes))
        if len(sizes) > 1:
            weights = np.minimum(sizes, FULL_WEIGHT_USAGES)
            apart = means - np.average(means, axis=0, weights=weights)
            self.between.add(apart * np.sqrt(weights)[:, None], weights.sum())


def fit(parts: Sequence[Scatter], dimensions: int) -> tuple[Array, Array]:
    """A lens's centre and projection: discriminant analysis of z-scores, with the word taken out."""
    from scipy.linalg import eigh

    centre, squares = sum(part.sums for part in parts) / sum(part.count for part in parts)  # type: ignore[misc]
    deviation = np.sqrt(np.maximum(squares - centre**2, 0))
    # A dimension that varies only by rounding must not be blown up into a signal.
    scale = 1 / np.where(deviation > 1e-5 * np.abs(centre).mean(), deviation, np.inf)
    within, between = (
        sum(part.total() for part in kind)
        / max(sum(part.weight for part in kind), 1)
        * np.outer(scale, scale)
        for kind in ([part.within for part in parts], [part.between for part in parts])
    )
    if not within.any() or not between.any():
        raise ProbekitError(
            "A lens cannot be fitted, as the vectors do not vary both within senses and between them. It "
            "needs an encoder that reads the context, and senses with several usages."
        )
    width = len(centre)
    ridged = within + _RIDGE * np.trace(within) / width * np.eye(width)
    ratios, axes = eigh(between, ridged, subset_by_index=[max(width - dimensions, 0), width - 1])
    axes = (axes * ratios)[:, ::-1]
    # An eigenvector's sign is arbitrary, and would differ from one machine to another.
    axes *= np.sign(axes[np.abs(axes).argmax(axis=0), np.arange(axes.shape[1])])
    return centre, scale[:, None] * axes / np.sqrt(np.trace(axes.T @ within @ axes))
