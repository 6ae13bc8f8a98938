"""Our adjusted Rand index beside scikit-learn's, on a word of 100 usages. Tuning calls it for every word."""

import numpy as np
from sklearn.metrics import adjusted_rand_score

from measure import timed
from probekit.analysis.agreement import adjusted_rand

CALLS = 3000


def run(arguments, scratch):
    senses, labels = np.random.default_rng(0).integers(5, size=(2, CALLS, 100))
    (ours, scores), (theirs, expected) = (
        timed(list, map(f, senses, labels)) for f in (adjusted_rand, adjusted_rand_score)
    )
    np.testing.assert_allclose(scores, expected, atol=1e-12)
    print(
        f"{1e6 * ours / CALLS:.0f} µs a word against {1e6 * theirs / CALLS:.0f}: {theirs / ours:.0f} times."
    )
