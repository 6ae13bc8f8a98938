"""Fitting a lens on four fifths of the lemmas, scoring it on the held-out fifth, and refitting it on all."""

from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from probekit.analysis import scores
from probekit.analysis.sampling import choose, generator
from probekit.analysis.spaces import Scale
from probekit.engine.cache.keys import weights_of
from probekit.errors import ProbekitError
from probekit.meaning.space import calibration
from probekit.meaning.space.lens import Lens, lemma_of
from probekit.meaning.space.lens_words import require_lemmas
from probekit.meaning.space.scatter import FULL_WEIGHT_USAGES, Products, deviations, with_fixed_signs
from probekit.points import Array, unit
from probekit.protocols import Words
from probekit.study import Study, Vectors
from probekit.system import progress

_RIDGE = 0.6
_HELD_OUT_SHARE = 0.2
_MAX_USAGES_SCORED = 200


@dataclass(frozen=True)
class LensFit:
    lens: Lens
    words: Words
    held_out: Collection[str]
    #: A row for each held-out word, with its AUC in the spaces `standardised`, `lens` and `control`.
    aucs: pd.DataFrame


class Scatter:
    """The covariances within and between senses, accumulated over any number of words."""

    def __init__(self) -> None:
        self.within, self.between = Products(), Products()
        self._count = 0
        #: Of the vectors, and of their squares.
        self._sums: Any = 0.0

    def add(self, vectors: Array, senses: Array) -> None:
        """One word's usages."""
        _, labels, sizes = np.unique(senses, return_inverse=True, return_counts=True)
        centroids = np.array([vectors[labels == label].mean(axis=0) for label in range(len(sizes))])
        self._count += len(vectors)
        self._sums = self._sums + np.array([vectors.sum(axis=0), (vectors**2).sum(axis=0)])
        self.within.add(vectors - centroids[labels], len(vectors) - len(sizes))
        if len(sizes) > 1:
            weights = np.minimum(sizes, FULL_WEIGHT_USAGES)
            offsets = centroids - np.average(centroids, axis=0, weights=weights)
            self.between.add(offsets * np.sqrt(weights)[:, None], weights.sum())

    def mean_and_variance(self) -> tuple[Array, Array]:
        mean, mean_square = self._sums / self._count
        return mean, mean_square - mean**2

    def projection(self, dimensions: int) -> Array:
        """Linear discriminant analysis of z-scores, with each word's mean taken out."""
        from scipy.linalg import eigh

        centre, variance = self.mean_and_variance()
        scale = 1 / deviations(variance, centre)
        within = self.within.mean() * np.outer(scale, scale)
        between = self.between.mean() * np.outer(scale, scale)
        if not within.any() or not between.any():
            raise ProbekitError(
                "A lens cannot be fitted, as the vectors do not vary both within senses and between them. It "
                "needs an encoder that reads the context, and senses with several usages."
            )
        width = len(centre)
        ridged = within + _RIDGE * np.trace(within) / width * np.eye(width)
        ratios, axes = eigh(between, ridged, subset_by_index=[max(width - dimensions, 0), width - 1])
        axes = with_fixed_signs((axes * ratios)[:, ::-1])
        return np.asarray(scale[:, None] * axes / np.sqrt(np.trace(axes.T @ within @ axes)))


def fit_lens(study: Study[Words], dimensions: int) -> LensFit:
    """For the study's one encoder, on the words that `training_words` chose."""
    vectors, seed = study.encoders[0], study.seed
    words = {word: kept for word, usages in study.details.items() if (kept := vectors.read(usages).usages)}
    require_lemmas(words, f"{study.corpus.label}, less what {vectors.label} declines,")
    lemmas = frozenset(lemma_of(usages[0]) for usages in words.values())
    unseen = set(choose(sorted(lemmas), round(_HELD_OUT_SHARE * len(lemmas)), seed, "left out"))
    held_out = {word: usages for word, usages in words.items() if lemma_of(usages[0]) in unseen}
    training = {word: usages for word, usages in words.items() if word not in held_out}
    scatter, shuffled = Scatter(), Scatter()
    for word, means, senses in each_word(vectors, training, "Fitting"):
        scatter.add(means, senses)
        shuffled.add(means, generator(seed, word).permutation(senses))
    trial, control = scatter.projection(dimensions), shuffled.projection(dimensions)
    centre, variance = scatter.mean_and_variance()
    standardise = Scale(centre, np.sqrt(np.where(variance > 1e-12, variance, np.inf)))
    rows, cosines = [], []
    for word, means, senses in each_word(vectors, held_out, "Scoring held-out lemmas"):
        scatter.add(means, senses)
        projected = (means - centre) @ trial
        sample = generator(seed, word).permutation(len(senses))[:_MAX_USAGES_SCORED]
        spaces = standardise(means), projected, (means - centre) @ control
        rows.append([word, len(sample), *(_auc(space[sample], senses[sample]) for space in spaces)])
        by_sense = (projected[senses == sense] for sense in np.unique(senses))
        cosines += [calibration.mean_cosine(group) for group in by_sense if len(group) > 1]
    lens = Lens(
        centre=scatter.mean_and_variance()[0],
        projection=scatter.projection(dimensions),
        layers=vectors.source_layers,
        encoder=vectors.label,
        weights=weights_of(vectors.encoder),
        language=study.corpus.traits.language,
        lemmas=lemmas,
        core_scale=calibration.core_scale(cosines, calibration.OF_A_SENSE) if cosines else 1.0,
    )
    aucs = pd.DataFrame(rows, columns=["word", "usages", "standardised", "lens", "control"])
    return LensFit(lens, words, held_out.keys(), aucs.dropna())


def each_word(vectors: Vectors, words: Words, description: str) -> Iterator[tuple[str, Array, Array]]:
    """Each word, its usages' means over layers, and their senses. Only one word is in memory at a time."""
    for word, usages in progress.track(words.items(), description, len(words)):
        if (read := vectors.read(usages)).usages:
            senses = np.array([usage.sense for usage in read.usages])
            yield word, read.vectors.mean(axis=1, dtype=float), senses


def _auc(vectors: Array, senses: Array) -> float:
    """The chance that two usages of one sense have a higher cosine than two of different senses."""
    pairs = np.triu_indices(len(senses), 1)
    cosines, same = (unit(vectors) @ unit(vectors).T)[pairs], (senses[:, None] == senses)[pairs]
    return float(scores.score(scores.auc, cosines, same, np.ones((1, len(same))))[0])
