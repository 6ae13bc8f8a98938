"""The sense lens: a linear map onto the directions in which one word's senses differ."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from probekit.errors import ProbekitError
from probekit.meaning.space.definition_map import DefinitionMap
from probekit.meaning.space.scatter import FULL_WEIGHT_USAGES, Products, deviations, with_fixed_signs
from probekit.points import Array, unit
from probekit.present.citing import code
from probekit.present.wording import count_of, layers_in_words
from probekit.protocols import Layer
from probekit.tokens import fold, language_code
from probekit.usage import Usage

_RIDGE = 0.6
NO_FINGERPRINT = "The encoder has no fingerprint, so a lens cannot tell whether it has changed since the fit."


@dataclass(frozen=True, eq=False)
class Lens:
    """Calling it maps the mean of its layers. The usages of one sense then have a variance of about 1."""

    centre: Array
    projection: Array
    layers: Sequence[int]
    #: The encoder that it was fitted on, and what identifies its weights.
    encoder: str
    weights: str
    language: str | None = None
    lemmas: frozenset[str] = frozenset()
    #: As in `probekit.meaning.Space`.
    core_scale: float = 1.0
    #: What it was fitted on, and how it scored on lemmas that were left out.
    training: Mapping[str, Any] = field(default_factory=dict)
    #: Its file's name and hash, once it has been read from one.
    source: str = ""
    to_definitions: DefinitionMap | None = None

    def __call__(self, vectors: Array, layers: Sequence[Layer]) -> Array:
        """From (usages, layers, dimensions) to (usages, the lens's dimensions)."""
        return np.asarray(self._centred(vectors, layers) @ self.projection)

    def has_seen(self, usage: Usage, language: str | None) -> bool:
        """Whether it was fitted on the usage's lemma. It must then not be scored on that usage."""
        languages = {language_code(code) for code in (language, self.language) if code} - {"mul"}
        lemma = fold(usage.headword.lemma)
        spellings = {lemma, lemma.replace(" ", "_"), lemma.replace("_", " ")}
        return len(languages) < 2 and not self.lemmas.isdisjoint(spellings)

    def meanings(self, vectors: Array, layers: Sequence[Layer]) -> Array:
        """The same usages where definitions are. With no map, that is the lens's own space."""
        projection = self.to_definitions.of_usages if self.to_definitions else self.projection
        return unit(self._centred(vectors, layers) @ projection)

    def in_words(self) -> str:
        """For `methods.md`."""
        usages = f"{count_of(self.training['usages'], 'usage')} of " if "usages" in self.training else ""
        return (
            f"The lens of {code(self.encoder)}, {code(self.source)}, is a linear map of "
            f"{layers_in_words(self.layers)}. It was fitted on the sense labels of {usages}"
            f"{count_of(len(self.lemmas), 'lemma')} in {code(self.training.get('corpus', 'a corpus'))}."
        )

    def caveat(self) -> str:
        return (
            f"For {self.encoder}, the lens is {self.source}, which was fitted on the sense labels of "
            f"{self.training.get('corpus', 'a corpus')}."
        ) + ("" if self.training.get("is_checkable", True) else f" {NO_FINGERPRINT}")

    def _centred(self, vectors: Array, layers: Sequence[Layer]) -> Array:
        if vectors.shape[2] != len(self.centre):
            raise ProbekitError(
                f"The lens {self.source} is for vectors of width {len(self.centre)}, and these have "
                f"{vectors.shape[2]}. Train one for this encoder with `probekit train lens`."
            )
        mean = vectors[:, [list(layers).index(layer) for layer in self.layers]].mean(axis=1, dtype=float)
        return np.asarray(mean - self.centre)


class Scatter:
    """What a fit needs to know of any number of words, in the memory of two covariance matrices."""

    def __init__(self) -> None:
        self.within, self.between = Products(), Products()
        self.count = 0
        #: Of the vectors, and of their squares.
        self.sums: Any = 0.0

    def add(self, vectors: Array, senses: Sequence[str] | Array) -> None:
        """One word's usages."""
        vectors = np.asarray(vectors, float)
        _, labels, sizes = np.unique(senses, return_inverse=True, return_counts=True)
        means = np.array([vectors[labels == label].mean(axis=0) for label in range(len(sizes))])
        self.count += len(vectors)
        self.sums = self.sums + np.array([vectors.sum(axis=0), (vectors**2).sum(axis=0)])
        self.within.add(vectors - means[labels], len(vectors) - len(sizes))
        if len(sizes) > 1:
            weights = np.minimum(sizes, FULL_WEIGHT_USAGES)
            apart = means - np.average(means, axis=0, weights=weights)
            self.between.add(apart * np.sqrt(weights)[:, None], weights.sum())


def fit(parts: Sequence[Scatter], dimensions: int) -> tuple[Array, Array]:
    """A lens's centre and projection: discriminant analysis of z-scores, with the word taken out."""
    from scipy.linalg import eigh

    centre, squares = sum(part.sums for part in parts) / sum(part.count for part in parts)  # type: ignore[misc]
    scale = 1 / deviations(squares - centre**2, centre)
    within, between = (
        sum(part.total() for part in kind)
        / max(sum(part.weight for part in kind), 1)
        * np.outer(scale, scale)
        for kind in ([part.within for part in parts], [part.between for part in parts])
    )
    if not within.any() or not between.any():
        raise ProbekitError(
            "A lens cannot be fitted, as the vectors do not vary both within senses and between them. It "
            "needs an encoder that reads the context, and senses with several usages."
        )
    width = len(centre)
    ridged = within + _RIDGE * np.trace(within) / width * np.eye(width)
    ratios, axes = eigh(between, ridged, subset_by_index=[max(width - dimensions, 0), width - 1])
    axes = with_fixed_signs((axes * ratios)[:, ::-1])
    return centre, scale[:, None] * axes / np.sqrt(np.trace(axes.T @ within @ axes))
