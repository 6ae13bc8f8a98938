"""Where usages are compared: standardised, on principal components, or in the space for senses."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from probekit.analysis import calibration
from probekit.analysis.lens import Lens
from probekit.points import Array, Points
from probekit.study import WordVectors
from probekit.tokens import fold
from probekit.usage import Usage

#: The share of a form's own direction that is taken out. All of it would hide senses that go with a form.
_FORM_SHARE = 0.5
#: A form's mean is trusted as if it had this many more usages at the word's mean.
_FORM_PRIOR = 2


@dataclass(frozen=True)
class Scale:
    """A sample's mean and standard deviation. Calling it gives z-scores."""

    mean: Array
    deviation: Array

    @staticmethod
    def of(vectors: Array) -> "Scale":
        deviation = vectors.std(axis=0, dtype=np.float64)
        return Scale(vectors.mean(axis=0, dtype=np.float64), np.where(deviation > 0, deviation, np.inf))

    def __call__(self, vectors: Array) -> Array:
        return np.asarray((vectors - self.mean) / self.deviation)


UNSCALED = Scale(np.zeros(1), np.ones(1))


@dataclass(frozen=True)
class Pca:
    """A sample's first principal components. Calling it projects on them."""

    mean: Array
    axes: Array
    #: Each axis's share of the variance.
    explained: Array

    @staticmethod
    def of(vectors: Array, components: int) -> "Pca":
        """Fewer rows or dimensions than `components` give fewer."""
        from sklearn.decomposition import PCA

        with np.errstate(invalid="ignore", divide="ignore"):
            model = PCA(min(components, *vectors.shape), svd_solver="full").fit(vectors.astype(np.float64))
        return Pca(model.mean_, model.components_, np.nan_to_num(model.explained_variance_ratio_))

    def __call__(self, vectors: Array) -> Array:
        return np.asarray((vectors - self.mean) @ self.axes.T)


def plane(vectors: Array) -> Array:
    """The first two principal components, each scaled to run from 0 to 1."""
    pca = Pca.of(vectors, 2)
    places = np.zeros((len(vectors), 2))
    places[:, : len(pca.axes)] = pca(vectors) * (pca.explained > 1e-12)
    return (places - places.min(axis=0)) / np.where(np.ptp(places, axis=0) > 0, np.ptp(places, axis=0), 1)


def top_third(layers: int) -> slice:
    """Of this many layers, those that senses are found in: 9 to 12 of BERT's."""
    return slice(-max(1, round((layers - 1) / 3)), None)


@dataclass(frozen=True)
class SenseSpace:
    """The mean of the top layers, standardised. Every choice here was made on SemCor's development words."""

    layers: slice
    scale: Scale
    #: How much of a word's mean vector is kept, which is set by `probekit.analysis.calibration`.
    core_scale: float = 1.0
    #: The mean cosine that is usual between two usages of a sense.
    likeness: float = calibration.IN_THE_SAMPLE[0]

    @staticmethod
    def of(background: WordVectors) -> "SenseSpace":
        layers = top_third(len(background.layers))
        return SenseSpace(layers, Scale.of(background.vectors[:, layers].mean(axis=1)))

    @staticmethod
    def raw() -> "SenseSpace":
        """The last layer as it is."""
        return SenseSpace(slice(-1, None), UNSCALED)

    def vectors(self, word: WordVectors) -> Array:
        return self.scale(word.vectors[:, self.layers].mean(axis=1))

    def points(self, word: WordVectors) -> Points:
        return _points(word, self.vectors(word), self.core_scale)


@dataclass(frozen=True)
class LensSpace:
    """It needs no background, so a word's points depend on its own usages alone."""

    lens: Lens
    core_scale: float = 1.0

    @property
    def likeness(self) -> float:
        return calibration.cosine_behind(self.lens.core_scale, calibration.OF_A_SENSE)

    def vectors(self, word: WordVectors) -> Array:
        return self.lens(word.vectors, word.layers)

    def points(self, word: WordVectors) -> Points:
        return _points(word, self.vectors(word), self.core_scale)


Space = SenseSpace | LensSpace


def without_forms(usages: Sequence[Usage], vectors: Array) -> Array:
    """Inflection and spelling move a vector as much as meaning does, and would split singular from plural."""
    forms, centre, vectors = (
        np.array([fold(usage.form) for usage in usages]),
        vectors.mean(axis=0),
        vectors.copy(),
    )
    for own in (forms == form for form in set(forms)):
        trust = _FORM_SHARE * own.sum() / (own.sum() + _FORM_PRIOR)
        vectors[own] -= trust * (vectors[own].mean(axis=0) - centre)
    return vectors


def _points(word: WordVectors, vectors: Array, core_scale: float) -> Points:
    return Points(without_forms(word.usages, vectors) + (core_scale - 1) * vectors.mean(axis=0))
