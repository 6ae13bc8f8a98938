"""The clusterer behind `probekit senses`. It can find one cluster, and leaves outliers unassigned."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from scipy.cluster import hierarchy
from scipy.spatial.distance import squareform

from probekit import NOISE, Clustering, Points, Range, SearchSpace, Undefined, option, unit
from probekit.meaning.space import INDUCER, mean_cosine
from probekit.protocols import Array


@dataclass
class Merging:
    """Average linkage: clusters are merged while their mean cosine is above a threshold.

    The threshold suits vectors that were standardised on a background sample, where 0 means unrelated.
    """

    threshold: float = option(
        INDUCER.threshold, "Less similar clusters stay apart, so higher finds more senses.", ge=-1, le=1
    )
    count: int | None = option(None, "Find exactly this many senses, whatever the threshold.", ge=1)
    min_size: int = option(3, "The smallest cluster. It grows slowly past 100 usages.", ge=1)

    constants = INDUCER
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
        tree, constants = _Tree(points), self.constants
        min_size = max(self.min_size, round(len(points) ** 0.5 * constants.min_size_per_root_of_usages))
        if self.count:
            # The user has fixed the number of senses, so only a point unrelated to all is left unassigned.
            return [self._reassigned(vectors, tree.cut_into(self.count, min_size), 0.0)] * len(thresholds)
        # If all of a word's usages are unusually similar, so are its senses. The threshold follows them.
        shift = constants.threshold_slope * (mean_cosine(vectors) - constants.typical_word_cosine)
        cuts = (tree.cut_at(each + shift, constants.threshold + shift, min_size) for each in thresholds)
        return [
            self._reassigned(vectors, labels, cut - constants.reassignment_margin) for labels, cut in cuts
        ]

    def _reassigned(self, vectors: Array, labels: Array, floor: float) -> Clustering:
        """Each point joins the nearest cluster, or none if its mean cosine with that is under `floor`."""
        for _ in range(self.constants.reassignment_passes):
            clusters = np.unique(labels[labels != NOISE])
            centroids = np.array([vectors[labels == cluster].mean(axis=0) for cluster in clusters])
            nearest = (vectors @ unit(centroids).T).argmax(axis=1)
            fits = (vectors * centroids[nearest]).sum(axis=1) >= floor
            if len(np.unique(nearest[fits])) < len(clusters):
                break
            labels = np.where(fits, nearest, NOISE)
        is_assigned = labels != NOISE
        renumbered = np.searchsorted(np.unique(labels[is_assigned]), labels)
        return Clustering(np.where(is_assigned, renumbered, NOISE), "cosine")


class _Tree:
    """The linkage tree, as a series of splits from the root down. A cluster needs `min_size` points."""

    def __init__(self, points: Points) -> None:
        distances = squareform(points.distances("cosine").clip(0), checks=False)
        self._merges = hierarchy.linkage(distances, "average")
        splits, sizes = self._merges[::-1], np.append(np.ones(len(points)), self._merges[:, 3])
        #: For each split: the mean cosine between its two parts, the size of the whole, and the parts' sizes.
        self._cosines = 1 - splits[:, 2]
        self._wholes = splits[:, 3]
        self._parts = sizes[splits[:, :2].astype(int)]

    def cut_at(self, cosine: float, default: float, min_size: int) -> tuple[Array, float]:
        """The labels, and the cosine that they were cut at.

        Above the default threshold, use the cut with the most clusters of at least `min_size`. Below it,
        split on regardless, since outliers gather there in clusters that are not senses.
        """
        counts = self._counts(min_size)
        most = min((self._cosines < cosine).sum(), np.flatnonzero(counts)[-1])
        fewest = min((self._cosines < default).sum(), most)
        splits = max(range(fewest, most + 1), key=lambda made: (counts[made], made))
        return self._labels(splits, min_size), min(cosine, np.append(self._cosines, 1)[splits])

    def cut_into(self, count: int, min_size: int) -> Array:
        """The highest cut with `count` clusters. `min_size` is lowered if no cut has that many."""
        smallest = next(size for size in range(min_size, 0, -1) if count in self._counts(size))
        return self._labels(int(np.argmax(self._counts(smallest) == count)), smallest)

    def _counts(self, min_size: int) -> Array:
        """The number of clusters after no split, one split, and so on."""
        gained = (self._parts >= min_size).sum(axis=1) - (self._wholes >= min_size)
        return np.append(1, 1 + gained.cumsum())

    def _labels(self, splits: int, min_size: int) -> Array:
        order = np.arange(len(self._merges), dtype=float)
        labels = hierarchy.fcluster(self._merges, len(order) - 1 - splits, "monocrit", monocrit=order)
        return np.where(np.bincount(labels)[labels] >= min_size, labels, NOISE)
