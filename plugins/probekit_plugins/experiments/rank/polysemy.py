"""The polysemy scores. Their forms and layers were chosen on development words.

Spread is half the mean squared distance between two usages. Core is their mean dot product, which is what all
usages share. Both are means over pairs, so neither drifts with the number of usages. Through a lens the score
is log(spread). Without one it is log(spread) in the lower layers less log(core) in the upper, on vectors that
are standardised on a background sample.
"""

import numpy as np
import scipy

from probekit.errors import Undefined
from probekit.meaning.space import Space
from probekit.protocols import Array
from probekit.study import WordVectors

#: Relative depths: BERT's layers 2 to 5, and 8 to 10.
_SPREAD_DEPTHS, _CORE_DEPTHS = (0.15, 0.45), (0.63, 0.85)
#: A word can share nothing beyond the background, and then a mean dot product can fall below zero.
_FLOOR = 1e-3


def of_word(
    word: WordVectors, space: Space, standardised: Array, depths: Array
) -> tuple[float, float, float]:
    """The score and its interval. `standardised` has all the layers, whose relative depths are `depths`."""
    if space.lens and word.usages:
        return spread_in_lens(space.vectors(word))
    return polysemy(standardised, depths)


def polysemy(standardised: Array, depths: Array) -> tuple[float, float, float]:
    spread, core = _checked(standardised)
    lower, upper = positions(depths)
    return _with_interval(floored_log(spread[lower]).mean(axis=0) - floored_log(core[upper]).mean(axis=0))


def spread_in_lens(vectors: Array) -> tuple[float, float, float]:
    """A lens is scaled so that this is 0 for usages that vary as much as those of one sense."""
    return _with_interval(floored_log(_checked(vectors[:, None])[0][0] * vectors.shape[1]))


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


def positions(depths: Array) -> tuple[Array, Array]:
    """Of the layers that give the spread, and of those that give the core."""
    return _layers_at(depths, *_SPREAD_DEPTHS), _layers_at(depths, *_CORE_DEPTHS)


def _layers_at(depths: Array, least: float, most: float) -> Array:
    """The layers in a range of depths, or else the nearest that has seen context."""
    inside = np.flatnonzero((depths >= least) & (depths <= most))
    return (
        inside if len(inside) else np.array([(np.abs(depths - (least + most) / 2) + (depths == 0)).argmin()])
    )
