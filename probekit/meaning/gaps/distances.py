"""Which groups of a word's usages no sense of an inventory fits.

The constants were chosen on the development words of SemCor, NOAD, DWUG DE, NorDiaChange and AXOLOTL, so
that about one word in ten with a complete inventory gets a false gap.
"""

from collections.abc import Sequence

import numpy as np

from probekit.meaning.space import mean_cosine
from probekit.meaning.tagging import Fitted
from probekit.points import Array, unit

#: A group that is tighter than this is a set phrase, and its tightness is no further evidence of a sense.
_TIGHTEST = 0.7
#: How much further from a group its nearest example must be than the group's own usages are. The margin
#: falls with the log of the group's size, at the second rate.
_BEYOND_EXAMPLES, _FOR_SIZE = 0.24, 0.05
#: A sense's only example counts as this much nearer. The allowance falls to 0 at three examples.
_FOR_ONE_EXAMPLE = 0.18
#: How much better each definition must fit some other group, and how that margin falls with the group's size.
_BEYOND_DEFINITIONS, _FOR_SIZE_BY_DEFINITIONS = 0.24, 0.04
#: This many usages fix a group's centroid well, so more are no further evidence.
_ENOUGH_USAGES = 30


def are_gaps(vectors: Sequence[Array], meanings: Sequence[Array], fitted: Fitted, usual: float) -> Array:
    """A flag for each group, from both parts of its usages' rows (see `InventoryTagger.split`)."""
    flags = np.ones(len(vectors), bool)
    if fitted.usages:
        flags &= _beyond_examples(vectors, fitted.vectors, fitted.senses, usual)
    # Examples are far better evidence, so a definition is used only for a sense with no example.
    without_examples = np.setdiff1d(np.arange(len(fitted.names)), fitted.senses)
    if fitted.defined and len(without_examples):
        flags &= _beyond_definitions(meanings, fitted.defined.vectors[without_examples])
    return flags


def _beyond_examples(groups: Sequence[Array], examples: Array, senses: Array, usual: float) -> Array:
    """For each group, whether it is far from every example. `usual` is the mean cosine within a sense."""
    allowances = _FOR_ONE_EXAMPLE * ((3 / np.bincount(senses)[senses] - 1) / 2).clip(0)
    margins = []
    for group in groups:
        within = min(mean_cosine(group), max(_TIGHTEST, usual))
        nearest = (unit(examples) @ unit(group).mean(axis=0) + allowances).max()
        margins.append(within - nearest + _FOR_SIZE * _log_size(group))
    return np.array(margins) >= _BEYOND_EXAMPLES


def _beyond_definitions(groups: Sequence[Array], definitions: Array) -> Array:
    """For each group, whether every definition clearly fits another group better.

    The absolute cosine is not used, as it varies too much with the language and the dictionary's style.
    """
    cosines = unit(np.array([unit(group).mean(axis=0) for group in groups])) @ definitions.T
    outdone = (cosines.max(axis=0) - cosines).min(axis=1)
    sizes = np.array(list(map(_log_size, groups)))
    return np.asarray(outdone + _FOR_SIZE_BY_DEFINITIONS * sizes >= _BEYOND_DEFINITIONS)


def _log_size(group: Array) -> float:
    return float(np.log(min(len(group), _ENOUGH_USAGES)))
