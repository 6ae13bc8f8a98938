"""One word's score: the distance at its best split, with a permutation test and a jackknife interval."""

from collections.abc import Callable

import numpy as np
import scipy

from probekit.analysis.measures import one_number
from probekit.components import Named
from probekit.errors import Undefined
from probekit.meaning.change.comparison import Score
from probekit.meaning.change.prototypes import side_means
from probekit.points import Array, Clustering, Points
from probekit.protocols import Metric

#: Given two arrays of (splits, usages) that mark the two sides, the distance for each split.
Distance = Callable[[Array, Array], Array]
#: Once this many permutations have reached the score, p is known well enough (Besag and Clifford, 1991).
_ENOUGH = 50
_LEAST_PERMUTATIONS = 200
_CELLS_AT_ONCE = 4_000_000
_BLOCKS = 20


def share_distance(memberships: Array) -> Distance:
    """Chi-square between the sides' shares of the senses. It detects a small new sense that a mean hides."""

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


def best_split(
    distance: Distance,
    groups: Array,
    documents: Array,
    are_ordered: bool,
    permutations: int,
    random: np.random.Generator,
) -> Score:
    """`groups` and `documents` give each usage's, numbered from 0.

    A series is cut at each place in turn. With unordered groups, each is compared with the rest.
    """
    count = groups.max() + 1
    splits = np.triu(np.ones((count, count), bool))[1:] if are_ordered or count == 2 else np.eye(count) > 0
    scores = distance(~splits[:, groups], splits[:, groups])
    if np.isnan(scores).all():
        raise Undefined("the metric has no value for these usages")
    best = int(np.nanargmax(scores.round(9)))
    value = float(scores[best])
    permuted, parts = _permuter(groups, documents, random)
    largest_batch = max(_CELLS_AT_ONCE // len(splits) // len(groups), 1)
    drawn, reached = np.empty(0), np.empty(0, int)
    while len(drawn) < permutations and (len(drawn) < _LEAST_PERMUTATIONS or len(reached) < _ENOUGH):
        size = min(max(len(drawn), _LEAST_PERMUTATIONS), permutations - len(drawn), largest_batch)
        later = splits[:, permuted(size)].reshape(-1, len(groups))
        # Each permutation picks its own best split.
        drawn = np.append(drawn, np.fmax.reduce(distance(~later, later).reshape(len(splits), size)))
        # A permutation with no score counts as reaching the word's, which can only raise p.
        reached = np.flatnonzero(~(drawn < value - 1e-9))
    if len(reached) >= _ENOUGH:
        p = _ENOUGH / (reached[_ENOUGH - 1] + 1)
    else:
        p = (len(reached) + 1) / (len(drawn) + 1)
    margin = _margin(distance, splits[best, groups], parts, random)
    by_chance = float(np.nanmean(drawn)) if np.isfinite(drawn).any() else np.nan
    return Score(value, value - margin, value + margin, float(p), by_chance, splits[best].tolist())


def _permuter(
    groups: Array, documents: Array, random: np.random.Generator
) -> tuple[Callable[[int], Array], Array]:
    """A function that permutes the groups, and each usage's part: its document within its group.

    Whole documents trade groups with each other. A document with several groups is permuted within itself.
    """
    pairs, parts = np.unique(np.column_stack([documents, groups]), axis=0, return_inverse=True)
    document_of, group_of = pairs.T
    strata = np.where(np.bincount(document_of)[document_of] > 1, document_of, -1)
    places = np.argsort(np.argsort(strata, kind="stable"))[parts.ravel()]

    def permuted(times: int) -> Array:
        shuffled_within_strata = np.argsort(strata + random.random((times, len(strata))), axis=1)
        return np.asarray(group_of[shuffled_within_strata][:, places])

    return permuted, parts.ravel()


def _margin(distance: Distance, later: Array, documents: Array, random: np.random.Generator) -> float:
    """Half of a 95% interval, by a jackknife that leaves out a block of one side's documents at a time."""
    variance = welch_denominator = 0.0
    for side in (~later, later):
        shuffled = random.permutation(np.unique(documents[side]))
        blocks = np.array_split(shuffled, min(len(shuffled), _BLOCKS))
        if len(blocks) < 2:
            return np.nan
        kept = np.array([~np.isin(documents, block) for block in blocks])
        of_side = (len(blocks) - 1) * distance(kept & ~later, kept & later).var()
        variance += of_side
        welch_denominator += of_side**2 / (len(blocks) - 1)
    if not variance:
        return 0.0
    return float(scipy.stats.t.isf(0.025, variance**2 / welch_denominator) * np.sqrt(variance))
