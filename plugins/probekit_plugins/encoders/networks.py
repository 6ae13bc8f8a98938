"""What the built-in networks share: each stays in memory between calls, and can have random weights."""

import copy
from collections.abc import Callable
from functools import cached_property
from typing import Any, Self

import numpy as np

from probekit import Runtime

Draw = Callable[[np.ndarray], np.ndarray]


class Loaded:
    def __init__(self) -> None:
        self.model: Any = None
        self._placed: tuple[str, str, str] | None = None
        self._fingerprint = ""

    def get(self, runtime: Runtime, load: Callable[[], Any], kind: str = "") -> Any:
        if self._placed != (wanted := (runtime.device, runtime.precision, kind)):
            self.model, self._placed = None, None
            self.model, self._placed = load(), wanted
        return self.model

    def under(self, fingerprint: str) -> str:
        """A model whose files have changed is reloaded, so that stale vectors are never cached."""
        if fingerprint != self._fingerprint:
            self.model, self._placed, self._fingerprint = None, None, fingerprint
        return fingerprint


class CanBeUntrained:
    #: With a seed, the weights are drawn at random as the model loads.
    _random_seed: int | None = None

    @cached_property
    def _loaded(self) -> Loaded:
        return Loaded()

    def untrained(self, seed: int) -> Self:
        twin = copy.copy(self)
        twin._random_seed, twin._loaded = seed, Loaded()
        return twin


def drawing(seed: int | None) -> Draw:
    """Replaces an array of weights by noise of the same spread. With no seed, it stays as it is."""
    if seed is None:
        return lambda weights: weights
    random = np.random.default_rng(seed)
    return lambda weights: random.normal(0, weights.std(), weights.shape).astype(weights.dtype)
