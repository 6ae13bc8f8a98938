"""Calibration, which makes one cosine threshold mean about the same in every space.

In some encoders a word's centroid, or core, is so long that all its usages have a high cosine. Rescaling the
core changes the cosines, and leaves the distances between usages as they are.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from probekit.meaning.space.constants import CALIBRATION
from probekit.points import Array, unit
from probekit.usage import Usage

_MIN_REPEATED_WORDS = 20


class Reference(NamedTuple):
    """BERT's mean cosine within one kind of group of usages, and the core scale that suits BERT."""

    cosine: float
    scale: float
    #: At .5 the cosines would equal BERT's. That overcorrects, as content words vary less between encoders.
    exponent: float = CALIBRATION.scale_exponent


OF_A_WORD = Reference(CALIBRATION.word_cosine_in_text, CALIBRATION.scale_without_lens)
IN_THE_SAMPLE = Reference(CALIBRATION.word_cosine_in_bundled_sample, CALIBRATION.scale_without_lens)
OF_A_SENSE = Reference(CALIBRATION.sense_cosine_in_lens, CALIBRATION.scale_in_lens)


def mean_cosine(vectors: Array) -> float:
    """Over all pairs of different rows."""
    count = len(vectors)
    return float(((unit(vectors).sum(axis=0) ** 2).sum() - count) / (count * (count - 1)))


def core_scale(cosines: Sequence[float], reference: Reference) -> float:
    """From the mean cosines within some groups of usages, of the same kind as the reference's."""
    cosine = float(np.clip(np.mean(cosines), 0.05, 0.99))
    return float(reference.scale * (_odds(reference.cosine) / _odds(cosine)) ** reference.exponent)


def cosine_behind(scale: float, reference: Reference) -> float:
    """The inverse of `core_scale`."""
    odds = _odds(reference.cosine) * (reference.scale / scale) ** (1 / reference.exponent)
    return float(odds / (1 + odds))


def background_scale(
    usages: Sequence[Usage], vectors: Array, reference: Reference = OF_A_WORD
) -> float | None:
    """The core scale, from the words that occur in several texts of a sample. None if too few do."""
    rows_by_text: dict[str, dict[str, int]] = defaultdict(dict)
    for row, usage in enumerate(usages):
        rows_by_text[usage.word].setdefault(usage.text, row)
    cosines = [mean_cosine(vectors[list(rows.values())]) for rows in rows_by_text.values() if len(rows) > 1]
    return core_scale(cosines, reference) if len(cosines) >= _MIN_REPEATED_WORDS else None


def _odds(cosine: float) -> float:
    return cosine / (1 - cosine)
