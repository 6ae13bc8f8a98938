"""Metrics of the cosines between a word's usages."""

import numpy as np

from probekit import Array, Clustering, Points, Undefined
from probekit_plugins.citations import cited


class SelfSim:
    """The mean cosine between a word's usages (Ethayarajh, 2019)."""

    is_a_spread = False
    citations = cited("ethayarajh2019")

    def measure(self, points: Points, clustering: Clustering | None) -> float:
        count = len(points)
        if count < 2:
            raise Undefined("there are fewer than two usages")
        return float((points.cosines.sum() - points.cosines.trace()) / (count * (count - 1)))


class PairCos:
    """The cosine of every pair of usages, in usage order and unsorted: 45 numbers for ten usages."""

    citations = cited("garisoler2021")

    def measure(self, points: Points, clustering: Clustering | None) -> Array:
        if len(points) < 2:
            raise Undefined("there are fewer than two usages")
        return points.cosines[np.triu_indices(len(points), 1)]
