"""The distance between two sides' prototypes, and the excess that a verdict rests on.

`first` and `second` are boolean arrays of (splits, usages), which mark the two sides of each split.
"""

import numpy as np

from probekit.meaning.change.constants import CONSTANTS
from probekit.points import Array

#: Below this, a side's usages share too little for their mean to have a direction.
_LEAST_COSINE = 0.05


def side_means(sides: Array, rows: Array) -> Array:
    with np.errstate(invalid="ignore"):
        return np.asarray(sides.astype(float) @ rows / sides.sum(axis=1, keepdims=True))


def prototype_distances(
    unit_vectors: Array, first: Array, second: Array, size: float = CONSTANTS.usages_per_prototype
) -> tuple[Array, Array]:
    """The expected cosine distance between the means of `size` usages of each side, and its excess.

    A size of 1 gives the mean distance, which polysemy dominates. A large one gives the centroids' distance,
    which a small sample estimates poorly. The excess leaves out the distance that is expected if the sides
    do not differ, so it is about 0 for a random split of any word.
    """
    first_mean, second_mean = side_means(first, unit_vectors), side_means(second, unit_vectors)
    across = (first_mean * second_mean).sum(axis=1)
    within = np.array([_cosine_within(first_mean, first), _cosine_within(second_mean, second)])
    a, b = np.maximum(within, _LEAST_COSINE)
    across_if_alike = np.where(within.min(axis=0) < _LEAST_COSINE, within.mean(axis=0), np.sqrt(a * b))
    lengths = np.sqrt((a + (1 - a) / size) * (b + (1 - b) / size))
    return 1 - across / lengths, (across_if_alike - across) / lengths


def _cosine_within(mean: Array, side: Array) -> Array:
    """The mean cosine between different usages of a side."""
    count = np.where(side.sum(axis=1) > 1, side.sum(axis=1), np.nan)
    return np.asarray((count * (mean**2).sum(axis=1) - 1) / (count - 1))
