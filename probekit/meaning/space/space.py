"""The space in which usages are compared: the lens's, a standardised one, or the raw last layer."""

from collections.abc import Sequence
from dataclasses import dataclass, field

import numpy as np

from probekit.analysis.spaces import UNSCALED, Scale
from probekit.meaning.space import calibration
from probekit.meaning.space.constants import INDUCER, InducerConstants
from probekit.meaning.space.lens import Lens
from probekit.points import Array, Points, unit
from probekit.present import caveats
from probekit.study import Vectors, WordVectors
from probekit.system.files import digest
from probekit.tokens import fold
from probekit.usage import Usage


@dataclass(frozen=True)
class Space:
    """A lens, or else the scaled mean of some layers."""

    lens: Lens | None = None
    layers: slice = field(default_factory=lambda: slice(-1, None))
    scale: Scale = UNSCALED
    #: The calibration: a word's centroid is scaled by this, so that one threshold suits every encoder.
    core_scale: float = 1.0
    #: The typical cosine between two usages of one sense.
    likeness: float = calibration.IN_THE_SAMPLE.cosine

    @staticmethod
    def through(lens: Lens) -> "Space":
        likeness = calibration.cosine_behind(lens.core_scale, calibration.OF_A_SENSE)
        return Space(lens, core_scale=lens.core_scale, likeness=likeness)

    @staticmethod
    def standardised_on(sample: WordVectors) -> "Space":
        layers = top_third(len(sample.layers))
        return Space(None, layers, Scale.of(sample.vectors[:, layers].mean(axis=1)))

    def vectors(self, word: WordVectors) -> Array:
        if self.lens:
            return self.lens(word.vectors, word.layers)
        return self.scale(word.vectors[:, self.layers].mean(axis=1))

    def meanings(self, word: WordVectors) -> Array:
        """Unit vectors to compare with definitions."""
        return self.lens.meanings(word.vectors, word.layers) if self.lens else unit(self.vectors(word))

    def key(self) -> str:
        """A cache key, which changes whenever the vectors could."""
        scale = [np.asarray(array).tolist() for array in (self.scale.mean, self.scale.deviation)]
        return digest(self.lens and self.lens.source, str(self.layers), scale)

    def points(self, word: WordVectors) -> Points:
        return sense_points(word.usages, self.vectors(word), self.core_scale)


def sense_points(
    usages: Sequence[Usage], vectors: Array, core_scale: float, constants: InducerConstants = INDUCER
) -> Points:
    """One word's vectors, ready to cluster: corrected for form, with their centroid rescaled."""
    return Points(without_forms(usages, vectors, constants) + (core_scale - 1) * vectors.mean(axis=0))


def without_forms(usages: Sequence[Usage], vectors: Array, constants: InducerConstants = INDUCER) -> Array:
    """The form correction: usages of one form, such as "banks", look alike whatever they mean.

    Only part of each form's offset is subtracted, since some senses go with a form.
    """
    forms = np.array([fold(usage.form) for usage in usages])
    centroid, corrected = vectors.mean(axis=0), vectors.copy()
    for form in set(forms):
        has_form = forms == form
        share = constants.form_share_removed * has_form.sum() / (has_form.sum() + constants.form_prior_usages)
        corrected[has_form] -= share * (vectors[has_form].mean(axis=0) - centroid)
    return corrected


def top_third(layers: int) -> slice:
    """The layers that are averaged if there is no lens: 9 to 12 of BERT's."""
    return slice(-max(1, round((layers - 1) / 3)), None)


def changed_layers(vectors: Vectors) -> list[str]:
    """A caveat, if a recipe's layers or transforms change the space."""
    return caveats.of_layers(vectors, lambda layers: {"a usage's vector": layers[top_third(len(layers))]})
