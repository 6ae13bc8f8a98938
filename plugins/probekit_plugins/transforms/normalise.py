"""Vectors of length one, whose Euclidean distances follow their cosines. A zero vector stays zero."""

from collections.abc import Callable

from probekit import Array, unit


class Normalise:
    fit_on = "nothing"

    def fit(self, vectors: Array) -> Callable[[Array], Array]:
        return unit
