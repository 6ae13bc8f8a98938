"""The polysemy score, which needs no labels. Its form and layers were chosen on development words.

With vectors standardised on a background sample, it is log(spread) - log(core). Spread is half the mean
squared distance between two usages, in the lower layers. Core is their mean dot product, which is what all
usages share, in the upper layers. Both are means over pairs, so neither drifts with the number of usages.
"""

import numpy as np
from scipy import stats

from probekit import Undefined
from probekit.protocols import Array

#: Relative depths: BERT's layers 2 to 5, and 8 to 10.
_SPREAD_DEPTHS, _CORE_DEPTHS = (0.15, 0.45), (0.63, 0.85)
#: A word can share nothing beyond the background, and then a mean dot product can fall below zero.
_FLOOR = 1e-3


def polysemy(standardised: Array, depths: Array) -> tuple[float, float, float]:
    """The score, and a jackknife interval. A bootstrap would pair usages with their own copies."""
    count = len(standardised)
    if count < 3:
        raise Undefined("there are fewer than three usages")
    spread, core = spread_and_core(standardised)
    if spread[:, 0].max() < 1e-9:
        raise Undefined("all usages have the same vector")
    lower, upper = positions(depths)
    scores = floored_log(spread[lower]).mean(axis=0) - floored_log(core[upper]).mean(axis=0)
    margin = stats.t.ppf(0.975, count - 1) * np.sqrt((count - 1) * scores[1:].var())
    return float(scores[0]), float(scores[0] - margin), float(scores[0] + margin)


def spread_and_core(standardised: Array) -> tuple[Array, Array]:
    """Means per dimension. A row is a layer: over all usages, and then without each in turn."""
    count, _, width = standardised.shape
    squares = np.einsum("nld,nld->ln", standardised, standardised) / width
    to_others = np.einsum("nld,ld->ln", standardised, standardised.sum(axis=0)) / width - squares
    all_squares, all_products = squares.sum(axis=1, keepdims=True), to_others.sum(axis=1, keepdims=True)
    core = np.hstack(
        [all_products / (count * (count - 1)), (all_products - 2 * to_others) / ((count - 1) * (count - 2))]
    )
    return np.hstack([all_squares / count, (all_squares - squares) / (count - 1)]) - core, core


def floored_log(values: Array) -> Array:
    return np.asarray(np.log(np.maximum(values, _FLOOR)))


def positions(depths: Array) -> tuple[Array, Array]:
    """Of the layers that give the spread, and of those that give the core."""
    return _layers_at(depths, *_SPREAD_DEPTHS), _layers_at(depths, *_CORE_DEPTHS)


def _layers_at(depths: Array, least: float, most: float) -> Array:
    """The layers in a range of depths, or else the nearest that has seen context."""
    inside = np.flatnonzero((depths >= least) & (depths <= most))
    return (
        inside if len(inside) else np.array([(np.abs(depths - (least + most) / 2) + (depths == 0)).argmin()])
    )
