"""k-means from squared distances alone: exact for a few points, and otherwise Lloyd's, all starts at once."""

from dataclasses import dataclass

import numpy as np

from probekit import Clustering, Points, option
from probekit.protocols import Array
from probekit_plugins.citations import cited
from probekit_plugins.clusterers.choosing_k import by_silhouette
from probekit_plugins.clusterers.exact_kmeans import MAX_POINTS, optimal_partitions

_MAX_PASSES = 300


@dataclass
class KMeans:
    k: int | None = option(None, "A fixed number of clusters. By default the silhouette chooses.", ge=1)
    max_k: int = option(10, "The most clusters to try.", ge=2)
    starts: int = option(10, f"Seeded starts for each k, with more than {MAX_POINTS} usages.", ge=1)

    citations = cited("arthur2007")

    def cluster(self, points: Points, seed: int) -> Clustering:
        def partitions(most: int) -> list[Array]:
            squares = points.squared_distances
            if len(points) <= MAX_POINTS:
                return optimal_partitions(squares, most)
            return [
                _lloyd(squares, k, self.starts, np.random.default_rng([seed, k])) for k in range(1, most + 1)
            ]

        return by_silhouette(points, "euclidean", partitions, self.k, self.max_k)


def _lloyd(squares: Array, k: int, starts: int, random: np.random.Generator) -> Array:
    count = len(squares)
    labels = squares[:, _seeds(squares, k, starts, random)].argmin(axis=2)  # (points, starts)
    for _ in range(_MAX_PASSES):
        members = labels[:, :, None] == np.arange(k)
        sizes = members.sum(axis=0)
        shares = members / np.maximum(sizes, 1)
        to_members = (squares @ shares.reshape(count, -1)).reshape(shares.shape)
        # Squared distance to a centroid: the mean to its members, less half the mean among them.
        to_centres = np.where(sizes > 0, to_members - (shares * to_members).sum(axis=0) / 2, np.inf)
        previous, labels = labels, to_centres.argmin(axis=2)
        if (labels == previous).all():
            break
    losses = to_centres.min(axis=2).sum(axis=0)
    best = np.lexsort((losses, (sizes == 0).any(axis=1)))[0]
    return np.unique(labels[:, best], return_inverse=True)[1]


def _seeds(squares: Array, k: int, starts: int, random: np.random.Generator) -> Array:
    """Greedy k-means++ (Arthur and Vassilvitskii, 2007): each centre is the best of a few draws."""
    chosen = [random.integers(len(squares), size=starts)]
    nearest, each = squares[chosen[0]], np.arange(starts)
    for _ in range(1, k):
        totals = nearest.cumsum(axis=1)
        draws = random.random((starts, 2 + int(np.log(k)), 1)) * totals[:, None, -1:]
        candidates = np.minimum((totals[:, None] <= draws).sum(axis=2), len(squares) - 1)
        outcomes = np.minimum(nearest[:, None], squares[candidates])
        best = outcomes.sum(axis=2).argmin(axis=1)
        chosen.append(candidates[each, best])
        nearest = outcomes[each, best]
    return np.stack(chosen, axis=1)
