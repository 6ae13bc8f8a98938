"""The vectors that senses are found in. Every choice here was made on SemCor's development words."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from probekit import Points, Usage
from probekit.protocols import Array
from probekit.study import WordVectors
from probekit.tokens import fold

#: The share of a form's own direction that is taken out. All of it would hide senses that go with a form.
_FORM_SHARE = 0.5
#: A form's mean is trusted as if it had this many more usages at the word's mean.
_FORM_PRIOR = 2


@dataclass(frozen=True)
class Scale:
    """A background sample's mean and standard deviation."""

    mean: Array
    deviation: Array

    @staticmethod
    def of(vectors: Array) -> "Scale":
        deviation = vectors.std(axis=0, dtype=np.float64)
        return Scale(vectors.mean(axis=0, dtype=np.float64), np.where(deviation > 0, deviation, np.inf))

    def __call__(self, vectors: Array) -> Array:
        return np.asarray((vectors - self.mean) / self.deviation)


def top_third(vectors: Array) -> Array:
    """The mean of the top third of the layers: 9 to 12 of BERT's."""
    return np.asarray(vectors[:, -max(1, round((vectors.shape[1] - 1) / 3)) :].mean(axis=1))


def sense_points(word: WordVectors, scale: Scale) -> Points:
    """`scale` is that of the background's `top_third`."""
    return Points(_without_forms(scale(top_third(word.vectors)), word.usages))


def _without_forms(vectors: Array, usages: Sequence[Usage]) -> Array:
    """Inflection moves a vector as much as meaning does, and would split singular from plural."""
    forms, centre = np.array([fold(usage.form) for usage in usages]), vectors.mean(axis=0)
    for form in set(forms):
        own = forms == form
        vectors[own] -= (
            _FORM_SHARE * own.sum() / (own.sum() + _FORM_PRIOR) * (vectors[own].mean(axis=0) - centre)
        )
    return vectors
