"""Giving a usage the sense whose examples' centre is nearest, with a confidence, or none of them.

The constants were chosen on SemCor's development words and on DWUG DE's words outside DWUG DE Sense.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from probekit.points import Array, unit

NONE = -1
#: The share of held-out examples to put in doubt, and the bounds of the confidence that this may ask for.
_IN_DOUBT, _LEAST_DOUBT, _MOST_DOUBT = 1 / 3, 0.55, 0.8
#: The likeness that is usual within a sense counts for as much as this many examples beyond a sense's first.
_PRIOR_EXAMPLES = 3
#: The usual spread of a sense's cosines, as a share of their distance from 1, and what that counts for.
_SPREAD, _SPREAD_EXAMPLES = 0.55, 100
#: Widens the spread for a word that has few examples.
_UNSURE = 1.5
#: A usage has none of the senses if it is this many spreads further from the nearest than is expected.
_REACH, _REACH_SLOPE = 2.1, 3.0
#: The confidence's usual steepness, how far a word's may stray in its log, and the examples that halve it.
_STEEPNESS, _STEEPNESS_DOUBT, _HALF_TRUST = 4.0, 0.4, 2.0
_LOG_FACTORS = np.linspace(-2, 2, 41)


@dataclass(frozen=True)
class Tagger:
    """One word's senses, numbered from 0."""

    centres: Array
    steepness: float
    #: For each sense, the cosine below which a usage is not of it, and the spread of the examples' cosines.
    floors: Array
    spread: float
    #: Each example's sense and confidence from the others alone, or NaN if its sense has no other.
    held_out: Array

    @staticmethod
    def of(vectors: Array, senses: Array, usual: float) -> "Tagger":
        """`usual` is the mean cosine between two usages of one sense, for other words in this space."""
        examples = unit(np.asarray(vectors, float))
        sums, sizes = _sums(examples, senses), np.bincount(senses).astype(float)
        centres, testable = unit(sums), np.flatnonzero(sizes[senses] > 1)
        true_senses, cosines = senses[testable], examples[testable] @ centres.T
        fits = (examples[testable] * unit(sums[true_senses] - examples[testable])).sum(axis=1)
        cosines[np.arange(len(true_senses)), true_senses] = fits
        likeness = _likeness(sums, sizes, usual)
        # A new usage's cosine with the mean of so many examples.
        expected = likeness / np.sqrt(likeness + (1 - likeness) / sizes)
        distance, freedom = 1 - float(np.average(expected, weights=sizes)), len(examples) - len(sizes)
        squares = _SPREAD_EXAMPLES * (_SPREAD * distance) ** 2 + (freedom and freedom * fits.var())
        spread = (squares / (_SPREAD_EXAMPLES + freedom) * (1 + _UNSURE / (freedom + _PRIOR_EXAMPLES))) ** 0.5
        trust = sizes.mean() / (sizes.mean() + _HALF_TRUST)
        steepness = _steepness(cosines, true_senses, _STEEPNESS * trust / distance)
        tagger = Tagger(
            centres, steepness, expected - _REACH * spread, spread, np.full((len(examples), 2), np.nan)
        )
        tagger.held_out[testable] = tagger._answers(cosines)[:, :2]
        return tagger

    def __call__(self, vectors: Array) -> Array:
        """For each vector: its sense or `NONE`, the chance that this is right, and the nearest sense."""
        return self._answers(unit(np.asarray(vectors, float)) @ self.centres.T)

    def _answers(self, cosines: Array) -> Array:
        from scipy.special import expit, softmax

        nearest = _nearest(cosines)
        known = expit(_REACH_SLOPE * (cosines.max(axis=1) - self.floors[nearest]) / self.spread)
        chance = known * softmax(self.steepness * cosines, axis=1).max(axis=1)
        sense, confidence = np.where(known >= 0.5, [nearest, chance], [np.full(len(known), NONE), 1 - known])
        return np.column_stack([sense, confidence, nearest])


def nearest_senses(examples: Array, senses: Array, vectors: Array) -> Array:
    """The senses that a `Tagger` would find nearest, without the work of fitting its confidence."""
    centres = unit(_sums(unit(examples), senses))
    return _nearest(unit(vectors) @ centres.T)


def _sums(examples: Array, senses: Array) -> Array:
    return np.asarray(np.eye(senses.max() + 1)[senses].T @ examples)


def _nearest(cosines: Array) -> Array:
    # Rounding must not choose between senses whose examples are the same.
    return np.asarray(cosines.round(9).argmax(axis=1))


def doubt_for(taggers: Iterable[Tagger]) -> float:
    """The confidence under which to doubt a tag. It rises for easy senses, or none would be checked."""
    confidences = [
        value
        for tagger in taggers
        if len(tagger.centres) > 1
        for value in tagger.held_out[:, 1]
        if value == value
    ]
    return round(float(np.clip(np.quantile(confidences or [0], _IN_DOUBT), _LEAST_DOUBT, _MOST_DOUBT)), 2)


def _likeness(sums: Array, sizes: Array, usual: float) -> float:
    """The mean cosine between two examples of one sense, drawn towards the usual one."""
    total = (((sums**2).sum(axis=1) - sizes) / sizes).sum()
    return float(
        np.clip((total + _PRIOR_EXAMPLES * usual) / ((sizes - 1).sum() + _PRIOR_EXAMPLES), 0.02, 0.9999)
    )


def _steepness(cosines: Array, senses: Array, usual: float) -> float:
    """The posterior mean, on a log scale, given how the held-out examples fared."""
    from scipy.special import log_softmax, softmax

    rows = np.arange(len(senses))
    fits = [
        log_softmax(usual * np.exp(factor) * cosines, axis=1)[rows, senses].sum() for factor in _LOG_FACTORS
    ]
    posterior = softmax(np.array(fits) - (_LOG_FACTORS / _STEEPNESS_DOUBT) ** 2 / 2)
    return float(usual * np.exp(posterior @ _LOG_FACTORS))
