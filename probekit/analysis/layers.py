"""Choosing a layer, and saying honestly what the choice is worth."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from probekit.analysis import stats
from probekit.protocols import Array, Layer

_HELD_OUT_DRAWS = 500


def contextual(layers: Sequence[Layer]) -> list[Layer]:
    """Layer 0 has seen no context, so it is no candidate unless it is all there is."""
    return [layer for layer in layers if layer != 0] or list(layers)


def typical_layer(layers: Sequence[Layer]) -> Layer:
    """Five sixths of the way up: 10 of BERT's 12, where Mono-Poly's results peak. No labels choose it."""
    return layers[round((len(layers) - 1) * 5 / 6)]


def depths(layers: Sequence[Layer], last: int) -> Array:
    """From 0 for the input to 1 for the encoder's `last` layer, whichever layers a run keeps."""
    return np.array([layer / last if last and not isinstance(layer, str) else 1.0 for layer in layers])


def held_out(score: Callable[[Array], Array], words: int, seed: int) -> float:
    """The mean score of the layer that is best on a bootstrap sample, on the words left out of it.

    `score` maps word indices to a score for each layer, where higher is better.
    """
    outcomes = []
    for drawn in stats.resamples(words, seed)[:_HELD_OUT_DRAWS]:
        left_out = np.setdiff1d(np.arange(words), drawn)
        if len(left_out) >= 3 and np.isfinite(scores := score(drawn)).any():
            outcomes.append(score(left_out)[np.nanargmax(scores)])
    finite = [outcome for outcome in outcomes if np.isfinite(outcome)]
    return float(np.mean(finite)) if finite else np.nan


def at_typical_layer(frame: pd.DataFrame) -> pd.DataFrame:
    """For each corpus and encoder, the rows of its typical layer."""
    layers = frame.groupby(["corpus", "encoder"]).layer
    return frame[frame.layer == layers.transform(lambda values: typical_layer(list(values.unique())))]
