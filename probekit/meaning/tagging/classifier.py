"""The probability that a usage has each of a word's senses, by multinomial kernel logistic regression.

    score(usage, sense) = offset(usage, sense) + sum over examples of kernel(usage, example) * weight

The offset is what the dictionary says: how well the sense's definition fits, and its rank. The weights learn
what the examples add to that, including which senses are common. This is a Gaussian-process classifier at its
mode (Rasmussen and Williams, 2006, section 3.5). The last class is "none of these".
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from probekit.points import Array, unit


@dataclass(frozen=True)
class Constants:
    """Chosen on development words of SemCor, NOAD and DWUG DE."""

    #: The weights of the cosine with a definition, and of the log of a sense's rank.
    definition_weight: float = 9.0
    rank_weight: float = 1.1
    #: The prior variance of what the examples add to a score, and of a sense's intercept.
    kernel_variance: float = 20.0
    intercept_variance: float = 1.0
    #: The log of the kernel falls by this over the distance that is usual between usages of one sense.
    kernel_decay: float = 0.75
    #: Added to the number of examples that a dictionary gives each sense.
    example_pseudocount: float = 0.05
    #: Temperature scaling, for calibration. A dictionary's examples alone leave the model underconfident.
    temperature: float = 1.15
    temperature_of_dictionary_examples: float = 0.85
    #: With more examples, only this many have weights (Nyström's method). All of them are fitted.
    most_landmarks: int = 300
    steps: int = 30
    folds: int = 10


CONSTANTS = Constants()


@dataclass(frozen=True)
class Senses:
    """A row for each sense: its definition's unit vector or else zeros, and its rank or else 1."""

    definitions: Array
    ranks: Array

    @property
    def is_defined(self) -> Array:
        return np.asarray(self.definitions.any(axis=1))


@dataclass(frozen=True)
class Labelled:
    """A row for each example. `meanings` are the same usages in the definitions' space."""

    vectors: Array
    meanings: Array
    classes: Array
    #: False for a dictionary's own example, which shows no sense to be common.
    is_from_text: Array

    def only(self, kept: Array) -> "Labelled":
        return Labelled(self.vectors[kept], self.meanings[kept], self.classes[kept], self.is_from_text[kept])


class Classifier:
    """Fitted on any number of examples. `likeness` is the usual cosine between two usages of one sense."""

    def __init__(self, senses: Senses, examples: Labelled, likeness: float) -> None:
        from scipy.linalg import solve_triangular

        self.senses, self.examples, self.likeness = senses, examples, likeness
        self.none = len(senses.ranks)
        # Zipf's law for senses. "None of these" is level with the average sense.
        rank_scores = -CONSTANTS.rank_weight * np.log(senses.ranks)
        self._rank_scores = np.append(rank_scores, rank_scores.mean())
        self._temperature = CONSTANTS.temperature
        if not len(examples.classes):
            return
        if not examples.is_from_text.any():
            self._temperature = CONSTANTS.temperature_of_dictionary_examples
        # The kernel is factored into features, on which this is a plain ridge logistic regression.
        self._landmarks = examples.vectors[_in_turns(examples.classes)[: CONSTANTS.most_landmarks]]
        # The jitter lets two examples have the same vector.
        jitter = 1e-6 * np.eye(len(self._landmarks))
        root = np.linalg.cholesky(self._kernel(self._landmarks) + jitter)
        self._features = solve_triangular(root, self._kernel(examples.vectors).T, lower=True).T
        self._example_scores = self._definition_scores(examples.meanings)
        self._weights = solve_triangular(root.T, self._fit(np.ones(len(examples.classes), bool)))

    def chances(self, vectors: Array, meanings: Array) -> Array:
        """A row for each usage, with a column for each class."""
        scores = self._definition_scores(meanings) + self._rank_scores
        if len(self.examples.classes):
            scores += self._kernel(vectors) @ self._weights
        return _softmax(scores / self._temperature, self._possible(self.examples.classes))

    @cached_property
    def held_out(self) -> Array:
        """The same for each example, by cross-validation."""
        classes = self.examples.classes
        folds = np.arange(len(classes)) % CONSTANTS.folds
        chances = np.zeros((len(classes), self.none + 1))
        for fold in np.unique(folds):
            is_out = folds == fold
            offsets = self._example_scores[is_out] + self._rank_scores
            scores = offsets + self._features[is_out] @ self._fit(~is_out)
            chances[is_out] = _softmax(scores / self._temperature, self._possible(classes[~is_out]))
        return chances

    def _fit(self, is_used: Array) -> Array:
        """Newton's method with Nesterov's momentum, and Böhning's fixed bound in place of the Hessian.

        That bound is the same for every class, so one inverse serves all and the cost is linear in them.
        """
        features, examples = self._features[is_used], self.examples.only(is_used)
        offsets = self._example_scores[is_used] + self._log_priors(examples)
        targets = examples.classes[:, None] == np.arange(self.none + 1)
        is_possible = self._possible(examples.classes)
        inverse = np.linalg.inv(np.eye(features.shape[1]) + features.T @ features / 2)
        weights = ahead = np.zeros((features.shape[1], self.none + 1))
        for step in range(CONSTANTS.steps):
            gradient = features.T @ (targets - _softmax(offsets + features @ ahead, is_possible)) - ahead
            previous, weights = weights, ahead + inverse @ gradient
            ahead = weights + step / (step + 3) * (weights - previous)
        return weights

    def _log_priors(self, examples: Labelled) -> Array:
        """An editor chose how many examples each sense has, so they are treated as a case-control sample."""
        counts = np.bincount(examples.classes[~examples.is_from_text], minlength=self.none + 1)
        # A class that only the text shows is a rival to them too, or a sense added later would learn nothing.
        in_text = np.bincount(examples.classes[examples.is_from_text], minlength=self.none + 1)
        counts = np.where(counts > 0, counts, in_text.clip(max=counts.max()))
        log_counts = np.log(counts + CONSTANTS.example_pseudocount)
        return np.where(examples.is_from_text[:, None], self._rank_scores, log_counts)

    def _kernel(self, vectors: Array) -> Array:
        """Distances are in units of the usual one within a sense, so that one kernel suits every encoder."""
        distances = (1 - unit(vectors) @ unit(self._landmarks).T) / (1 - self.likeness)
        nearness = np.exp(-CONSTANTS.kernel_decay * distances)
        return np.asarray(CONSTANTS.kernel_variance * nearness + CONSTANTS.intercept_variance)

    def _definition_scores(self, meanings: Array) -> Array:
        """A class with no definition is level with the average one that has."""
        scores = np.zeros((len(meanings), self.none + 1))
        if len(defined := np.flatnonzero(self.senses.is_defined)):
            cosines = unit(meanings) @ self.senses.definitions[defined].T
            scores[:, defined] = CONSTANTS.definition_weight * (cosines - cosines.mean(axis=1, keepdims=True))
        return scores

    def _possible(self, shown: Array) -> Array:
        """A class takes usages only if it has a definition or an example. If none has, every sense does."""
        is_possible = np.append(self.senses.is_defined, False)
        is_possible[shown] = True
        return is_possible if is_possible.any() else np.arange(self.none + 1) < self.none


def _in_turns(classes: Array) -> Array:
    """Every class's first example, then every class's second, and so on, so that rare ones have landmarks."""
    order = np.argsort(classes, kind="stable")
    turns = np.arange(len(classes)) - np.searchsorted(classes[order], classes[order])
    return order[np.argsort(turns, kind="stable")]


def _softmax(scores: Array, is_possible: Array) -> Array:
    from scipy.special import softmax

    return np.asarray(softmax(np.where(is_possible, scores, -np.inf), axis=1))
