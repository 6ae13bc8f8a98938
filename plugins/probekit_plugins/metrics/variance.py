"""Each dimension's standard deviation over a word's usages, averaged over dimensions."""

from probekit import Clustering, Points, Undefined


class Variance:
    is_a_spread = True

    def measure(self, points: Points, clustering: Clustering | None) -> float:
        if len(points) < 2:
            raise Undefined("there are fewer than two usages")
        return float(points.vectors.std(axis=0).mean())
