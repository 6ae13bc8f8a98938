"""The baseline that gives every word one sense."""

import numpy as np

from probekit import Clustering, Points


class OneCluster:
    def cluster(self, points: Points, seed: int) -> Clustering:
        return Clustering(np.zeros(len(points), np.int64))
