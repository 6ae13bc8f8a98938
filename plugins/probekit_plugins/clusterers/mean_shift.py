"""Mean shift (Comaniciu and Meer, 2002). It gives scikit-learn's clusters, but moves all seeds at once."""

import warnings
from dataclasses import dataclass

import numpy as np

from probekit import Clustering, Points, Range, SearchSpace, Undefined, option
from probekit.protocols import Array
from probekit_plugins.citations import cited

_MAX_STEPS = 300


@dataclass
class MeanShift:
    bandwidth: float | None = option(
        None, "The kernel's radius. Default: estimated as scikit-learn does.", gt=0
    )
    min_bin_frequency: int | None = option(
        None, "Start from the grid cells that hold this many usages. Default: from every usage.", ge=1
    )

    citations = cited("comaniciu2002")

    def search_space(self) -> SearchSpace:
        return {"bandwidth": (1.0, 4.0, 9.0, 16.0), "min_bin_frequency": Range(1, 9)}

    def cluster(self, points: Points, seed: int) -> Clustering:
        vectors = points.vectors
        neighbour = max(int(0.3 * len(points)), 1) - 1
        radius = self.bandwidth or float(np.sort(points.distances(), axis=1)[:, neighbour].mean())
        if radius == 0:
            raise Undefined("there are too few distinct usages to estimate a bandwidth")
        centres, sizes = _climb(self._seeds(vectors, radius), vectors, radius)
        # The mode with the most points absorbs the modes within one bandwidth of it.
        centres = centres[np.lexsort((*centres.T[::-1], sizes))[::-1]]
        near, kept = _squared(centres, centres) <= radius**2, np.ones(len(centres), bool)
        for index in range(len(centres)):
            if kept[index]:
                kept[index + 1 :] &= ~near[index, index + 1 :]
        return Clustering(np.unique(_squared(vectors, centres[kept]).argmin(axis=1), return_inverse=True)[1])

    def _seeds(self, vectors: Array, radius: float) -> Array:
        from sklearn.cluster import get_bin_seeds

        if self.min_bin_frequency is None:
            return vectors.copy()
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Binning data failed")
            return np.array(get_bin_seeds(vectors, radius, self.min_bin_frequency), float).reshape(
                -1, vectors.shape[1]
            )


def _climb(centres: Array, vectors: Array, radius: float) -> tuple[Array, Array]:
    sizes, moving = np.zeros(len(centres)), np.arange(len(centres))
    for _ in range(_MAX_STEPS):
        within = _squared(centres[moving], vectors) <= radius**2
        sizes[moving] = within.sum(axis=1)
        moving, within = moving[sizes[moving] > 0], within[sizes[moving] > 0]
        means = within.astype(float) @ vectors / sizes[moving, None]
        steps = np.linalg.norm(means - centres[moving], axis=1)
        centres[moving] = means
        if not len(moving := moving[steps > 1e-3 * radius]):
            break
    else:
        raise Undefined("mean shift did not converge")
    if not sizes.any():
        raise Undefined("no usage is within a bandwidth of any seed")
    return centres[sizes > 0], sizes[sizes > 0]


def _squared(first: Array, second: Array) -> Array:
    return np.asarray((first**2).sum(axis=1)[:, None] + (second**2).sum(axis=1) - 2 * first @ second.T)
