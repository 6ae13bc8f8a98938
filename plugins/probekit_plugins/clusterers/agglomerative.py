"""Agglomerative clustering. One tree is built, and cut at every k."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from probekit import Clustering, Points, ProbekitError, option
from probekit.protocols import Array
from probekit_plugins.citations import cited
from probekit_plugins.clusterers.choosing_k import by_silhouette


@dataclass
class Agglomerative:
    linkage: Literal["average", "complete", "single", "ward"] = option("average", "The linkage criterion.")
    distance: Literal["cosine", "euclidean"] = option("cosine", "The distance between usages.")
    k: int | None = option(None, "A fixed number of clusters. By default the silhouette chooses.", ge=1)
    max_k: int = option(10, "The most clusters to try.", ge=2)

    @property
    def citations(self) -> tuple[str, ...]:
        return cited("ward1963") if self.linkage == "ward" else ()

    def __post_init__(self) -> None:
        if self.linkage == "ward" and self.distance != "euclidean":
            raise ProbekitError(
                "Ward's linkage needs distance = \"euclidean\". The clusterer 'ward' sets both."
            )
        self.needs_vectors = self.linkage == "ward"

    def cluster(self, points: Points, seed: int) -> Clustering:
        return by_silhouette(points, self.distance, lambda most: self._cuts(points, most), self.k, self.max_k)

    def _cuts(self, points: Points, most: int) -> list[Array]:
        from scipy.cluster.hierarchy import linkage
        from scipy.spatial.distance import squareform

        count = len(points)
        tree = linkage(squareform(points.distances(self.distance), checks=False), self.linkage)
        # Merge by merge, since cutting at a height gives too few clusters where heights tie.
        labels, cuts = np.arange(count), []
        for step, (first, second) in enumerate(tree[:, :2].astype(int).tolist()):
            labels[(labels == first) | (labels == second)] = count + step
            if count - step - 1 <= most:
                cuts.append(np.unique(labels, return_inverse=True)[1])
        return cuts[::-1]
