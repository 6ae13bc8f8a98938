"""The clusterer behind `probekit senses`. Unlike a silhouette, it can answer "one cluster"."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from probekit import Clustering, Points, Undefined, option
from probekit.protocols import Array
from probekit.traits import Range, SearchSpace
from probekit_plugins.clusterers.agglomerative import Agglomerative

_USAGES_PER_START = 4
_MAX_PASSES = 20


@dataclass
class Merging:
    """Cuts Ward's tree finely, then merges the most alike clusters while their mean cosine is high enough.

    The threshold suits vectors that were standardised on a background sample, where 0 means unrelated.
    """

    threshold: float = option(
        0.35, "Clusters less alike than this stay apart, so higher finds more senses.", ge=-1, le=1
    )
    min_size: int = option(3, "Smaller clusters always merge.", ge=1)
    max_k: int = option(10, "The most clusters to start from.", ge=2)

    @property
    def min_usages(self) -> int:
        return max(2 * self.min_size, 3)

    def search_space(self) -> SearchSpace:
        return {"threshold": Range(0.0, 0.8), "min_size": Range(1, 10)}

    def cluster(self, points: Points, seed: int) -> Clustering:
        return self.at_thresholds(points, seed, [self.threshold])[0]

    def at_thresholds(self, points: Points, seed: int, thresholds: Sequence[float]) -> list[Clustering]:
        if len(points) < self.min_usages:
            raise Undefined(f"there are fewer than {self.min_usages} usages")
        unit = points.unit_vectors
        start = _settle(unit, self._fine_cut(Points(unit), seed))
        return [
            Clustering(_settle(unit, self._merged(unit, start, threshold)), "cosine")
            for threshold in thresholds
        ]

    def _fine_cut(self, unit: Points, seed: int) -> Array:
        if (distinct := unit.distinct()) < 2:
            raise Undefined("all usages have the same vector")
        clusters = max(2, min(self.max_k, len(unit) // _USAGES_PER_START, distinct))
        return Agglomerative("ward", "euclidean", clusters).cluster(unit, seed).labels

    def _merged(self, unit: Array, labels: Array, threshold: float) -> Array:
        while labels.max() > 0:
            sizes = np.bincount(labels)
            # The mean cosine between two clusters is the product of their mean unit vectors.
            means = _sums(unit, labels) / sizes[:, None]
            alike = means @ means.T
            np.fill_diagonal(alike, -np.inf)
            too_small = sizes.min() < self.min_size
            if not too_small and alike.max() < threshold:
                break
            first = sizes.argmin() if too_small else alike.max(axis=1).argmax()
            labels = _renumbered(np.where(labels == first, alike[first].argmax(), labels))
        return labels


def _settle(unit: Array, labels: Array) -> Array:
    """Move each point to the cluster whose centre has the highest cosine with it, until none moves."""
    for _ in range(_MAX_PASSES):
        sums = _sums(unit, labels)
        nearest = (unit @ sums.T / np.maximum(np.linalg.norm(sums, axis=1), 1e-6)).argmax(axis=1)
        if (nearest == labels).all():
            break
        labels = _renumbered(nearest)
    return labels


def _sums(unit: Array, labels: Array) -> Array:
    return np.eye(labels.max() + 1)[labels].T @ unit


def _renumbered(labels: Array) -> Array:
    return np.unique(labels, return_inverse=True)[1]
