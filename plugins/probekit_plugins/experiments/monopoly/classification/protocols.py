"""The two ways to score a classifier. Features have the shape (layers, words, features)."""

import warnings
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from probekit.analysis import lemma_folds
from probekit.protocols import Array


@dataclass(frozen=True)
class Outcome:
    #: For each word that is scored, the share of times that it was classified correctly.
    right: Array
    #: The position of the layer that was chosen, or chosen most often.
    layer: int
    #: With cross-validation, `right` for every layer on its own.
    by_layer: Array | None = None
    #: And the positions of all the layers that some fold chose.
    layers: Sequence[int] = ()


def _predict(features: Array, classes: Array, train: Array, scaled: bool = True) -> Array:
    """scikit-learn's default logistic regression. Unscaled, its penalty grows with a model's anisotropy."""
    from sklearn.exceptions import ConvergenceWarning
    from sklearn.linear_model import LogisticRegression
    from sklearn.preprocessing import StandardScaler

    if not features.shape[1] or len(set(classes[train])) < 2:
        return np.full(len(classes), np.bincount(classes[train]).argmax())
    if scaled:
        features = StandardScaler().fit(features[train]).transform(features)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return np.asarray(LogisticRegression().fit(features[train], classes[train]).predict(features))


def paper_split(features: Array, classes: Array) -> Outcome:
    """Each class splits 70/15/15 in its own order. The best development layer is scored on the test words."""
    parts = np.empty(len(classes), int)
    for label in set(classes):
        size = int((classes == label).sum())
        train = size * 7 // 10
        parts[classes == label] = np.searchsorted([train, train + (size - train) // 2], range(size), "right")
    right = np.array([_predict(layer, classes, parts == 0, scaled=False) == classes for layer in features])
    best = int(right[:, parts == 1].mean(axis=1).argmax())
    return Outcome(right[best, parts == 2].astype(float), best)


def cross_validated(
    features: Array, classes: Array, lemmas: Sequence[str], folds: int, repeats: int, seed: int
) -> Outcome:
    """For each test fold, the layer is chosen by cross-validation among the other folds."""
    right, by_layer, chosen = np.zeros(len(classes)), np.zeros(features.shape[:2]), []
    for repeat in range(repeats):
        fold = lemma_folds(lemmas, classes, folds, seed, repeat)
        inner = np.zeros((folds, len(features)))
        # A model trained without two folds serves twice: each is the other's inner test fold.
        for pair in combinations(range(folds), 2) if len(features) > 1 else ():
            hits = np.array([_predict(layer, classes, ~np.isin(fold, pair)) == classes for layer in features])
            for outer, held_out in (pair, pair[::-1]):
                inner[outer] += hits[:, fold == held_out].sum(axis=1)
        for outer in range(folds):
            test = fold == outer
            hits = np.array([_predict(layer, classes, ~test) == classes for layer in features])
            chosen.append(int(inner[outer].argmax()))
            right[test] += hits[chosen[-1], test]
            by_layer[:, test] += hits[:, test]
    return Outcome(
        right / repeats, int(np.bincount(chosen).argmax()), by_layer / repeats, sorted(set(chosen))
    )
