"""Affinity propagation (Frey and Dueck, 2007), on negative squared Euclidean distances."""

import warnings
from dataclasses import dataclass

from probekit import Clustering, Points, Range, SearchSpace, Undefined, option
from probekit_plugins.citations import cited


@dataclass
class AffinityPropagation:
    damping: float = option(0.5, "The previous message's weight in each update.", ge=0.5, lt=1)
    preference: float | None = option(None, "Higher gives more clusters. Default: the median similarity.")
    max_iterations: int = option(200, "Clustering fails if it has not converged by then.", ge=1)

    citations = cited("frey2007")

    def search_space(self) -> SearchSpace:
        return {
            "damping": Range(0.5, 0.999),
            "preference": Range(-200.0, 10.0),
            "max_iterations": Range(100, 500),
        }

    def cluster(self, points: Points, seed: int) -> Clustering:
        from sklearn.cluster import affinity_propagation
        from sklearn.exceptions import ConvergenceWarning

        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "All samples have mutually equal similarities")
            warnings.simplefilter("error", ConvergenceWarning)
            try:
                _, labels = affinity_propagation(
                    -points.squared_distances,
                    preference=self.preference,
                    damping=self.damping,
                    max_iter=self.max_iterations,
                    random_state=seed,
                )
            except ConvergenceWarning:
                raise Undefined("affinity propagation did not converge") from None
        return Clustering(labels)
