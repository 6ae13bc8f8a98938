"""Choosing layers without labels, and comparing them across models of different depth."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from probekit.protocols import Array, Layer


def contextual(layers: Sequence[Layer]) -> list[Layer]:
    """Layer 0 has seen no context, so it is no candidate unless it is all there is."""
    return [layer for layer in layers if layer != 0] or list(layers)


def typical_layer(layers: Sequence[Layer]) -> Layer:
    """Five sixths of the way up: 10 of BERT's 12, where Mono-Poly's results peak. It uses no labels."""
    return layers[round((len(layers) - 1) * 5 / 6)]


def depths(layers: Sequence[Layer], last: int) -> Array:
    """From 0 for the input to 1 for the encoder's `last` layer, whichever layers a run keeps."""
    return np.array([layer / last if last and not isinstance(layer, str) else 1.0 for layer in layers])


def at_typical_layer(frame: pd.DataFrame) -> pd.DataFrame:
    """For each corpus and encoder, the rows of its typical layer."""
    layers = frame.groupby(["corpus", "encoder"]).layer
    return frame[frame.layer == layers.transform(lambda values: typical_layer(list(values.unique())))]
