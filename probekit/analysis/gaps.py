"""Which groups of a word's usages no sense of an inventory fits.

The constants were chosen on the development words of SemCor, NOAD, DWUG DE and NorDiaChange, so that about
one word in ten gets a gap although its inventory is complete.
"""

from collections.abc import Sequence

import numpy as np

from probekit.analysis.calibration import mean_cosine
from probekit.points import Array, unit

#: A group that is tighter than this is a set phrase, and is no more of a sense for that.
_TIGHTEST = 0.7
#: How much further from a group its nearest example must be than the group's own usages are. A larger group
#: needs less, by so much for the log of its size.
_BEYOND_EXAMPLES, _FOR_SIZE = 0.24, 0.05
#: The same for how much better each definition fits some other group, less a share of the best cosine.
_BEYOND_DEFINITIONS, _FOR_SIZE_BY_DEFINITIONS, _BEST_SHARE = 0.015, 0.04, 0.4
#: A group keeps a definition that no other fits better by the first, unless their cosine is under the second.
_OUTDONE, _UNRELATED = 0.05, 0.1
#: A group's centre is known well from so many usages, and more are no further evidence.
_ENOUGH_USAGES = 30


def beyond_examples(groups: Sequence[Array], examples: Array, usual: float) -> Array:
    """For each group, whether it is far from every example. `usual` is the mean cosine within a sense."""
    margins = [
        min(mean_cosine(group), max(_TIGHTEST, usual))
        - (unit(examples) @ unit(group).mean(axis=0)).max()
        + _FOR_SIZE * _log_size(group)
        for group in groups
    ]
    return np.array(margins) >= _BEYOND_EXAMPLES


def beyond_definitions(groups: Sequence[Array], definitions: Array) -> Array:
    """For each group, whether every definition is far from it, or clearly belongs to another group."""
    cosines = unit(np.array([unit(group).mean(axis=0) for group in groups])) @ definitions.T
    outdone = (cosines.max(axis=0) - cosines).min(axis=1)
    best, sizes = cosines.max(axis=1), np.array(list(map(_log_size, groups)))
    margins = outdone - _BEST_SHARE * best + _FOR_SIZE_BY_DEFINITIONS * sizes
    return np.asarray((margins >= _BEYOND_DEFINITIONS) & ((outdone >= _OUTDONE) | (best < _UNRELATED)))


def _log_size(group: Array) -> float:
    return float(np.log(min(len(group), _ENOUGH_USAGES)))
