"""The spaces and layers in which an encoder is scored."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from probekit import Named, Unavailable, Usage
from probekit.meaning.space import Lens, calibration
from probekit.protocols import Array, Layer, Transform
from probekit.study import Vectors


@dataclass(frozen=True)
class Spaces:
    """An encoder's vectors in several spaces. A setting is a space with one of its layers."""

    vectors: Vectors
    settings: Sequence[tuple[str, Layer]]
    maps: Sequence[Callable[[Array], Array]]
    transforms: Sequence[Named[Transform]]
    #: Why some spaces are left out.
    lacking: Sequence[str]
    #: For each setting, the lens that it ends in, if any, and the one that it starts from.
    lenses: Sequence[Lens | None]
    first_lenses: Sequence[Lens | None]

    @staticmethod
    def of(vectors: Vectors, spaces: Mapping[str, Sequence[Named[Transform]]]) -> "Spaces":
        views, lacking = {}, []
        for name, transforms in spaces.items():
            try:
                views[name] = vectors.through(transforms)
            except Unavailable as error:
                lacking.append(f"The space '{name}' is left out. {error}")
        if not views:
            raise Unavailable(" ".join(lacking))
        settings = [(name, layer) for name, view in views.items() for layer in view.layers]
        added = [
            transform for view in views.values() for transform in view.transforms[len(vectors.transforms) :]
        ]
        maps = [view.since(vectors) for view in views.values()]
        chains = [view.transforms for view in views.values() for _ in view.layers]
        last, first = ([steps[end].traits.lens if steps else None for steps in chains] for end in (-1, 0))
        return Spaces(vectors, settings, maps, added, lacking, last, first)

    @cached_property
    def core_scales(self) -> list[float]:
        """For each setting, as `Space.core_scale`."""
        sample = self.vectors.background()
        settings = by_setting([apply(sample.vectors) for apply in self.maps])
        return [
            lens.core_scale
            if lens
            else calibration.of_background(sample.usages, vectors, calibration.OF_A_WORD) or 1.0
            for lens, vectors in zip(self.lenses, settings, strict=True)
        ]

    def remarks(self, usages: Sequence[Usage], language: str | None) -> list[str]:
        """What the spaces' transforms say of these usages. With none, what they always say."""
        return [
            remark for transform in self.transforms for remark in transform.traits.remarks(usages, language)
        ]

    def read(self, usages: Sequence[Usage]) -> tuple[Sequence[Usage], list[Array]]:
        """The usages that have vectors, and for each space their array of (usages, layers, dimensions)."""
        word = self.vectors.read(usages)
        return word.usages, [apply(word.vectors) for apply in self.maps] if word.usages else []

    def missing(self, items: int) -> Array:
        return np.full((len(self.settings), items), np.nan)


def by_setting(arrays: Sequence[Array]) -> list[Array]:
    """From each space's (usages, layers, dimensions) to each setting's (usages, dimensions)."""
    return [layer for array in arrays for layer in array.swapaxes(0, 1)]
