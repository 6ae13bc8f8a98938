"""z-scores for each dimension of each layer."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np

from probekit import option
from probekit.protocols import Array


@dataclass
class Standardise:
    fit_on: Literal["word", "background"] = option("word", "Whose mean and standard deviation are used.")

    def fit(self, vectors: Array) -> Callable[[Array], Array]:
        mean, spread = vectors.mean(axis=0, dtype=np.float64), vectors.std(axis=0, dtype=np.float64)
        # A dimension that varies only by rounding must not be blown up into a signal.
        varies = spread > 1e-5 * np.abs(vectors).mean(axis=(0, 2))[:, None]
        scale = np.where(varies, spread, np.inf)
        return lambda given: ((given - mean) / scale).astype(np.float32)
