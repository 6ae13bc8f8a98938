"""The encoder's sense lens."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from probekit import Named, ProbekitError, Unavailable, Usage, option
from probekit.meaning.space import Lens, lens_for
from probekit.protocols import Array, Encoder, Layer
from probekit_plugins.transforms.average_layers import AverageLayers


@dataclass
class ThroughLens:
    file: Path | None = option(None, "From `probekit train lens`. By default, the encoder's own lens.")

    fit_on = "nothing"

    def relabel(self, layers: Sequence[Layer]) -> list[Layer]:
        return ["lens"]

    def fit(self, vectors: Array) -> Callable[[Array], Array]:
        raise ProbekitError("A lens belongs to one encoder. Call for_encoder, and fit what that returns.")

    def for_encoder(self, encoder: Named[Encoder], layers: Sequence[Layer]) -> "_Bound":
        lens = lens_for(encoder, self.file)
        if lacking := [layer for layer in lens.layers if layer not in layers]:
            raise Unavailable(f"The lens of {encoder.label} reads layer {lacking[0]}. Add it to 'layers'.")
        return _Bound(lens, layers)


@dataclass(frozen=True)
class _Bound:
    lens: Lens
    layers: Sequence[Layer]

    fit_on = "nothing"

    def relabel(self, layers: Sequence[Layer]) -> list[Layer]:
        return AverageLayers(len(self.lens.layers)).relabel(self.lens.layers)

    def fit(self, vectors: Array) -> Callable[[Array], Array]:
        return lambda given: self.lens(given, self.layers)[:, None].astype(np.float32)

    def remarks(self, usages: Sequence[Usage], language: str | None) -> list[str]:
        return [self.lens.caveat()]
