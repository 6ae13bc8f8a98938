"""DBSCAN (Ester et al., 1996)."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from probekit import Clustering, Points, Range, SearchSpace, Undefined, option
from probekit_plugins.citations import cited


@dataclass
class Dbscan:
    eps: float = option(0.5, "The distance within which usages are neighbours.", gt=0)
    min_samples: int = option(5, "The neighbours that a core point needs, itself included.", ge=1)
    distance: Literal["euclidean", "cosine", "braycurtis", "canberra", "chebyshev", "correlation"] = option(
        "euclidean", "The distance between usages."
    )

    citations = cited("ester1996")

    def search_space(self) -> SearchSpace:
        return {
            "eps": Range(0.01, 5.0),
            "min_samples": (2, 4, 8, 16),
            "distance": ("cosine", "braycurtis", "canberra", "chebyshev", "correlation"),
        }

    def cluster(self, points: Points, seed: int) -> Clustering:
        from sklearn.cluster import DBSCAN

        distances = points.distances(self.distance)
        if not np.isfinite(distances).all():
            raise Undefined(f"the {self.distance} distance is undefined for some usages")
        model = DBSCAN(self.eps, min_samples=self.min_samples, metric="precomputed")
        return Clustering(model.fit_predict(distances), self.distance)
