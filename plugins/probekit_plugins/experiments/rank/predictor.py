"""Predicting reference sense counts, by kernel ridge regression on a word's whole profile."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from probekit.analysis import lemma_folds
from probekit.protocols import Array
from probekit_plugins.experiments.rank.constants import RANK, RankConstants
from probekit_plugins.experiments.rank.polysemy import floored_log, spread_and_core

MIN_WORDS, MAX_WORDS = 30, 10_000
FOLDS = 5


@dataclass(frozen=True)
class Features:
    #: Spread, core, SelfSim and the centroid's length at every layer, and the word's own length.
    profile: Array
    #: The standardised centroid at one layer, which says what kind of word it is.
    centroid: Array

    @staticmethod
    def of(word: str, vectors: Array, standardised: Array, constants: RankConstants = RANK) -> "Features":
        spread, core = (floored_log(values[:, 0]) for values in spread_and_core(standardised))
        count, unit = len(vectors), vectors / np.linalg.norm(vectors, axis=2, keepdims=True)
        selfsim = ((unit.sum(axis=0) ** 2).sum(axis=1) - count) / (count * (count - 1))
        lengths = np.linalg.norm(vectors.mean(axis=0), axis=1)
        profile = np.concatenate([spread, core, selfsim, lengths, [len(word)]])
        layer = round((vectors.shape[1] - 1) * constants.predictor_centroid_depth)
        return Features(profile, standardised[:, layer].mean(axis=0))


def predict(
    features: Sequence[Features],
    frequencies: Array,
    lemmas: Sequence[str],
    counts: Array,
    seed: int,
    constants: RankConstants = RANK,
) -> tuple[Array, Array]:
    """Each word's sense count, and whether it has several, cross-validated over lemmas."""
    from sklearn.kernel_ridge import KernelRidge

    kernel = _kernel(features, frequencies, constants)
    known = np.isfinite(counts)
    targets = np.column_stack([np.log(counts), counts > 1])
    folds = lemma_folds(lemmas, np.nan_to_num(counts).astype(int), FOLDS, seed)
    predictions = np.empty_like(targets)
    model = KernelRidge(constants.predictor_ridge, kernel="precomputed")
    for fold in np.unique(folds):
        train, test = known & (folds != fold), folds == fold
        model.fit(kernel[np.ix_(train, train)], targets[train])
        predictions[test] = model.predict(kernel[np.ix_(test, train)])
    return np.exp(predictions[:, 0]), predictions[:, 1] > 0.5


def _kernel(features: Sequence[Features], frequencies: Array, constants: RankConstants) -> Array:
    """Scaling uses every word's features, but no counts."""
    seen = frequencies[frequencies > 0]
    frequency = np.log(np.fmax(frequencies, seen.min() / 2)) if len(seen) else np.zeros(len(features))
    profiles = np.column_stack([[word.profile for word in features], frequency])
    profiles = (profiles - profiles.mean(axis=0)) / np.maximum(profiles.std(axis=0), 1e-9)
    centroids = np.array([word.centroid for word in features])
    centroids -= centroids.mean(axis=0)
    centroids /= np.maximum(np.linalg.norm(centroids, axis=1, keepdims=True), 1e-9)
    of_profiles = constants.predictor_profile_weight * (profiles @ profiles.T / profiles.shape[1])
    of_centroids = constants.predictor_centroid_weight * np.exp(centroids @ centroids.T)
    return np.asarray(1 + of_profiles + of_centroids)
