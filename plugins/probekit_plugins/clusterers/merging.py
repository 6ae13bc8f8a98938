"""The clusterer behind `probekit senses`. Unlike a silhouette, it can answer "one cluster"."""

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
        0.35, "Clusters less alike than this stay apart. Higher finds more.", ge=-1, le=1
    )
    min_size: int = option(3, "Smaller clusters always merge.", ge=1)
    max_k: int = option(10, "The most clusters to start from.", ge=2)

    @property
    def min_usages(self) -> int:
        return max(2 * self.min_size, 3)

    def search_space(self) -> SearchSpace:
        return {"threshold": Range(0.0, 0.8), "min_size": Range(1, 10)}

    def cluster(self, points: Points, seed: int) -> Clustering:
        if len(points) < self.min_usages:
            raise Undefined(f"there are fewer than {self.min_usages} usages")
        distinct = points.distinct("cosine")
        if distinct < 2:
            raise Undefined("all usages have the same vector")
        unit = Points(points.vectors / np.linalg.norm(points.vectors, axis=1, keepdims=True))
        start = max(2, min(self.max_k, len(points) // _USAGES_PER_START, distinct))
        labels = _settle(points.cosines, Agglomerative("ward", "euclidean", start).cluster(unit, seed).labels)
        while labels.max() > 0:
            members = np.eye(labels.max() + 1)[labels]
            sizes = members.sum(axis=0)
            alike = members.T @ points.cosines @ members / np.outer(sizes, sizes)
            np.fill_diagonal(alike, -np.inf)
            too_small = sizes.min() < self.min_size
            if not too_small and alike.max() < self.threshold:
                break
            first = sizes.argmin() if too_small else alike.max(axis=1).argmax()
            labels = np.unique(np.where(labels == first, alike[first].argmax(), labels), return_inverse=True)[
                1
            ]
        return Clustering(_settle(points.cosines, labels), "cosine")


def _settle(cosines: Array, labels: Array) -> Array:
    """Move each point to the cluster whose centre has the highest cosine with it, until none moves."""
    for _ in range(_MAX_PASSES):
        members = np.eye(labels.max() + 1)[labels]
        sums = cosines @ members
        nearest = (sums / np.sqrt(np.maximum((members * sums).sum(axis=0), 1e-12))).argmax(axis=1)
        if (nearest == labels).all():
            break
        labels = np.unique(nearest, return_inverse=True)[1]
    return labels
