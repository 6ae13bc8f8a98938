"""The best k-means partition of a few points, for every k, by dynamic programming over subsets.

A set of points is a bit mask. Its best split into k clusters is the best choice of the cluster that holds
its lowest point, plus the best split of the rest into k - 1.
"""

from functools import cache

import numpy as np

from probekit.protocols import Array

#: The work triples with each further point.
MAX_POINTS = 11


@cache
def _splits(count: int) -> tuple[Array, Array, Array, Array, Array]:
    """Each set's members, and every way to take from a set a cluster that holds its lowest point."""
    members = (np.arange(1 << count)[:, None] >> np.arange(count) & 1).astype(np.float64)
    # Only the whole set holds point 0, since the first cluster takes that away.
    sets = [*range(2, 1 << count, 2), (1 << count) - 1]
    clusters, rests, starts = [], [], [0]
    for whole in sets:
        others = rest = whole & (whole - 1)
        while True:
            clusters.append(whole ^ rest)
            rests.append(rest)
            if not rest:
                break
            rest = (rest - 1) & others
        starts.append(len(rests))
    return members, np.array(sets), np.array(clusters), np.array(rests), np.array(starts)


def optimal_partitions(squares: Array, most: int) -> list[Array]:
    """Labels for 1 to `most` clusters, from the squared distances."""
    count = len(squares)
    members, sets, clusters, rests, starts = _splits(count)
    alone = ((members @ squares) * members).sum(axis=1) / np.maximum(2 * members.sum(axis=1), 1)
    alone[0] = np.inf
    first_costs = alone[clusters]
    best = [alone]  # best[k - 1][set] is the set's least loss in k clusters.
    for _ in range(most - 2):
        losses = np.full(len(alone), np.inf)
        losses[sets] = np.minimum.reduceat(first_costs + best[-1].take(rests), starts[:-1])
        best.append(losses)
    partitions = []
    for k in range(1, most + 1):
        labels, remaining = np.zeros(count, np.int64), (1 << count) - 1
        for label in range(k - 1, 0, -1):
            row = len(sets) - 1 if remaining & 1 else remaining // 2 - 1
            ways = slice(starts[row], starts[row + 1])
            way = starts[row] + int((first_costs[ways] + best[label - 1].take(rests[ways])).argmin())
            labels[members[clusters[way]] > 0] = label
            remaining = int(rests[way])
        partitions.append(labels)
    return partitions
