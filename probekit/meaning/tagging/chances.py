"""The probability that a usage has each of a word's senses, from their examples and their definitions.

Other modules use the model only through `WordTagger`, `Defined`, `answers`, `nearest_senses` and `doubt_for`.
The constants were chosen on development words: SemCor's, DWUG DE's outside DWUG DE Sense, and those of
ELEXIS in English and Italian.
"""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from probekit.points import Array, unit

NONE = -1
#: The share of held-out examples to mark as doubtful, and the bounds of the threshold that does so.
_IN_DOUBT, _LEAST_DOUBT, _MOST_DOUBT = 1 / 3, 0.55, 0.8
#: The weight, in examples, of the prior for the mean cosine within a sense.
_PRIOR_EXAMPLES = 3
#: The prior spread of a sense's cosines, as a share of their distance from 1, and its weight in examples.
_SPREAD, _SPREAD_EXAMPLES = 0.55, 100
#: Widens the spread for a word that has few examples.
_UNSURE = 1.5
#: A usage has none of the senses if it is this many spreads further from the nearest than is expected.
_REACH, _REACH_SLOPE = 2.1, 3.0
#: A usage this many spreads further than is expected is no evidence for a sense or against it.
_EVEN_REACH = 0.55
#: The softmax's prior steepness, the standard deviation of its log, and the examples at which it is halved.
_STEEPNESS, _STEEPNESS_DOUBT, _HALF_TRUST = 4.0, 0.4, 2.0
_LOG_FACTORS = np.linspace(-2, 2, 41)
#: The weight of the cosine with a definition, and the number of examples per sense that halves it.
_DEFINITION_STEEPNESS, _HALVING_EXAMPLES = 7.5, 4
#: The cosine that is no evidence for a definition or against it.
_EVEN_COSINE = 0.4
#: The weight of the log of a sense's rank, in a dictionary that lists the commonest first.
_RANK_STEEPNESS = -1.1


@dataclass(frozen=True)
class Defined:
    """A row for each sense: its definition's unit vector or else zeros, and its rank, or else 1."""

    vectors: Array
    ranks: Array

    def scores(self, meanings: Array, examples: float = 0) -> Array:
        """`meanings` are usages in the definitions' space. They count for less beside many `examples`."""
        cosines, is_defined = unit(meanings) @ self.vectors.T, self.vectors.any(axis=1)
        # The level of cosines differs between languages, so it is partly set by the other definitions.
        even = (_EVEN_COSINE + cosines[:, is_defined].mean(axis=1, keepdims=True)) / 2
        steepness = _DEFINITION_STEEPNESS / (1 + np.sqrt(examples / _HALVING_EXAMPLES))
        return np.asarray(steepness * (cosines - even) * is_defined + _RANK_STEEPNESS * np.log(self.ranks))


@dataclass(frozen=True)
class Shown:
    """The statistics of the examples. A sense with no example has a centroid of zeros."""

    centres: Array
    sizes: Array
    #: For each sense, a new usage's expected cosine with its centroid, and the spread around that.
    expected: Array
    spread: float
    steepness: float
    #: Each example's leave-one-out cosines with the centroids. NaN if its sense has no other example.
    held_out: Array

    @staticmethod
    def of(vectors: Array, senses: Array, count: int, usual: float) -> "Shown":
        """`usual` is the mean cosine between two usages of one sense, for other words in this space."""
        examples = unit(np.asarray(vectors, float))
        sums, sizes = np.eye(count)[senses].T @ examples, np.bincount(senses, minlength=count)
        cosines, is_testable = examples @ unit(sums).T, sizes[senses] > 1
        fits = (examples * unit(sums[senses] - examples)).sum(axis=1)
        cosines[np.arange(len(senses)), senses] = np.where(is_testable, fits, np.nan)
        has_any = sizes > 0
        likeness = _likeness(sums[has_any], sizes[has_any], usual)
        expected = likeness / np.sqrt(likeness + (1 - likeness) / sizes.clip(1))
        distance = 1 - float(np.average(expected, weights=sizes))
        spread = _spread(distance, fits[is_testable], len(examples) - has_any.sum())
        trust = sizes[has_any].mean() / (sizes[has_any].mean() + _HALF_TRUST)
        tested = np.where(has_any, cosines, -np.inf)[is_testable]
        steepness = _steepness(tested, senses[is_testable], _STEEPNESS * trust / distance)
        return Shown(unit(sums), sizes, expected, spread, steepness, cosines)

    def cosines(self, vectors: Array) -> Array:
        return np.where(self.sizes > 0, unit(np.asarray(vectors, float)) @ self.centres.T, np.nan)

    def scores(self, cosines: Array) -> Array:
        even = self.expected[self.sizes > 0].mean() - _EVEN_REACH * self.spread
        return np.asarray(np.nan_to_num(self.steepness * (cosines - even)) * (self.sizes > 0))

    def is_known(self, cosines: Array) -> Array:
        """The probability that a usage has any of the senses. It is 1 unless every sense has examples."""
        from scipy.special import expit

        if not self.sizes.all():
            return np.ones(len(cosines))
        nearest = _best(np.nan_to_num(cosines, nan=-1))
        reach = (self.expected[nearest] - cosines[np.arange(len(cosines)), nearest]) / self.spread
        return np.asarray(np.where(np.isnan(cosines).any(axis=1), 1, expit(_REACH_SLOPE * (_REACH - reach))))


@dataclass(frozen=True)
class WordTagger:
    """One word's senses, numbered from 0. It has examples, definitions or both."""

    shown: Shown | None
    defined: Defined | None = None

    @staticmethod
    def fit(
        examples: Array, senses: Array, count: int, usual: float, defined: Defined | None
    ) -> "WordTagger":
        return WordTagger(Shown.of(examples, senses, count, usual) if len(senses) else None, defined)

    def chances(self, vectors: Array, meanings: Array | None = None) -> Array:
        """A row for each usage, with a column for each sense and a last one for none of them."""
        return self._chances(self.shown.cosines(vectors) if self.shown else None, meanings)

    def held_out(self, meanings: Array | None = None) -> Array:
        """Leave-one-out probabilities for each example. NaN if nothing else is known of its sense."""
        if not self.shown:
            return np.zeros((0, 1))
        is_known = ~np.isnan(self.shown.held_out)
        if self.defined:
            is_known |= self.defined.vectors.any(axis=1)
        chances = self._chances(self.shown.held_out, meanings)
        return np.where(is_known.all(axis=1, keepdims=True), chances, np.nan)

    def _chances(self, cosines: Array | None, meanings: Array | None) -> Array:
        from scipy.special import softmax

        scores, known, examples = np.zeros((1, 1)), np.ones((1, 1)), 0.0
        if self.shown and cosines is not None:
            scores, known = self.shown.scores(cosines), self.shown.is_known(cosines)[:, None]
            examples = float(np.median(self.shown.sizes))
        if self.defined and meanings is not None:
            scores = scores + self.defined.scores(meanings, examples)
        # The floor is there so that the nearest sense is known even for a usage that is far from all.
        chances = known.clip(1e-6) * softmax(scores, axis=1)
        return np.column_stack([chances, 1 - chances.sum(axis=1)]).clip(0)


def answers(chances: Array) -> tuple[Array, Array, Array]:
    """For each usage: its sense or `NONE`, the confidence, and the nearest sense."""
    senses, none = chances[:, :-1], chances[:, -1]
    nearest = _best(senses / senses.sum(axis=1, keepdims=True))
    return np.where(none > 0.5, NONE, nearest), np.where(none > 0.5, none, senses.max(axis=1)), nearest


def nearest_senses(examples: Array, senses: Array, vectors: Array) -> Array:
    """The senses that examples alone would give, without the work of fitting a confidence."""
    centres = unit(np.eye(senses.max() + 1)[senses].T @ unit(examples))
    return _best(unit(vectors) @ centres.T)


def _best(scores: Array) -> Array:
    # Rounding must not choose between senses whose examples are the same.
    return np.asarray(scores.round(9).argmax(axis=1))


def doubt_for(held_out: Iterable[Array]) -> float:
    """The threshold for a doubtful tag. It rises for easy senses, or no tag would be checked."""
    tested = (chances[~np.isnan(chances[:, 0])] for chances in held_out if chances.shape[1] > 2)
    confidences = [confidence for chances in tested for confidence in answers(chances)[1]]
    return round(float(np.clip(np.quantile(confidences or [0], _IN_DOUBT), _LEAST_DOUBT, _MOST_DOUBT)), 2)


def _likeness(sums: Array, sizes: Array, usual: float) -> float:
    """The mean cosine between two examples of one sense, shrunk towards the prior."""
    total = (((sums**2).sum(axis=1) - sizes) / sizes).sum()
    return float(
        np.clip((total + _PRIOR_EXAMPLES * usual) / ((sizes - 1).sum() + _PRIOR_EXAMPLES), 0.02, 0.9999)
    )


def _spread(distance: float, fits: Array, freedom: int) -> float:
    """The spread of cosines with a sense's centroid, from the held-out examples' `fits` and the prior."""
    squares = _SPREAD_EXAMPLES * (_SPREAD * distance) ** 2 + (freedom and freedom * fits.var())
    return float(
        (squares / (_SPREAD_EXAMPLES + freedom) * (1 + _UNSURE / (freedom + _PRIOR_EXAMPLES))) ** 0.5
    )


def _steepness(cosines: Array, senses: Array, usual: float) -> float:
    """The posterior mean, on a log scale, given the held-out examples."""
    from scipy.special import log_softmax, softmax

    rows = np.arange(len(senses))
    fits = [
        log_softmax(usual * np.exp(factor) * cosines, axis=1)[rows, senses].sum() for factor in _LOG_FACTORS
    ]
    posterior = softmax(np.array(fits) - (_LOG_FACTORS / _STEEPNESS_DOUBT) ** 2 / 2)
    return float(usual * np.exp(posterior @ _LOG_FACTORS))
