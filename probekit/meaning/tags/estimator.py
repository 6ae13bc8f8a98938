"""Senses' shares, with intervals that allow for wrong tags as well as for the number of usages.

The true senses of the usages with one tag form a row of the confusion matrix. The tagger's probabilities are
the Dirichlet prior for that row, and the checked random sample is the evidence.
"""

import numpy as np

from probekit.meaning.tags.word_tags import UNCHECKED, Tagged
from probekit.points import Array

_DRAWS = 4000
#: The weight of a uniform distribution that is mixed into the tagger's probabilities.
_EVEN_SHARE = 0.05
#: The prior's weight in a row, in checked usages. With no sample, this gave intervals that held the
#: true share for at least nine senses in ten on each of four development sets.
_TRUST = 2.0
#: A pseudocount of wrong tags in a row, beyond those in its sample.
_UNSEEN_ERROR = 0.7
#: Jeffreys's prior for a share.
_HALF_A_USAGE = 0.5


def estimate_shares(usages: Tagged, random: np.random.Generator) -> tuple[Array, Array, Array]:
    """Each sense's share, and the ends of its 95% interval. With no random sample, shares are as counted."""
    count, senses = usages.chances.shape
    is_checked = usages.labels != UNCHECKED
    expected = np.bincount(usages.labels[is_checked], minlength=senses).astype(float)
    draws = np.tile(expected, (_DRAWS, 1))
    for tag in np.unique(usages.tags[~is_checked]):
        has_tag = usages.tags == tag
        unchecked = (has_tag & ~is_checked).sum()
        prior = (1 - _EVEN_SHARE) * usages.chances[has_tag].mean(axis=0) + _EVEN_SHARE / senses
        evidence = np.bincount(usages.labels[has_tag & usages.is_random], minlength=senses)
        row = _TRUST * prior + evidence
        expected += unchecked * row / row.sum()
        # A sample that shows no error does not rule a few out, however confident the tagger is.
        unseen = _UNSEEN_ERROR * evidence.any() * (np.arange(senses) != tag) * _rivals(usages)
        draws += random.multinomial(unchecked, random.dirichlet(row + unseen, _DRAWS))
    counts = expected if usages.is_random.any() else np.bincount(usages.senses, minlength=senses)
    # The usages themselves are a sample of the language.
    shares = random.beta(draws + _HALF_A_USAGE, count - draws + _HALF_A_USAGE)
    low, high = np.quantile(shares, [0.025, 0.975], axis=0)
    return counts / count, np.minimum(low, counts / count), np.maximum(high, counts / count)


def _rivals(usages: Tagged) -> Array:
    """How likely each sense is to be the true one behind a wrong tag. A commoner sense is likelier."""
    roots = np.sqrt(np.bincount(usages.senses, minlength=usages.chances.shape[1]) + _HALF_A_USAGE)
    return np.asarray(roots / roots.sum())
