"""The form correction. Usages of one form, such as "banks", look alike whatever they mean."""

from collections.abc import Sequence

import numpy as np

from probekit.meaning.space.constants import INDUCER, InducerConstants
from probekit.points import Array, Points
from probekit.tokens import fold
from probekit.usage import Usage


def sense_points(
    usages: Sequence[Usage], vectors: Array, core_scale: float, constants: InducerConstants = INDUCER
) -> Points:
    """One word's vectors, ready to cluster: corrected for form, with their centroid rescaled."""
    return Points(without_forms(usages, vectors, constants) + (core_scale - 1) * vectors.mean(axis=0))


def without_forms(usages: Sequence[Usage], vectors: Array, constants: InducerConstants = INDUCER) -> Array:
    """Subtracts part of each form's offset. Subtracting all would hide senses that go with a form."""
    forms = np.array([fold(usage.form) for usage in usages])
    centroid, corrected = vectors.mean(axis=0), vectors.copy()
    for form in set(forms):
        has_form = forms == form
        share = constants.form_share_removed * has_form.sum() / (has_form.sum() + constants.form_prior_usages)
        corrected[has_form] -= share * (vectors[has_form].mean(axis=0) - centroid)
    return corrected
