"""The sense lens: a linear map onto the directions in which one word's senses differ."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import TypedDict

import numpy as np

from probekit.errors import ProbekitError
from probekit.points import Array, unit
from probekit.present.citing import code
from probekit.present.wording import count_of, layers_in_words
from probekit.protocols import Layer
from probekit.tokens import fold, language_code
from probekit.usage import Usage

NO_FINGERPRINT = "The encoder has no fingerprint, so a lens cannot tell whether it has changed since the fit."


class Training(TypedDict, total=False):
    """What a lens was fitted on, and its held-out scores. A lens file may lack any of these."""

    corpus: str
    usages: int
    texts: int
    auc: dict[str, float]
    is_checkable: bool


@dataclass(frozen=True, eq=False)
class DefinitionMap:
    """Projects usages and definitions into one space, where a cosine says how well a definition fits."""

    #: Applied after the lens's centre is subtracted.
    of_usages: Array
    #: The centre and projection of the sentence model's vectors.
    centre: Array
    of_definitions: Array
    #: The sentence model, and the hash of its weights.
    model: str
    weights: str

    def definitions(self, vectors: Array) -> Array:
        return unit(centred(vectors, self.centre) @ self.of_definitions)


@dataclass(frozen=True, eq=False)
class Lens:
    """Projects the mean of some layers, so that the usages of one sense have a variance of about 1."""

    centre: Array
    projection: Array
    layers: Sequence[int]
    #: The encoder that it was fitted on, and the hash of that encoder's weights.
    encoder: str
    weights: str
    language: str | None = None
    lemmas: frozenset[str] = frozenset()
    #: As in `probekit.meaning.Space`.
    core_scale: float = 1.0
    training: Training = field(default_factory=Training)
    #: The name and hash of the file that it was read from.
    source: str = ""
    to_definitions: DefinitionMap | None = None

    def __call__(self, vectors: Array, layers: Sequence[Layer]) -> Array:
        """From (usages, layers, dimensions) to (usages, the lens's dimensions)."""
        return np.asarray(self._centred(vectors, layers) @ self.projection)

    def has_seen(self, usage: Usage, language: str | None) -> bool:
        """Whether the lens was fitted on the usage's lemma, so that scoring the usage would leak."""
        languages = {language_code(code) for code in (language, self.language) if code} - {"mul"}
        lemma = lemma_of(usage)
        spellings = {lemma, lemma.replace(" ", "_"), lemma.replace("_", " ")}
        return len(languages) < 2 and not self.lemmas.isdisjoint(spellings)

    def meanings(self, vectors: Array, layers: Sequence[Layer]) -> Array:
        """Unit vectors in the space of the map to definitions, or in the lens's own if it has no map."""
        projection = self.to_definitions.of_usages if self.to_definitions else self.projection
        return unit(self._centred(vectors, layers) @ projection)

    def in_words(self) -> str:
        """For `methods.md`."""
        usages = f"{count_of(self.training['usages'], 'usage')} of " if "usages" in self.training else ""
        mapping = self.to_definitions
        return (
            f"The lens of {code(self.encoder)}, {code(self.source)}, is a linear map of "
            f"{layers_in_words(self.layers)}. It was fitted on the sense labels of {usages}"
            f"{count_of(len(self.lemmas), 'lemma')} in {code(self.training.get('corpus', 'a corpus'))}."
        ) + (f" Its map to definitions reads those with {code(mapping.model)}." if mapping else "")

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


def centred(definitions: Array, centre: Array) -> Array:
    return unit(unit(definitions) - centre)


def lemma_of(usage: Usage) -> str:
    return fold(usage.headword.lemma)
