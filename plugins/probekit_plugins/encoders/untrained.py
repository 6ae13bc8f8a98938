"""What the built-in networks share, so that each can be a control with random weights."""

import copy
from collections.abc import Callable
from typing import Self

import numpy as np

from probekit_plugins.encoders.loaded import Loaded

Draw = Callable[[np.ndarray], np.ndarray]


class CanBeUntrained:
    #: With a seed, the weights are drawn at random as the model loads.
    _random_seed: int | None = None
    _loaded: Loaded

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
