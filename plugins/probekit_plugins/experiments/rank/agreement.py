"""How a ranking relates to frequency, and to reference counts."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from probekit import stats
from probekit_plugins.experiments.common.frames import estimated

WITH_FREQUENCY = "polysemy with frequency"
WITH_REFERENCE = "polysemy with reference"
BASELINE = "frequency with reference"
GAIN = "polysemy's gain over frequency"
PARTIAL = "polysemy with reference, frequency held fixed"
FITTED = "fitted predictor with reference"
ACCURACY = "fitted mono/poly accuracy"
MAJORITY = "majority mono/poly accuracy"


def measures(ranking: pd.DataFrame, seed: int) -> Iterator[dict[str, Any]]:
    """Spearman's rho, but for the two accuracies. A measure with no value is left out."""
    for name, estimate in _estimates(ranking, seed):
        if np.isfinite(estimate.value):
            yield {"measure": name} | estimated("value", estimate) | {"p": estimate.p}


def _estimates(ranking: pd.DataFrame, seed: int) -> Iterator[tuple[str, stats.Estimate]]:
    yield WITH_FREQUENCY, stats.spearman(ranking.polysemy, ranking.frequency, seed)
    if "reference" not in ranking:
        return
    known = ranking.dropna(subset=["polysemy", "reference"])
    yield WITH_REFERENCE, stats.spearman(known.polysemy, known.reference, seed)
    yield BASELINE, stats.spearman(known.frequency, known.reference, seed)
    columns = known[["polysemy", "frequency", "reference"]].dropna().to_numpy(float).T
    if (count := columns.shape[1]) >= 5:
        # The first draw is the words as they are.
        score, frequency, reference = columns[:, np.vstack([np.arange(count), stats.resamples(count, seed)])]
        ours, theirs = (
            stats.rank_correlations(score, reference),
            stats.rank_correlations(frequency, reference),
        )
        shared = stats.rank_correlations(score, frequency)
        with np.errstate(invalid="ignore", divide="ignore"):
            partial = (ours - shared * theirs) / np.sqrt((1 - shared**2) * (1 - theirs**2))
        for name, draws in ((GAIN, ours - theirs), (PARTIAL, partial)):
            yield name, stats.Estimate(float(draws[0]), *stats.interval(draws[1:]), count)
    if "predicted_senses" in ranking:
        poly = known.reference > 1
        yield FITTED, stats.spearman(known.predicted_senses, known.reference, seed)
        yield ACCURACY, stats.proportion(int((known.predicted_polysemous == poly).sum()), len(known))
        yield MAJORITY, stats.proportion(int(max(poly.sum(), (~poly).sum())), len(known))
