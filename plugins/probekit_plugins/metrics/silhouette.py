"""The mean silhouette (Rousseeuw, 1987), in the clusterer's own distance, over points that are not noise."""

from probekit import Clustering, Points
from probekit_plugins.citations import cited


class Silhouette:
    needs_vectors = False
    needs_clustering = True

    citations = cited("rousseeuw1987")

    def measure(self, points: Points, clustering: Clustering | None) -> float:
        assert clustering
        return float(points.silhouettes(clustering.labels, clustering.distance).mean())
