"""The metrics of change: distances between two groups of a word's usages."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from probekit import NOISE, Clustering, Points, Undefined
from probekit.meaning.change import Distance, prototype_distances, side_means
from probekit.protocols import Array

_NEIGHBOURS = 12


class _BetweenGroups(ABC):
    needs_clustering = True

    @abstractmethod
    def of_splits(self, points: Points) -> Distance: ...

    def measure(self, points: Points, clustering: Clustering | None) -> float:
        """With more than two clusters, the mean distance of each from the rest."""
        if not clustering or clustering.k < 2:
            raise Undefined("there are fewer than two groups")
        kept = clustering.labels != NOISE
        membership = np.unique(clustering.labels[kept])[:, None] == clustering.labels
        if np.isnan(value := self.of_splits(points)(membership, kept & ~membership).mean()):
            raise Undefined("a group has only one usage")
        return float(value)


@dataclass
class PrototypeDistance(_BetweenGroups):
    """The cosine distance between the means of seven usages of each group, estimated from all of them."""

    def of_splits(self, points: Points) -> Distance:
        return lambda first, second: prototype_distances(points.unit_vectors, first, second)[0]


@dataclass
class MeanDistance(_BetweenGroups):
    """The mean cosine distance across the groups. Polysemy raises it, as well as change."""

    def of_splits(self, points: Points) -> Distance:
        unit = points.unit_vectors
        return lambda first, second: 1 - (side_means(first, unit) * side_means(second, unit)).sum(axis=1)


@dataclass
class CentroidDistance(_BetweenGroups):
    """The cosine distance between the groups' centroids, corrected for the samples' sizes."""

    def of_splits(self, points: Points) -> Distance:
        # A centroid is the prototype of infinitely many usages.
        return lambda first, second: prototype_distances(points.unit_vectors, first, second, np.inf)[1]


@dataclass
class NeighbourDistance(_BetweenGroups):
    """The mean cosine distance from a usage to the nearest of the other group. It falls as samples grow."""

    def of_splits(self, points: Points) -> Distance:
        distances = points.distances("cosine")
        nearest = np.argsort(distances, axis=1)[:, :_NEIGHBOURS]

        def one_way(side: Array, other: Array) -> float:
            rows = np.flatnonzero(side)
            is_other = other[nearest[rows]]
            found = distances[rows, nearest[rows, is_other.argmax(axis=1)]]
            if (further := ~is_other.any(axis=1)).any():
                found[further] = distances[rows[further]].min(axis=1, where=other, initial=2)
            return float(found.mean())

        return lambda firsts, seconds: np.array(
            [(one_way(a, b) + one_way(b, a)) / 2 for a, b in zip(firsts, seconds, strict=True)]
        )


@dataclass
class SenseDivergence(_BetweenGroups):
    """The Jensen-Shannon distance between the groups' shares of the senses, from 0 to 1."""

    reads_senses = True

    def of_splits(self, points: Points) -> Distance:
        from scipy.special import entr

        senses = np.eye(points.vectors.shape[1])[points.vectors.argmax(axis=1)]

        def distance(first: Array, second: Array) -> Array:
            a, b = side_means(first, senses), side_means(second, senses)
            nats = (entr((a + b) / 2) - (entr(a) + entr(b)) / 2).sum(axis=1)
            return np.asarray(np.sqrt(np.maximum(nats, 0) / np.log(2)))

        return distance
