"""The k-means loss at k clusters over that at k - 1 (Ostrovsky et al., 2012). Lower is more clusterable."""

from probekit import Clustering, Points, Undefined
from probekit_plugins.citations import cited


class Separability:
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
