"""Vectors of length one, whose Euclidean distances follow their cosines. A zero vector stays zero."""

from collections.abc import Callable

import numpy as np

from probekit.protocols import Array


class Normalise:
    fit_on = "nothing"

    def fit(self, vectors: Array) -> Callable[[Array], Array]:
        return lambda given: given / np.maximum(np.linalg.norm(given, axis=2, keepdims=True), 1e-30)
