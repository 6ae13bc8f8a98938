"""The space in which usages are compared: a lens, or standardised or raw layers."""

from typing import TYPE_CHECKING

from probekit.lazy import public_names

if TYPE_CHECKING:
    from probekit.meaning.space.calibration import mean_cosine
    from probekit.meaning.space.definition_map import DefinitionMap, Pairs, centred
    from probekit.meaning.space.lens import NO_FINGERPRINT, Lens
    from probekit.meaning.space.lens_files import lens_for, read_lens, weights_of, write_lens
    from probekit.meaning.space.scatter import FULL_WEIGHT_USAGES
    from probekit.meaning.space.spaces import (
        Space,
        SpaceOptions,
        changed_layers,
        sense_points,
        top_third,
        without_forms,
    )
else:
    __getattr__, __all__ = public_names(__name__)
