"""HDBSCAN (Campello, Moulavi and Sander, 2013), from the hdbscan package."""

from dataclasses import dataclass

from probekit import Clustering, Points, Range, SearchSpace, Undefined, option
from probekit_plugins.citations import cited


@dataclass
class Hdbscan:
    min_cluster_size: int = option(5, "Smaller groups are noise.", ge=2)
    min_samples: int | None = option(None, "Higher makes more noise. Default: min_cluster_size.", ge=1)
    selection_epsilon: float = option(0.0, "Clusters nearer than this merge.", ge=0)
    alpha: float = option(1.0, "Scales distances against core distances.", gt=0)

    citations = cited("campello2013")

    def search_space(self) -> SearchSpace:
        return {
            "min_samples": Range(2, 16),
            "min_cluster_size": Range(2, 32),
            "selection_epsilon": Range(0.001, 10.0),
            "alpha": Range(0.5, 2.0),
        }

    def cluster(self, points: Points, seed: int) -> Clustering:
        from hdbscan import HDBSCAN

        if len(points) < 3:
            raise Undefined("there are fewer than three usages")
        model = HDBSCAN(
            min_cluster_size=self.min_cluster_size,
            min_samples=self.min_samples,
            cluster_selection_epsilon=self.selection_epsilon,
            alpha=self.alpha,
            metric="precomputed",
        )
        return Clustering(model.fit_predict(points.distances().copy()))
