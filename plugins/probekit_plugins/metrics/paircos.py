"""The cosine of every pair of usages, in usage order and unsorted: 45 numbers for ten usages."""

import numpy as np

from probekit import Clustering, Points, Undefined
from probekit.protocols import Array
from probekit_plugins.citations import cited


class PairCos:
    citations = cited("garisoler2021")

    def measure(self, points: Points, clustering: Clustering | None) -> Array:
        if len(points) < 2:
            raise Undefined("there are fewer than two usages")
        return points.cosines[np.triu_indices(len(points), 1)]
