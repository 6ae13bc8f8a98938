"""How far one word's usages differ between groups, with an interval and a permutation test."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import scipy

from probekit.analysis.measures import one_number
from probekit.components import Named
from probekit.errors import Undefined
from probekit.points import Array, Clustering, Points
from probekit.protocols import Metric

#: Given two arrays of (splits, usages) that mark the two sides, the distance for each split.
Distance = Callable[[Array, Array], Array]
#: Once so many permutations have reached the score, p is known well enough (Besag and Clifford, 1991).
_ENOUGH = 50
_LEAST_PERMUTATIONS = 200
_CELLS_AT_ONCE = 4_000_000
_BLOCKS = 20
#: Below this, a group's usages share too little for their mean to have a direction.
LEAST_COSINE = 0.05
#: With one usage it would be the mean distance, which polysemy rules. With many it would be the centroids'
#: distance, which a small sample tells poorly. This was chosen on DWUG DE, DWUG EN and NorDiaChange.
_PROTOTYPE_USAGES = 7


@dataclass(frozen=True)
class Change:
    value: float
    low: float
    high: float
    p: float
    #: The mean score when the groups are permuted.
    by_chance: float
    #: For each group, whether it is on the later side of the best split.
    later: Array


def side_means(sides: Array, rows: Array) -> Array:
    with np.errstate(invalid="ignore"):
        return np.asarray(sides.astype(float) @ rows / sides.sum(axis=1, keepdims=True))


def mean_cosines(unit_vectors: Array, first: Array, second: Array) -> tuple[Array, Array, Array]:
    """For each split: between different usages of the first side, of the second, and across the two."""
    means = [side_means(side, unit_vectors) for side in (first, second)]
    sizes = [np.where(side.sum(axis=1) > 1, side.sum(axis=1), np.nan) for side in (first, second)]
    inside = ((n * (mean**2).sum(axis=1) - 1) / (n - 1) for mean, n in zip(means, sizes, strict=True))
    return next(inside), next(inside), (means[0] * means[1]).sum(axis=1)


def cosine_if_alike(first: Array, second: Array) -> Array:
    """The mean cosine across two sides that do not differ, from the mean cosine inside each."""
    both = np.sqrt(np.maximum(first, LEAST_COSINE) * np.maximum(second, LEAST_COSINE))
    return np.where(np.minimum(first, second) < LEAST_COSINE, (first + second) / 2, both)


def prototype_distances(unit_vectors: Array, first: Array, second: Array) -> tuple[Array, Array]:
    """The cosine distance between the means of a few usages of each side, as all the usages estimate it.

    The second array is its excess: what is left without the part that the sides' own variety would give if
    they did not differ.
    """
    *inside, across = mean_cosines(unit_vectors, first, second)
    a, b = (np.maximum(cosine, LEAST_COSINE) for cosine in inside)
    lengths = np.sqrt((a + (1 - a) / _PROTOTYPE_USAGES) * (b + (1 - b) / _PROTOTYPE_USAGES))
    return 1 - across / lengths, (cosine_if_alike(*inside) - across) / lengths


def excess_of(points: Points) -> Distance:
    """About 0 for two random parts of any word, however many senses it has."""
    return lambda first, second: prototype_distances(points.unit_vectors, first, second)[1]


def share_distance(memberships: Array) -> Distance:
    """Chi-square between the sides' shares of the senses. It hears a small new sense, which a mean drowns."""

    def distance(first: Array, second: Array) -> Array:
        a, b = side_means(first, memberships), side_means(second, memberships)
        return np.asarray(((a - b) ** 2 / np.maximum(a + b, 1e-12)).sum(axis=1))

    return distance


def distance_of(metric: Named[Metric], points: Points) -> Distance:
    if at_once := metric.traits.of_splits:
        return at_once(points)

    def one(first: Array, second: Array) -> float:
        kept = first | second
        try:
            value = metric.component.measure(Points(points.vectors[kept]), Clustering(second[kept]))
        except Undefined:
            return np.nan
        return metric.traits.direction * one_number(metric, value)

    return lambda firsts, seconds: np.array(list(map(one, firsts, seconds)))


def change(
    distance: Distance,
    groups: Array,
    documents: Array,
    are_ordered: bool,
    permutations: int,
    random: np.random.Generator,
) -> Change:
    """`groups` and `documents` number each usage's from 0.

    The score is the best split's: a series is cut at each place, and other groups each meet the rest.
    """
    count = groups.max() + 1
    splits = (
        np.triu(np.ones((count, count), bool))[1:] if are_ordered or count == 2 else np.eye(count, dtype=bool)
    )
    scores = distance(~splits[:, groups], splits[:, groups])
    if np.isnan(scores).all():
        raise Undefined("the metric has no value for these usages")
    best = int(np.nanargmax(scores.round(9)))
    dealt, parts = _dealer(groups, documents, random)
    drawn, value = np.empty(0), float(scores[best])
    # A permutation with no score counts as reaching it, which can only raise p.
    while len(drawn) < permutations and (
        len(drawn) < _LEAST_PERMUTATIONS or (~(drawn < value - 1e-9)).sum() < _ENOUGH
    ):
        size = min(max(len(drawn), _LEAST_PERMUTATIONS), permutations - len(drawn))
        size = min(size, max(_CELLS_AT_ONCE // splits.shape[0] // len(groups), 1))
        later = splits[:, dealt(size)].reshape(-1, len(groups))
        drawn = np.append(drawn, np.fmax.reduce(distance(~later, later).reshape(len(splits), size)))
    reached = np.flatnonzero(~(drawn < value - 1e-9))
    p = (
        _ENOUGH / (reached[_ENOUGH - 1] + 1)
        if len(reached) >= _ENOUGH
        else (len(reached) + 1) / (len(drawn) + 1)
    )
    margin = _margin(distance, splits[best, groups], parts, random)
    by_chance = float(np.nanmean(drawn)) if np.isfinite(drawn).any() else np.nan
    return Change(value, value - margin, value + margin, float(p), by_chance, splits[best])


def _dealer(
    groups: Array, documents: Array, random: np.random.Generator
) -> tuple[Callable[[int], Array], Array]:
    """A function that deals the groups out anew, and each usage's part: its document within its group.

    Whole documents trade groups with each other. In one that has several groups, its own parts trade them.
    """
    pairs, parts = np.unique(np.column_stack([documents, groups]), axis=0, return_inverse=True)
    strata = np.where(np.bincount(pairs[:, 0])[pairs[:, 0]] > 1, pairs[:, 0], -1)
    places = np.argsort(np.argsort(strata, kind="stable"))[parts.ravel()]

    def dealt(times: int) -> Array:
        return pairs[np.argsort(strata + random.random((times, len(strata))), axis=1), 1][:, places]

    return dealt, parts.ravel()


def _margin(distance: Distance, later: Array, documents: Array, random: np.random.Generator) -> float:
    """Half of a 95% interval, by a jackknife that leaves out a block of one side's documents at a time."""
    variances, blocks = [], []
    for side in (~later, later):
        side_documents = random.permutation(np.unique(documents[side]))
        kept = np.array(
            [
                ~np.isin(documents, block)
                for block in np.array_split(side_documents, min(len(side_documents), _BLOCKS))
            ]
        )
        if len(kept) < 2:
            return np.nan
        variances.append((len(kept) - 1) * distance(kept & ~later, kept & later).var())
        blocks.append(len(kept))
    if not (total := sum(variances)):
        return 0.0
    freedom = total**2 / sum(
        variance**2 / (count - 1) for variance, count in zip(variances, blocks, strict=True)
    )
    return float(scipy.stats.t.isf(0.025, freedom) * np.sqrt(total))
