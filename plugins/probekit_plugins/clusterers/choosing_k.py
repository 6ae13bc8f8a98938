"""Choosing the number of clusters by silhouette, for clusterers that need to be told it."""

from collections.abc import Callable, Sequence

import numpy as np

from probekit import Clustering, Points, Undefined
from probekit.protocols import Array


def by_silhouette(
    points: Points, distance: str, partitions: Callable[[int], Sequence[Array]], k: int | None, max_k: int
) -> Clustering:
    """`partitions(most)` gives the labels for 1, 2, ... `most` clusters. A tie goes to the lower k."""
    if len(points) < 3:
        raise Undefined("there are fewer than three usages")
    distinct = points.distinct(distance)
    if distinct < 2:
        raise Undefined("all usages have the same vector")
    # The silhouette is undefined when every point is a cluster of its own.
    most = min(k or max_k, len(points) - 1, distinct)
    if k and most < k:
        raise Undefined(f"there are too few distinct usages for {k} clusters")
    solutions = partitions(most)
    if not k:
        scores = [points.silhouettes(labels, distance).mean() for labels in solutions[1:]]
        k = 2 + int(np.argmax(np.round(scores, 12)))
    return Clustering(solutions[k - 1], distance, solutions[k - 2] if k > 1 else None)
