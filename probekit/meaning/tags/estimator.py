"""Senses' shares, with intervals that allow for wrong tags as well as for the number of usages.

Usages with one tag are really of several senses, in proportions that are not known: a row of the confusion
matrix. The tagger's own chances are the prior for that row, and a checked random sample is the evidence.
"""

from dataclasses import dataclass

import numpy as np

from probekit.points import Array

UNCHECKED = -1
_DRAWS = 4000
#: The tagger's chances are no surer than this, whatever it says.
_EVEN_SHARE = 0.05
#: How many checked usages the chances count for in a row. With no sample, this gave intervals that held the
#: true share for at least nine senses in ten on each of four development sets.
_TRUST = 2.0
#: How many wrong tags a row is credited with beyond those that its sample shows.
_UNSEEN_ERROR = 0.7
#: Jeffreys's prior for a share.
_HALF_A_USAGE = 0.5


@dataclass(frozen=True)
class Tagged:
    """Some usages of a word. Senses are numbered from 0, and so are the columns of `chances`."""

    #: What the tagger says of each, without having seen its label.
    tags: Array
    chances: Array
    #: The sense that a person gave it, or `UNCHECKED`, and whether it was drawn for that at random.
    labels: Array
    is_random: Array

    @property
    def senses(self) -> Array:
        """A label overrules a tag."""
        return np.where(self.labels == UNCHECKED, self.tags, self.labels)

    def up_to(self, last: int) -> "Tagged":
        """With the senses from `last` on as one."""
        chances = np.column_stack([self.chances[:, :last], self.chances[:, last:].sum(axis=1)])
        return Tagged(self.tags.clip(max=last), chances, self.labels.clip(max=last), self.is_random)

    def only(self, kept: Array) -> "Tagged":
        return Tagged(self.tags[kept], self.chances[kept], self.labels[kept], self.is_random[kept])


def estimate(usages: Tagged, random: np.random.Generator) -> tuple[Array, Array, Array]:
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
        # A sample that shows no error does not rule a few out, however sure the tagger is.
        unseen = _UNSEEN_ERROR * evidence.any() * (np.arange(senses) != tag) * _rivals(usages)
        draws += random.multinomial(unchecked, random.dirichlet(row + unseen, _DRAWS))
    counts = expected if usages.is_random.any() else np.bincount(usages.senses, minlength=senses)
    # The usages themselves are a sample of the language.
    shares = random.beta(draws + _HALF_A_USAGE, count - draws + _HALF_A_USAGE)
    low, high = np.quantile(shares, [0.025, 0.975], axis=0)
    return counts / count, np.minimum(low, counts / count), np.maximum(high, counts / count)


def _rivals(usages: Tagged) -> Array:
    """How likely each sense is to be what a wrong tag hides. A commoner one is likelier."""
    roots = np.sqrt(np.bincount(usages.senses, minlength=usages.chances.shape[1]) + _HALF_A_USAGE)
    return np.asarray(roots / roots.sum())
