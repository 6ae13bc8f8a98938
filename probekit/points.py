"""What metrics and clusterers work on, and what clusterers return."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from probekit.errors import Undefined

Array = NDArray[Any]
NOISE = -1
# Vectors closer than this, relative to their squared length, differ only by float32 rounding.
_SAME = 1e-10


def unit(vectors: Array) -> Array:
    """Each vector, along the last axis, at length one. A zero vector stays zero."""
    from sklearn.preprocessing import normalize

    rows = np.asarray(vectors).reshape(-1, np.shape(vectors)[-1])
    return np.asarray(normalize(rows) if rows.size else rows).reshape(np.shape(vectors))


class Points:
    """One word's usages at one layer. Each distance matrix is computed once, and shared."""

    def __init__(self, vectors: Array | None = None, *, distances: Array | None = None) -> None:
        self._vectors = None if vectors is None else np.asarray(vectors, dtype=np.float64)
        self._given = None if distances is None else np.asarray(distances, dtype=np.float64)
        self._matrices: dict[str, Array] = {}

    def __len__(self) -> int:
        return len(self.vectors if self._given is None else self._given)

    @property
    def vectors(self) -> Array:
        if self._vectors is None:
            raise Undefined("it needs vectors, and there are only distances")
        return self._vectors

    @property
    def unit_vectors(self) -> Array:
        lengths = np.linalg.norm(self.vectors, axis=1, keepdims=True)
        if not lengths.all():
            raise Undefined("a vector is all zeros, so it has no cosine")
        return np.asarray(self.vectors / lengths)

    @cached_property
    def cosines(self) -> Array:
        vectors = self.unit_vectors
        return np.clip(vectors @ vectors.T, -1, 1)

    @cached_property
    def squared_distances(self) -> Array:
        centred = self.vectors - self.vectors.mean(axis=0)
        products = centred @ centred.T
        # In place, since 5,000 points take 200 MB for each copy.
        matrix = np.add.outer(np.diag(products), np.diag(products))
        products *= 2
        matrix -= products
        matrix[~(matrix > _SAME * np.vdot(self.vectors, self.vectors) / len(self))] = 0
        return matrix

    def distances(self, metric: str = "euclidean") -> Array:
        """The matrix for a SciPy metric. Points made from distances give those, whatever the metric."""
        if self._given is not None:
            return self._given
        if metric not in self._matrices:
            self._matrices[metric] = self._compute(metric)
        return self._matrices[metric]

    def _compute(self, metric: str) -> Array:
        if metric == "euclidean":
            return np.sqrt(self.squared_distances)
        if metric == "cosine":
            return np.where(self.cosines < 1 - _SAME, 1 - self.cosines, 0.0)
        from scipy.spatial.distance import pdist, squareform

        name: Any = metric
        return squareform(pdist(self.vectors, name))

    def distinct(self, metric: str = "euclidean") -> int:
        """How many different points there are."""
        return int((~np.tril(self.distances(metric) == 0, -1).any(axis=1)).sum())

    def within_squares(self, labels: Array) -> float:
        """The k-means loss: the sum of squared distances to each cluster's centre. Noise is left out."""
        members = _members(labels)
        sums = ((self.squared_distances @ members) * members).sum(axis=0)
        return float((sums / (2 * members.sum(axis=0))).sum())

    def silhouettes(self, labels: Array, metric: str) -> Array:
        """The silhouette of each point that is not noise. One alone in its cluster scores 0."""
        members = _members(labels)
        if members.shape[1] < 2:
            raise Undefined("there are fewer than two clusters")
        kept = labels != NOISE
        sums, is_member = (self.distances(metric) @ members)[kept], members[kept] > 0
        sizes = members.sum(axis=0)
        others = is_member @ sizes - 1
        inside = sums[is_member] / np.maximum(others, 1)
        outside = np.where(is_member, np.inf, sums / sizes).min(axis=1)
        scale = np.maximum(inside, outside)
        return np.where((others > 0) & (scale > 0), (outside - inside) / np.where(scale > 0, scale, 1), 0.0)


def _members(labels: Array) -> Array:
    present = np.flatnonzero(np.bincount(labels[labels != NOISE]))
    return (labels[:, None] == present).astype(np.float64)


@dataclass(frozen=True)
class Clustering:
    """A label from 0 up for each point, or `NOISE`. A clusterer that fails raises `Undefined` instead."""

    labels: Array
    #: The distance that the clusterer worked with, and that its silhouette is measured in.
    distance: str = "euclidean"
    #: The same method's labels with one cluster fewer, which separability needs.
    coarser: Array | None = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "labels", np.asarray(self.labels, dtype=np.int64))

    @property
    def k(self) -> int:
        return len(set(self.labels.tolist()) - {NOISE})

    @property
    def noise(self) -> float:
        """The share of points that are in no cluster."""
        return float(np.mean(self.labels == NOISE))
