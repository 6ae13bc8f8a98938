"""The mean cosine between a word's usages (Ethayarajh, 2019)."""

from probekit import Clustering, Points, Undefined


class SelfSim:
    def measure(self, points: Points, clustering: Clustering | None) -> float:
        count = len(points)
        if count < 2:
            raise Undefined("there are fewer than two usages")
        return float((points.cosines.sum() - points.cosines.trace()) / (count * (count - 1)))
