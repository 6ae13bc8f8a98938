"""The space in which usages are compared: a lens, or standardised or raw layers."""

from typing import TYPE_CHECKING

from probekit.lazy import public_names

if TYPE_CHECKING:
    from probekit.meaning.space.calibration import background_scale, mean_cosine
    from probekit.meaning.space.constants import INDUCER
    from probekit.meaning.space.lens import NO_FINGERPRINT, Lens
    from probekit.meaning.space.lens_files import lens_for, read_lens, write_lens
    from probekit.meaning.space.lens_fitting import LensFit, fit_lens
    from probekit.meaning.space.lens_words import training_words
    from probekit.meaning.space.map_fitting import fit_definition_map
    from probekit.meaning.space.options import SpaceOptions
    from probekit.meaning.space.space import Space, changed_layers, sense_points, top_third, without_forms
else:
    __getattr__, __all__ = public_names(__name__)
