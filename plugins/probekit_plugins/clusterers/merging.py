"""The clusterer behind `probekit senses`. It can answer "one cluster", and leaves odd points in none."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from probekit import Clustering, Points, Undefined, option
from probekit.meaning.space import mean_cosine
from probekit.points import NOISE, unit
from probekit.protocols import Array
from probekit.traits import Range, SearchSpace

_THRESHOLD = 0.35
#: A word whose usages are all more alike than usual has senses that are too. So the threshold follows the
#: word's mean cosine, by this share of its distance from the usual one.
_FOLLOWING, _USUAL_COSINE = 0.4, 0.43
#: How far below the threshold a point's mean cosine with a cluster may lie, and the point still join it.
_LEEWAY = 0.03
_PASSES = 3


@dataclass
class Merging:
    """Merges the most alike clusters while their mean cosine is high enough, which is average linkage.

    The threshold suits vectors that were standardised on a background sample, where 0 means unrelated.
    """

    threshold: float = option(
        _THRESHOLD, "Clusters less alike than this stay apart, so higher finds more senses.", ge=-1, le=1
    )
    count: int | None = option(None, "Find just so many senses, whatever the threshold.", ge=1)
    min_size: int = option(3, "The smallest cluster. It grows slowly past 100 usages.", ge=1)

    retired: ClassVar = {"max_k": "The number of clusters has no limit."}

    @property
    def min_usages(self) -> int:
        return max(2 * self.min_size, 3, self.count or 0)

    def search_space(self) -> SearchSpace:
        return {"threshold": Range(0.0, 0.8), "min_size": Range(1, 10)}

    def cluster(self, points: Points, seed: int) -> Clustering:
        return self.at_thresholds(points, seed, [self.threshold])[0]

    def at_thresholds(self, points: Points, seed: int, thresholds: Sequence[float]) -> list[Clustering]:
        if len(points) < self.min_usages:
            raise Undefined(f"there are fewer than {self.min_usages} usages")
        vectors = points.unit_vectors
        if Points(vectors).distinct() < 2:
            raise Undefined("all usages have the same vector")
        tree = _Tree(points)
        least = max(self.min_size, round(len(points) ** 0.5 / 3))
        if self.count:
            # The user has said what the senses are, so only a point unrelated to all of them is left out.
            labels = _settled(vectors, tree.cut_into(self.count, least), 0.0)
            return [Clustering(labels, "cosine") for _ in thresholds]
        shift = _FOLLOWING * (mean_cosine(vectors) - _USUAL_COSINE)
        cuts = (tree.cut_at(threshold + shift, _THRESHOLD + shift, least) for threshold in thresholds)
        return [Clustering(_settled(vectors, labels, cosine - _LEEWAY), "cosine") for labels, cosine in cuts]


class _Tree:
    """Average linkage, read from the root down as a series of splits. Only large parts count as clusters."""

    def __init__(self, points: Points) -> None:
        distances = squareform(points.distances("cosine").clip(0), checks=False)
        self._merges = hierarchy.linkage(distances, "average")
        splits, sizes = self._merges[::-1], np.append(np.ones(len(points)), self._merges[:, 3])
        #: For each split: the mean cosine between its two parts, the size of the whole, and the parts' sizes.
        self._cosines = 1 - splits[:, 2]
        self._wholes = splits[:, 3]
        self._parts = sizes[splits[:, :2].astype(int)]

    def cut_at(self, cosine: float, loosest: float, least: int) -> tuple[Array, float]:
        """The labels, and the cosine that they were cut at.

        Past `loosest`, it stops where clusters would only crumble. Before that it goes on, since odd points
        gather there in clusters that are no senses.
        """
        counts = self._counts(least)
        most = min((self._cosines < cosine).sum(), np.flatnonzero(counts)[-1])
        fewest = min((self._cosines < loosest).sum(), most)
        splits = max(range(fewest, most + 1), key=lambda made: (counts[made], made))
        return self._labels(splits, least), min(cosine, np.append(self._cosines, 1)[splits])

    def cut_into(self, count: int, least: int) -> Array:
        """The highest cut that leaves so many clusters, which have fewer than `least` points if they must."""
        smallest = next(size for size in range(least, 0, -1) if count in self._counts(size))
        return self._labels(int(np.argmax(self._counts(smallest) == count)), smallest)

    def _counts(self, least: int) -> Array:
        """The number of clusters after no split, one split, and so on."""
        gained = (self._parts >= least).sum(axis=1) - (self._wholes >= least)
        return np.append(1, 1 + gained.cumsum())

    def _labels(self, splits: int, least: int) -> Array:
        order = np.arange(len(self._merges), dtype=float)
        labels = hierarchy.fcluster(self._merges, len(order) - 1 - splits, "monocrit", monocrit=order)
        return np.where(np.bincount(labels)[labels] >= least, labels, NOISE)


def _settled(vectors: Array, labels: Array, floor: float) -> Array:
    """Each point moves to the nearest cluster, or to none if its mean cosine with that is under `floor`."""
    for _ in range(_PASSES):
        clusters = np.unique(labels[labels != NOISE])
        means = np.array([vectors[labels == cluster].mean(axis=0) for cluster in clusters])
        nearest = (vectors @ unit(means).T).argmax(axis=1)
        fits = (vectors * means[nearest]).sum(axis=1) >= floor
        if len(np.unique(nearest[fits])) < len(clusters):
            break
        labels = np.where(fits, nearest, NOISE)
    is_inside = labels != NOISE
    return np.where(is_inside, np.searchsorted(np.unique(labels[is_inside]), labels), NOISE)
