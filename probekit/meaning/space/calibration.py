"""Making one threshold on the cosine mean about the same in every space.

A word's vectors are a core that they all share, and a spread about it. Some encoders keep so much core that
all usages look alike. Scaling the core changes cosines, and leaves distances as they are.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence

import numpy as np

from probekit.points import Array, unit
from probekit.usage import Usage

#: A mean cosine of BERT's, with the scale that gives four in five monosemous development words one sense at
#: .35: between the usages of a word in ordinary text and in the bundled sample, and of a sense in the lens.
OF_A_WORD, IN_THE_SAMPLE, OF_A_SENSE = (0.361, 1.0), (0.394, 1.0), (0.699, 0.76)
#: At .5 the cosines would match. But content words differ less between encoders than these usages do.
_POWER = 0.375
LEAST_GROUPS = 20


def mean_cosine(vectors: Array) -> float:
    """Between different rows."""
    count = len(vectors)
    return float(((unit(vectors).sum(axis=0) ** 2).sum() - count) / (count * (count - 1)))


def core_scale(cosines: Iterable[float], reference: tuple[float, float]) -> float:
    """From the mean cosines of some groups of usages, which are of the same kind as the reference's."""
    ours, (theirs, scale) = float(np.clip(np.mean(list(cosines)), 0.05, 0.99)), reference
    return float(scale * ((theirs / (1 - theirs)) / (ours / (1 - ours))) ** _POWER)


def cosine_behind(scale: float, reference: tuple[float, float]) -> float:
    """The mean cosine that gives this `core_scale`."""
    odds = reference[0] / (1 - reference[0]) * (reference[1] / scale) ** (1 / _POWER)
    return float(odds / (1 + odds))


def of_background(usages: Sequence[Usage], vectors: Array, reference: tuple[float, float]) -> float | None:
    """From the words that stand in several of its texts. None if there are too few to tell."""
    by_word: dict[str, dict[str, int]] = defaultdict(dict)
    for row, usage in enumerate(usages):
        by_word[usage.word].setdefault(usage.text, row)
    cosines = [mean_cosine(vectors[list(forms.values())]) for forms in by_word.values() if len(forms) > 1]
    return core_scale(cosines, reference) if len(cosines) >= LEAST_GROUPS else None
