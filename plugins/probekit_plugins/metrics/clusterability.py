"""Metrics of how cleanly a clustering splits a word's usages."""

import numpy as np

from probekit import NOISE, Clustering, Points, Undefined
from probekit_plugins.citations import cited


class Silhouette:
    """The mean silhouette (Rousseeuw, 1987), in the clusterer's own distance. Noise is left out."""

    needs_vectors = False
    needs_clustering = True
    citations = cited("rousseeuw1987")

    def measure(self, points: Points, clustering: Clustering | None) -> float:
        assert clustering
        return float(points.silhouettes(clustering.labels, clustering.distance).mean())


class VarianceRatio:
    """The variance between clusters over the variance within them (Zhang, 2001). Noise is left out."""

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


class Separability:
    """The k-means loss at k clusters over that at k - 1 (Ostrovsky et al., 2012). Lower is cleaner."""

    needs_clustering = True
    direction = -1
    citations = cited("mccarthy2016")

    def measure(self, points: Points, clustering: Clustering | None) -> float:
        assert clustering
        if clustering.coarser is None:
            raise Undefined("the clusterer gives no solution with one cluster fewer")
        coarser = points.within_squares(clustering.coarser)
        if coarser == 0:
            raise Undefined("there is no variance within the clusters")
        return points.within_squares(clustering.labels) / coarser
