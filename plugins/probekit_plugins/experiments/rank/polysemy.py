"""The polysemy scores.

Spread is half the mean squared distance between two usages. Core is their mean dot product, which is what all
usages share. Both are means over pairs, so neither depends on the sample size. Through a lens the score
is log(spread). Without one it is log(spread) in the lower layers less log(core) in the upper, on vectors that
are standardised on a background sample.
"""

import numpy as np
import scipy

from probekit.errors import Undefined
from probekit.protocols import Array
from probekit_plugins.experiments.rank.constants import RANK, RankConstants

#: The core can be negative, if usages share nothing beyond the background. Its log needs a floor.
_FLOOR = 1e-3


def polysemy(
    standardised: Array, depths: Array, constants: RankConstants = RANK
) -> tuple[float, float, float]:
    """The score and its interval. `standardised` has all the layers, whose relative depths are `depths`."""
    spread, core = _checked(standardised)
    lower, upper = layers_at(depths, *constants.spread_depths), layers_at(depths, *constants.core_depths)
    return _with_interval(floored_log(spread[lower]).mean(axis=0) - floored_log(core[upper]).mean(axis=0))


def spread_in_lens(vectors: Array) -> tuple[float, float, float]:
    """A lens is scaled so that this is 0 for usages that vary as much as those of one sense."""
    spread, _ = _checked(vectors[:, None])
    return _with_interval(floored_log(spread[0] * vectors.shape[1]))


def _checked(vectors: Array) -> tuple[Array, Array]:
    if len(vectors) < 3:
        raise Undefined("there are fewer than three usages")
    spread, core = spread_and_core(vectors)
    if spread[:, 0].max() < 1e-9:
        raise Undefined("all usages have the same vector")
    return spread, core


def _with_interval(scores: Array) -> tuple[float, float, float]:
    """The first score, and a jackknife interval. A bootstrap would pair usages with their own copies."""
    count = len(scores) - 1
    margin = scipy.stats.t.ppf(0.975, count - 1) * np.sqrt((count - 1) * scores[1:].var())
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


def layers_at(depths: Array, lowest: float, highest: float) -> Array:
    """The positions of the layers in a range of depths, or else of the nearest contextual layer."""
    inside = np.flatnonzero((depths >= lowest) & (depths <= highest))
    distances = np.abs(depths - (lowest + highest) / 2) + (depths == 0)
    return inside if len(inside) else np.array([distances.argmin()])
