"""The first principal components of each layer."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from probekit import option
from probekit.analysis import Pca
from probekit.protocols import Array


@dataclass
class PrincipalComponents:
    components: int = option(20, "How many to keep, up to the number of usages.", ge=1)
    fit_on: Literal["word", "background"] = option("word", "The sample that the components are fitted on.")

    def fit(self, vectors: Array) -> Callable[[Array], Array]:
        fitted = [Pca.of(layer, self.components) for layer in vectors.transpose(1, 0, 2)]
        return lambda given: np.stack([pca(given[:, i]) for i, pca in enumerate(fitted)], 1, dtype=np.float32)
