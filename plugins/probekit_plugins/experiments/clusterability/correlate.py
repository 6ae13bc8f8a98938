"""From per-word scores to correlations with the gold measures, and to means by layer."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from probekit import Named, stats
from probekit.protocols import Array, Metric
from probekit_plugins.experiments.clusterability import gold
from probekit_plugins.experiments.clusterability.scoring import column, direction
from probekit_plugins.experiments.common.frames import estimated, tidy
from probekit_plugins.experiments.common.layers import contextual, held_out

_KEYS = ["corpus", "encoder", "layer", "clusterer"]
_COLUMNS = [*_KEYS, "metric", "gold", "rho", "p", "low", "high", "words"]


def with_gold(
    scores: pd.DataFrame, golds: pd.DataFrame, metrics: Sequence[Named[Metric]], seed: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Every layer's correlation, and the best layer's with what it is worth after the choice."""
    every: list[dict[str, Any]] = []
    best = []
    for (corpus, encoder, clusterer), rows in scores.groupby(["corpus", "encoder", "clusterer"], sort=False):
        own = golds[golds.corpus == corpus].set_index("word")
        for name, gold_column in gold.COLUMNS.items():
            truth = own[gold_column].dropna().astype(float)
            for metric in metrics if len(truth) else ():
                values = {
                    None if pd.isna(layer) else layer: part.set_index("word")[column(metric)].reindex(
                        truth.index
                    )
                    for layer, part in rows.groupby("layer", sort=False, dropna=False)
                }
                keys = {"corpus": corpus, "encoder": encoder, "clusterer": clusterer}
                found: dict[Any, dict[str, Any]] = {}
                for layer, series in values.items():
                    if series.notna().any():
                        rho = stats.spearman(series, truth, seed)
                        about = {"layer": layer, "metric": metric.label, "gold": name, "p": rho.p}
                        found[layer] = keys | about | estimated("rho", rho)
                every += found.values()
                sign = direction(metric) * gold.DIRECTIONS[name]
                layers: list[Any] = contextual(
                    [layer for layer, row in found.items() if np.isfinite(row["rho"])]
                )
                if layers:
                    top = max(layers, key=lambda layer: sign * found[layer]["rho"])
                    matrix = np.array([values[layer] for layer in layers], dtype=float)
                    best.append(
                        found[top] | _after_choosing(matrix, truth.to_numpy(), sign, found[top], seed)
                    )
    return tidy(every, _COLUMNS), tidy(best, [*_COLUMNS, "rho_held_out", "p_corrected"])


def _after_choosing(
    matrix: Array, truth: Array, sign: int, top: dict[str, Any], seed: int
) -> dict[str, float]:
    """The paper picks its layer on the words that it reports, which flatters both rho and p."""
    if len(matrix) == 1:
        return {"rho_held_out": top["rho"], "p_corrected": top["p"]}
    complete = np.isfinite(matrix).all(axis=0)
    matrix, truth = matrix[:, complete], truth[complete]
    if len(truth) < 5 or np.ptp(truth) == 0:
        return {}
    rho = held_out(
        lambda words: sign * stats.rank_correlations(matrix[:, words], truth[words]), len(truth), seed
    )
    shuffled = np.random.default_rng(seed).permuted(np.tile(truth, (stats.RESAMPLES, 1)), axis=1)
    by_chance = np.nan_to_num(np.abs(stats.rank_correlations(matrix, shuffled[:, None]))).max(axis=1)
    p = (np.sum(by_chance >= abs(top["rho"]) - 1e-12) + 1) / (stats.RESAMPLES + 1)
    return {"rho_held_out": sign * rho, "p_corrected": float(p)}


def means_by_layer(scores: pd.DataFrame, metrics: Sequence[Named[Metric]], seed: int) -> pd.DataFrame:
    measures = {metric.label: column(metric) for metric in metrics} | {"ari": "ari", "b-cubed": "b_cubed"}
    rows = [
        dict(zip(_KEYS, keys, strict=True))
        | {"measure": measure}
        | estimated("mean", stats.mean(part[name], seed))
        for keys, part in scores.groupby(_KEYS, sort=False, dropna=False)
        for measure, name in measures.items()
        if part[name].notna().any()
    ]
    return tidy(rows, [*_KEYS, "measure", "mean", "low", "high", "words"])
