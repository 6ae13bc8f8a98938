"""The mean cosine between a word's usages (Ethayarajh, 2019)."""

from probekit import Clustering, Points, Undefined
from probekit_plugins.citations import cited


class SelfSim:
    is_a_spread = False
    citations = cited("ethayarajh2019")

    def measure(self, points: Points, clustering: Clustering | None) -> float:
        count = len(points)
        if count < 2:
            raise Undefined("there are fewer than two usages")
        return float((points.cosines.sum() - points.cosines.trace()) / (count * (count - 1)))
