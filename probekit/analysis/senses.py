"""Clustering one word's usages, and putting the clusters in order."""

import numpy as np

from probekit.components import Named
from probekit.errors import Undefined
from probekit.points import NOISE, Array, Points, unit
from probekit.protocols import Clusterer


def require_usages(count: int, clusterer: Named[Clusterer]) -> None:
    if count < (least := clusterer.traits.min_usages):
        raise Undefined(f"there are fewer than {'three' if least == 3 else least} usages")


def by_size(labels: Array) -> Array:
    """The same clusters, numbered from the largest."""
    found, first, sizes = np.unique(labels[labels != NOISE], return_index=True, return_counts=True)
    numbers = {int(found[index]): rank for rank, index in enumerate(np.lexsort((first, -sizes)))}
    return np.array([numbers.get(int(label), NOISE) for label in labels], dtype=np.int64)


def members(points: Points, labels: Array) -> dict[int, Array]:
    """Each cluster's positions, the most typical first. Clusters are numbered by size, with noise last."""
    numbers, found = by_size(labels), {}
    for number in sorted(set(numbers.tolist()), key=lambda n: (n == NOISE, n)):
        inside = np.flatnonzero(numbers == number)
        member_vectors = points.vectors[inside]
        # Rounding would otherwise order two usages, that are equally far from their centroid.
        spread = ((member_vectors - member_vectors.mean(axis=0)) ** 2).sum(axis=1).astype(np.float32)
        found[number] = inside[spread.argsort(kind="stable")]
    return found


def leaves(vectors: Array) -> list[tuple[int, float]]:
    """Ward's tree: each row's place among the leaves, and the height at which it joins the next leaf."""
    from scipy.cluster.hierarchy import linkage
    from scipy.spatial.distance import squareform

    if len(vectors) < 2:
        return [(0, 0.0)] * len(vectors)
    tree = linkage(squareform(Points(unit(vectors)).distances(), checks=False), "ward")
    rows, heights = {at: [at] for at in range(len(vectors))}, np.zeros(len(vectors))
    for node, (left, right, height, _) in enumerate(tree.tolist(), len(vectors)):
        heights[rows[int(left)][-1]] = height
        rows[node] = rows.pop(int(left)) + rows.pop(int(right))
    return list(zip(np.argsort(rows.popitem()[1]).tolist(), heights.tolist(), strict=True))
