"""The first principal components of each layer."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from probekit import option
from probekit.protocols import Array


@dataclass
class Pca:
    components: int = option(20, "How many to keep. Fewer usages than that give fewer.", ge=1)
    fit_on: Literal["word", "background"] = option("word", "Whose components are used.")

    def fit(self, vectors: Array) -> Callable[[Array], Array]:
        mean = vectors.mean(axis=0, dtype=np.float64)
        axes = np.linalg.svd((vectors - mean).transpose(1, 0, 2), full_matrices=False)[2][
            :, : self.components
        ]
        # A component's sign is arbitrary. scikit-learn's rule keeps it the same on every machine.
        axes *= np.sign(np.take_along_axis(axes, np.abs(axes).argmax(axis=2)[..., None], axis=2))

        def project(given: Array) -> Array:
            by_layer = (given - mean).transpose(1, 0, 2) @ axes.transpose(0, 2, 1)
            return np.asarray(by_layer.transpose(1, 0, 2), np.float32)

        return project
