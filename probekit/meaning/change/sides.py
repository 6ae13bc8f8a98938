"""Which of a word's groups differ from which. One cut cannot show a sense that comes and goes."""

from typing import NamedTuple

import numpy as np

from probekit.meaning.change.comparison import Score
from probekit.meaning.change.constants import STRICT_ALPHA
from probekit.meaning.change.permutation import Distance
from probekit.points import Array

_MOST = 2 / 3


class Sides(NamedTuple):
    #: For each group, whether it is on the second side.
    later: Array
    #: Whether the second side follows the first, and whether the word turns between two neighbours.
    has_direction: bool
    is_a_step: bool
    #: The group that differs most from the rest, and its excess.
    apart: int
    excess_apart: float


def sides_of(excess: Distance, groups: Array, score: Score, has_direction: bool) -> Sides:
    """The tested split, unless the groups differ significantly and do not change in one direction."""
    later = np.array(score.later)
    each = np.arange(len(later))[:, None] == groups
    against_rest = excess(~each, each)
    apart = int(against_rest.argmax())
    sides = Sides(later, has_direction, has_direction and len(later) == 2, apart, against_rest[apart])
    if len(later) == 2 or score.p > STRICT_ALPHA:
        return sides

    def distances_from(group: int) -> Array:
        return excess(each, each[[group] * len(each)]).clip(0)

    from_first = distances_from(0)
    goes_back = (np.maximum.accumulate(from_first) - from_first).max() > _MOST * from_first.max()
    if goes_back or not has_direction:
        from_apart = distances_from(apart)
        return sides._replace(later=from_apart <= from_apart.max() / 2, has_direction=False)
    steps, cut = excess(each[:-1], each[1:]), later.argmax() - 1
    whole = excess(~later[groups][None], later[groups][None])[0]
    # In an even rise, or with a second step as large, other cuts fit as well.
    return sides._replace(is_a_step=steps[cut] > max(_MOST * whole, 2 * np.delete(steps, cut).max()))
