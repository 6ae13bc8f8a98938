"""One word's usages, each with its sense. Shares, examples and collocations all follow from this."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from probekit.meaning.tagging import NONE, Fitted, answers, place_of
from probekit.meaning.tags.estimator import UNCHECKED, Tagged
from probekit.points import Array, unit
from probekit.usage import Usage

#: Of a gap's usages, about so many in ten really have none of the senses.
_GAP_CHANCE = 0.6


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
    #: For each usage, how sure its sense is. It only orders the usages of one sense.
    sureness: Array
    #: How many of the corpus's usages each stands for, if these are a sample.
    weight: float = 1.0

    def members(self, sense: int) -> list[int]:
        """The positions of its usages, the surest first."""
        inside = np.flatnonzero(self.tagged.senses == sense)
        return list(inside[np.argsort(-self.sureness[inside], kind="stable")])


def tagged(
    usages: Sequence[Usage],
    chances: Array,
    gaps: Sequence[Array],
    fitted: Fitted,
    drawn: Mapping[tuple[str, int], bool],
) -> Tagged:
    """`drawn` has the places of the checked random sample, each with whether it was given a sense."""
    chances, senses = chances.copy(), len(fitted.names)
    labels, is_random = np.full(len(usages), UNCHECKED), np.zeros(len(usages), bool)
    neither, met = senses + len(gaps), set()
    for at, place in enumerate(map(place_of, usages)):
        if (row := fitted.given.get(place)) is not None:
            labels[at] = fitted.senses[row]
            # A tag that saw its own label would show no error.
            chances[at] = np.nan_to_num(fitted.held_out[row], nan=1 / (senses + 1))
        elif drawn.get(place) is False:
            labels[at] = neither
        # The copies of a sentence were checked only once.
        is_random[at] = place in drawn and place not in met and labels[at] != UNCHECKED
        met.update([place] if is_random[at] else [])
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
    """A sense's chance, and how much nearer the usage is to the others with that sense than to any rival's.

    The second is from the whole corpus, and so knows more of a sense than its few examples do.
    """
    senses, rows = tags.senses, np.arange(len(vectors))
    found, own = np.unique(senses, return_inverse=True)
    cosines = (
        unit(vectors) @ unit(np.array([unit(vectors[senses == sense]).mean(axis=0) for sense in found])).T
    )
    nearness = cosines[rows, own].copy()
    cosines[rows, own] = 0
    chance = np.where(tags.labels == UNCHECKED, tags.chances[rows, senses], 1)
    return np.asarray(chance + (nearness - cosines.max(axis=1)) / 2)
