"""The mean silhouette (Rousseeuw, 1987), in the clusterer's own distance, over points that are not noise."""

from probekit import Clustering, Points


class Silhouette:
    needs_vectors = False
    needs_clustering = True

    def measure(self, points: Points, clustering: Clustering | None) -> float:
        assert clustering
        return float(points.silhouettes(clustering.labels, clustering.distance).mean())
