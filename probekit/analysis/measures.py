"""Applying a metric that needs no clustering to each word, at each layer."""

from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from probekit.analysis.frames import KEYS, tidy
from probekit.components import Named
from probekit.errors import ProbekitError, Undefined
from probekit.protocols import Metric, Words
from probekit.study import Study, WordVectors


def check_stands_alone(*metrics: Named[Metric]) -> None:
    for metric in metrics:
        if metric.traits.needs_clustering:
            raise ProbekitError(
                f"The metric {metric.label} needs a clustering, and this experiment makes none."
            )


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
    study: Study[Any], metric: Named[Metric], value: str, groups: Mapping[Any, Words], by: Sequence[str]
) -> pd.DataFrame:
    """A row for each encoder, group, word and layer, with the metric in the column `value`, or a `reason`.

    A group's key goes in the columns `by`, and is a tuple if there are several.
    """
    pools = {tuple(usages): usages for words in groups.values() for usages in words.values()}
    rows = []
    for vectors in study.encoders:
        measured = vectors.map(partial(_counted, metric), pools, f"Measuring {metric.label}")
        for group, words in groups.items():
            keys = study.keys(vectors) | dict(zip(by, group if len(by) > 1 else [group], strict=True))
            for word, usages in words.items():
                kept, results = measured[tuple(usages)]
                for layer, result in zip(vectors.layers, results, strict=True):
                    undefined = isinstance(result, Undefined)
                    cells = {"reason": str(result)} if undefined else {value: one_number(metric, result)}
                    rows.append(keys | {"word": word, "layer": layer, "usages": kept} | cells)
    return tidy(rows, [*KEYS, *by, "word", value, "reason"])
