"""Applying a metric that needs no clustering to each word, at each layer."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from probekit import Named, ProbekitError, Study, Undefined, Usage, stats
from probekit.protocols import Metric, Words
from probekit.study import Vectors, WordVectors
from probekit_plugins.experiments.common.frames import estimated, listed, tidy


def check_stands_alone(metric: Named[Metric]) -> None:
    if getattr(metric.component, "needs_clustering", False):
        raise ProbekitError(f"The metric {metric.label} needs a clustering, and this experiment makes none.")


def in_words(metric: Named[Metric]) -> str:
    return "SelfSim (how alike a word's usages are)" if metric.name == "selfsim" else metric.label


def one_number(metric: Named[Metric], value: Any) -> float:
    if np.ndim(value):
        raise ProbekitError(f"The metric {metric.label} gives several numbers, where one is needed.")
    return float(value)


def _counted(metric: Named[Metric], word: WordVectors) -> tuple[int, list[Any]]:
    return len(word.usages), at_each_layer(metric, word)


def at_each_layer(metric: Named[Metric], word: WordVectors) -> list[Any]:
    """A value, or the `Undefined` that says why there is none."""
    values: list[Any] = []
    for _, points in word.by_layer():
        try:
            if len(points) < 2:
                raise Undefined("there are fewer than two usages")
            values.append(metric.component.measure(points, None))
        except Undefined as reason:
            values.append(reason)
    return values


def per_word(
    study: Study[Any],
    vectors: Vectors,
    metric: Named[Metric],
    groups: Mapping[tuple[str, ...], Words],
    names: Sequence[str],
    value: str = "selfsim",
) -> pd.DataFrame:
    """A row for each group, word and layer. `names` are the columns for the parts of a group's key."""
    pools: dict[tuple[Usage, ...], Sequence[Usage]] = {
        tuple(usages): usages for words in groups.values() for usages in words.values()
    }
    measured = vectors.map(partial(_counted, metric), pools, f"Measuring {metric.label}")
    rows = []
    for group, words in groups.items():
        keys = study.keys(vectors) | dict(zip(names, group, strict=True))
        for word, usages in words.items():
            kept, results = measured[tuple(usages)]
            for layer, result in zip(vectors.layers, results, strict=True):
                undefined = isinstance(result, Undefined)
                cells = {"reason": str(result)} if undefined else {value: one_number(metric, result)}
                rows.append(keys | {"word": word, "layer": layer, "usages": kept} | cells)
    return tidy(rows, ["corpus", "encoder", "layer", *names, "word", value, "reason"])


def means(words: pd.DataFrame, by: Sequence[str], seed: int, value: str = "selfsim") -> pd.DataFrame:
    keys = ["corpus", "encoder", "layer", *by]
    rows = [
        dict(zip(keys, group, strict=True)) | estimated(value, stats.mean(values, seed))
        for group, values in words.groupby(keys, sort=False)[value]
    ]
    return tidy(rows, [*keys, value, "low", "high", "words"])


def gaps(words: pd.DataFrame) -> list[str]:
    """Findings that name the words with no value."""
    return [
        f"On {corpus}, {encoder} gives no value for {listed(names.unique())}, as {reason}."
        for (corpus, encoder, reason), names in words.groupby(
            ["corpus", "encoder", "reason"], sort=False
        ).word
    ]
