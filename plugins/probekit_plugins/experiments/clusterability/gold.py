"""What human pair judgments say about a word's clusterability."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations
from statistics import fmean, median
from typing import Any

import numpy as np

from probekit import Judgment, Undefined, Usage
from probekit.analysis.correlations import rank_correlations
from probekit.protocols import Array

#: What the `encoder` column holds for Gold-AGG.
ENCODER = "gold"
COLUMNS = {"uiaa": "uiaa", "umid": "umid", "umid-of-means": "umid_of_means"}
#: Whether a higher value means a more clusterable word.
DIRECTIONS = {"uiaa": 1, "umid": -1, "umid-of-means": -1}
NO_SINGLE_JUDGMENTS = "Uiaa and Umid are unavailable: they need single judgments, and these are mean ratings"
_MOST_MISSING_PAIRS = 0.05

Pair = frozenset[str]


def measures(judgments: Sequence[Judgment], scale: tuple[int, int]) -> dict[str, Any]:
    low, high = scale
    if not judgments:
        return {"reason": "the word has no judgments"}
    if any(judgment.annotator is None for judgment in judgments):
        middling = [low + 1 <= rating <= high - 1 for rating in _mean_ratings(judgments).values()]
        return {"umid_of_means": fmean(middling), "reason": NO_SINGLE_JUDGMENTS}
    agreement = _uiaa(judgments)
    return {
        "uiaa": agreement,
        "umid": fmean(low < judgment.rating < high for judgment in judgments),
        "reason": "no two annotators share pairs that both rate unevenly" if np.isnan(agreement) else None,
    }


def distances(usages: Sequence[Usage], judgments: Sequence[Judgment], scale: tuple[int, int]) -> Array:
    """The scale's top minus the mean rating. A few missing pairs get the word's mean."""
    means = _mean_ratings(judgments)
    pairs = [means.get(frozenset((first.id, second.id)), np.nan) for first, second in combinations(usages, 2)]
    missing = int(np.isnan(pairs).sum())
    if missing == len(pairs) or missing > max(1, _MOST_MISSING_PAIRS * len(pairs)):
        raise Undefined("too few of its pairs are judged")
    matrix = np.zeros((len(usages), len(usages)))
    matrix[np.triu_indices(len(usages), 1)] = scale[1] - np.nan_to_num(pairs, nan=float(np.nanmean(pairs)))
    return matrix + matrix.T


def _by_annotator(judgments: Sequence[Judgment]) -> list[dict[Pair, float]]:
    """An annotator's repeats of one pair are reduced to their median."""
    repeats: dict[str | None, dict[Pair, list[float]]] = defaultdict(lambda: defaultdict(list))
    for judgment in judgments:
        repeats[judgment.annotator][frozenset((judgment.first, judgment.second))].append(judgment.rating)
    return [{pair: median(ratings) for pair, ratings in repeated.items()} for repeated in repeats.values()]


def _mean_ratings(judgments: Sequence[Judgment]) -> dict[Pair, float]:
    ratings: dict[Pair, list[float]] = defaultdict(list)
    for annotator in _by_annotator(judgments):
        for pair, rating in annotator.items():
            ratings[pair].append(rating)
    return {pair: fmean(values) for pair, values in ratings.items()}


def _uiaa(judgments: Sequence[Judgment]) -> float:
    """The mean Spearman correlation over pairs of annotators, each on the pairs that both judged."""
    given = {judgment.rating for judgment in judgments}
    # As in DWUG's own figures, a median between two points of the scale counts as undecided.
    decided = [
        {pair: rating for pair, rating in ratings.items() if rating in given or rating % 1 == 0}
        for ratings in _by_annotator(judgments)
    ]
    correlations = []
    for first, second in combinations(decided, 2):
        shared = np.array([(rating, second[pair]) for pair, rating in first.items() if pair in second])
        if len(shared) > 1 and np.isfinite(rho := rank_correlations(*shared.T)):
            correlations.append(float(rho))
    return fmean(correlations) if correlations else np.nan
