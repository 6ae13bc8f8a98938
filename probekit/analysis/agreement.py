"""How well clusters match gold senses."""

from collections import Counter
from collections.abc import Iterable, Sequence
from typing import Any

import numpy as np
import scipy

from probekit.points import NOISE, Array
from probekit.usage import Usage


def sense_sizes(usages: Iterable[Usage]) -> Counter[str]:
    return Counter(usage.sense for usage in usages if usage.sense)


def with_gold(usages: Sequence[Usage], labels: Array) -> dict[str, float]:
    """ARI and B-cubed on the labelled usages. Empty if all have one sense, or no two share a sense."""
    labelled = [index for index, usage in enumerate(usages) if usage.sense]
    senses = [usages[index].sense for index in labelled]
    if not 1 < len(set(senses)) < len(senses):
        return {}
    return {"ari": adjusted_rand(senses, labels[labelled]), "b_cubed": b_cubed(senses, labels[labelled])}


def adjusted_rand(senses: Sequence[Any] | Array, labels: Array) -> float:
    """The adjusted Rand index. Each noise point counts as a cluster of its own."""
    # The same number as scikit-learn's, in a fraction of the time, which tuning needs.
    table = _contingency(senses, labels)
    both, gold, found = (
        float((counts * (counts - 1)).sum()) / 2 for counts in (table, table.sum(axis=1), table.sum(axis=0))
    )
    if both == gold == found:
        return 1.0
    expected = gold * found / (len(labels) * (len(labels) - 1) / 2)
    return (both - expected) / ((gold + found) / 2 - expected)


def b_cubed(senses: Sequence[Any] | Array, labels: Array) -> float:
    """The harmonic mean of B-cubed precision and recall. Each noise point counts as a cluster of its own."""
    table = _contingency(senses, labels)
    precision = (table**2 / table.sum(axis=0)).sum() / len(labels)
    recall = (table**2 / table.sum(axis=1, keepdims=True)).sum() / len(labels)
    return float(2 * precision * recall / (precision + recall))


def _contingency(senses: Sequence[Any] | Array, labels: Array) -> Array:
    apart = np.where(labels == NOISE, -1 - np.arange(len(labels)), labels)
    return np.asarray(scipy.stats.contingency.crosstab(np.asarray(senses), apart).count, float)
