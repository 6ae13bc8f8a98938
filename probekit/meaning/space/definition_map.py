"""The lens's map to definitions: usages and a sentence model's definitions, brought into one space."""

from dataclasses import dataclass

import numpy as np

from probekit.meaning.space.scatter import FULL_WEIGHT_USAGES, Products, deviations, with_fixed_signs
from probekit.points import Array, unit

#: As shares of the mean variance. These were chosen on words and languages that the fit did not see.
_USAGE_RIDGE, _DEFINITION_RIDGE = 1.0, 0.3
#: So much of a word's mean definition is taken out, so that the map learns senses more than words.
_WORD_SHARE = 0.5


@dataclass(frozen=True, eq=False)
class DefinitionMap:
    """A usage's cosine with a definition, once both are mapped, says how well the definition fits it."""

    #: For usages, less the lens's centre.
    of_usages: Array
    #: For the sentence model's vectors.
    centre: Array
    of_definitions: Array
    #: The sentence model, and what identifies its weights.
    model: str
    weights: str

    def definitions(self, vectors: Array) -> Array:
        return unit(centred(vectors, self.centre) @ self.of_definitions)


def centred(definitions: Array, centre: Array) -> Array:
    return unit(unit(definitions) - centre)


class Pairs:
    """What a fit needs to know of any number of usages with their definitions."""

    def __init__(self) -> None:
        self.usages, self.definitions, self.both = Products(), Products(), Products()

    def add(self, vectors: Array, senses: Array, definitions: Array) -> None:
        """One word's usages, less the lens's centre. `senses` are rows of its centred `definitions`."""
        sizes = np.bincount(senses)[senses]
        roots = np.sqrt(np.minimum(sizes, FULL_WEIGHT_USAGES) / sizes)[:, None]
        targets = definitions[senses] - _WORD_SHARE * definitions.mean(axis=0)
        weight = float((roots**2).sum())
        self.usages.add(vectors * roots, weight)
        self.both.add(vectors * roots, weight, targets * roots)
        self.definitions.add(definitions, len(definitions))


def fit(pairs: Pairs, centre: Array, dimensions: int) -> tuple[Array, Array]:
    """The projections of usages and of definitions, by canonical correlation with ridges."""
    covariance = pairs.usages.mean()
    scale = 1 / deviations(np.diag(covariance), centre)
    of_usages = scale[:, None] * _whitening(covariance * np.outer(scale, scale), _USAGE_RIDGE)
    of_definitions = _whitening(pairs.definitions.mean(), _DEFINITION_RIDGE)
    left, correlations, right = np.linalg.svd(
        of_usages.T @ pairs.both.mean() @ of_definitions, full_matrices=False
    )
    both = np.vstack([of_usages @ left, of_definitions @ right.T]) * np.sqrt(correlations)
    both = with_fixed_signs(both[:, :dimensions])
    return both[: len(scale)], both[len(scale) :]


def _whitening(covariance: Array, ridge: float) -> Array:
    variances, axes = np.linalg.eigh(covariance)
    return np.asarray(axes / np.sqrt(variances + ridge * variances.mean()))
