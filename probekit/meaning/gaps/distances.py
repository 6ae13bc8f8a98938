"""Which groups of a word's usages no sense of an inventory fits.

The constants were chosen on the development words of SemCor, NOAD, DWUG DE, NorDiaChange and AXOLOTL, so
that about one word in ten gets a gap although its inventory is complete.
"""

from collections.abc import Sequence

import numpy as np

from probekit.meaning.space import mean_cosine
from probekit.points import Array, unit

#: A group that is tighter than this is a set phrase, and is no more of a sense for that.
_TIGHTEST = 0.7
#: How much further from a group its nearest example must be than the group's own usages are. A larger group
#: needs less, by so much for the log of its size.
_BEYOND_EXAMPLES, _FOR_SIZE = 0.24, 0.05
#: One example shows little of its sense. So it counts as this much nearer, which falls to 0 at three.
_FOR_ONE_EXAMPLE = 0.18
#: How much better each definition must fit some other group, and how that falls with the group's size.
_BEYOND_DEFINITIONS, _FOR_SIZE_BY_DEFINITIONS = 0.24, 0.04
#: A group's centre is known well from so many usages, and more are no further evidence.
_ENOUGH_USAGES = 30


def beyond_examples(groups: Sequence[Array], examples: Array, senses: Array, usual: float) -> Array:
    """For each group, whether it is far from every example. `usual` is the mean cosine within a sense."""
    allowances = _FOR_ONE_EXAMPLE * ((3 / np.bincount(senses)[senses] - 1) / 2).clip(0)
    margins = []
    for group in groups:
        within = min(mean_cosine(group), max(_TIGHTEST, usual))
        nearest = (unit(examples) @ unit(group).mean(axis=0) + allowances).max()
        margins.append(within - nearest + _FOR_SIZE * _log_size(group))
    return np.array(margins) >= _BEYOND_EXAMPLES


def beyond_definitions(groups: Sequence[Array], definitions: Array) -> Array:
    """For each group, whether every definition clearly belongs to another.

    A cosine's own height cannot tell, as it differs too much with the language and the dictionary's style.
    """
    cosines = unit(np.array([unit(group).mean(axis=0) for group in groups])) @ definitions.T
    outdone = (cosines.max(axis=0) - cosines).min(axis=1)
    sizes = np.array(list(map(_log_size, groups)))
    return np.asarray(outdone + _FOR_SIZE_BY_DEFINITIONS * sizes >= _BEYOND_DEFINITIONS)


def _log_size(group: Array) -> float:
    return float(np.log(min(len(group), _ENOUGH_USAGES)))
