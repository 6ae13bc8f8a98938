"""One word's usages, each with its sense. Shares, examples and collocations all follow from this."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from probekit.meaning.tagging import NONE, Fitted, Place, answers, place_of
from probekit.points import Array, unit
from probekit.usage import Usage

UNCHECKED = -1
#: About this share of a gap's usages really have none of the senses.
_GAP_CHANCE = 0.6


@dataclass(frozen=True)
class Tagged:
    """Some usages of a word. Senses are numbered from 0, and so are the columns of `chances`."""

    #: The tagger's answer and probabilities for each usage, with that usage's own label held out.
    tags: Array
    chances: Array
    #: The sense that a person gave it, or `UNCHECKED`, and whether it is in the random sample.
    labels: Array
    is_random: Array

    @property
    def senses(self) -> Array:
        """A label overrules a tag."""
        return np.where(self.labels == UNCHECKED, self.tags, self.labels)

    def up_to(self, last: int) -> "Tagged":
        """With the senses numbered `last` and above merged into one."""
        chances = np.column_stack([self.chances[:, :last], self.chances[:, last:].sum(axis=1)])
        return Tagged(self.tags.clip(max=last), chances, self.labels.clip(max=last), self.is_random)

    def only(self, kept: Array) -> "Tagged":
        return Tagged(self.tags[kept], self.chances[kept], self.labels[kept], self.is_random[kept])


@dataclass(frozen=True)
class WordTags:
    """Senses are numbered by their place in `names`, gaps follow them, and the last number is for neither."""

    word: str
    usages: Sequence[Usage]
    names: Sequence[str]
    gaps: Sequence[str]
    #: By name, for the senses and gaps that have one.
    definitions: Mapping[str, str]
    tagged: Tagged
    #: A score for each usage, which only serves to order the usages of one sense.
    sureness: Array
    #: The sampling weight: how many of the corpus's usages each one stands for.
    weight: float = 1.0

    def members(self, sense: int) -> list[int]:
        """The positions of the sense's usages, in order of `sureness`."""
        inside = np.flatnonzero(self.tagged.senses == sense)
        return list(inside[np.argsort(-self.sureness[inside], kind="stable")])


def tagged(
    usages: Sequence[Usage],
    chances: Array,
    gaps: Sequence[Array],
    fitted: Fitted,
    drawn: Mapping[Place, bool],
) -> Tagged:
    """`drawn` has the places of the checked random sample, each with whether it was given a sense."""
    chances, senses = chances.copy(), len(fitted.names)
    labels, is_random = np.full(len(usages), UNCHECKED), np.zeros(len(usages), bool)
    neither, met = senses + len(gaps), set()
    for at, place in enumerate(map(place_of, usages)):
        if (row := fitted.given.get(place)) is not None:
            labels[at] = fitted.senses[row]
            # Leave-one-out, since a tagger that saw this label would never get it wrong.
            chances[at] = np.nan_to_num(fitted.held_out[row], nan=1 / (senses + 1))
        elif drawn.get(place) is False:
            labels[at] = neither
        # The copies of a sentence were checked only once.
        is_random[at] = place in drawn and place not in met and labels[at] != UNCHECKED
        if is_random[at]:
            met.add(place)
    tags = answers(chances)[0]
    tags[tags == NONE] = neither
    chances = np.insert(chances, [senses] * len(gaps), 0, axis=1)
    for number, members in enumerate(gaps, senses):
        tags[members] = number
        chances[members] *= 1 - _GAP_CHANCE
        chances[members, number] = _GAP_CHANCE
        labels[members[labels[members] == neither]] = number
    return Tagged(tags, chances, labels, is_random)


def sureness(tags: Tagged, vectors: Array) -> Array:
    """The tag's confidence, plus half the margin between its sense's centroid and the next nearest.

    These centroids are of the whole corpus, and so describe a sense better than its few examples do.
    """
    senses, rows = tags.senses, np.arange(len(vectors))
    found, own = np.unique(senses, return_inverse=True)
    centroids = np.array([unit(vectors[senses == sense]).mean(axis=0) for sense in found])
    cosines = unit(vectors) @ unit(centroids).T
    nearness = cosines[rows, own].copy()
    cosines[rows, own] = 0
    chance = np.where(tags.labels == UNCHECKED, tags.chances[rows, senses], 1)
    return np.asarray(chance + (nearness - cosines.max(axis=1)) / 2)
