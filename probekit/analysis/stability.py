"""How much of a clustering comes back when its usages are resampled (after Hennig, 2007)."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from probekit.errors import Undefined
from probekit.points import NOISE, Array, Points

#: Hennig's mark of a stable cluster.
STABLE = 0.75
#: Drawn without replacement, since a usage and its copy would always cluster together.
_SHARE, _MOST = 0.7, 500


@dataclass(frozen=True)
class Stability:
    #: By label: its mean Jaccard overlap with the best cluster of a resample, from 0 to 1.
    of_cluster: dict[int, float]
    #: The middle 90% of the resamples' numbers of clusters, widened to hold the number that was found.
    fewest: int
    most: int


def stability(
    points: Points, labels: Array, cluster: Callable[[Points], Array], least: int, draws: int, seed: int
) -> Stability | None:
    """None if no resample can be clustered. `least` is the fewest points that `cluster` takes."""
    size, found = min(max(round(_SHARE * len(points)), least), _MOST), np.unique(labels[labels != NOISE])
    generator, overlaps, counts = np.random.default_rng(seed), [], []
    for _ in range(draws if size < len(points) else 0):
        drawn = np.sort(generator.choice(len(points), size, replace=False))
        try:
            again = cluster(Points(points.vectors[drawn]))
        except Undefined:
            continue
        ours, theirs = labels[drawn, None] == found, again[:, None] == np.unique(again[again != NOISE])
        both = ours.T.astype(float) @ theirs
        best = (both / (ours.sum(axis=0)[:, None] + theirs.sum(axis=0) - both)).max(axis=1, initial=0)
        # A cluster that a resample misses altogether has not come back.
        overlaps.append(best)
        counts.append(theirs.shape[1])
    if not counts:
        return None
    low, high = np.quantile(counts, [0.05, 0.95], method="nearest")
    means = dict(zip(found.tolist(), np.mean(overlaps, axis=0).tolist(), strict=True))
    return Stability(means, min(int(low), len(found)), max(int(high), len(found)))
