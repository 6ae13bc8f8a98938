"""The variance between clusters over the variance within them (Zhang, 2001). Noise is left out."""

import numpy as np

from probekit import Clustering, Points, Undefined
from probekit.points import NOISE
from probekit_plugins.citations import cited


class VarianceRatio:
    needs_clustering = True

    citations = cited("mccarthy2016")

    def measure(self, points: Points, clustering: Clustering | None) -> float:
        assert clustering
        if clustering.k < 2:
            raise Undefined("there are fewer than two clusters")
        within = points.within_squares(clustering.labels)
        if within == 0:
            raise Undefined("there is no variance within the clusters")
        return points.within_squares(np.where(clustering.labels == NOISE, NOISE, 0)) / within - 1
