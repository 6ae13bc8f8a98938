"""Standardising vectors, and projecting them on principal components."""

from dataclasses import dataclass

import numpy as np

from probekit.points import Array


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
