"""From per-word scores to correlations with the gold measures, and to means by layer."""

from collections.abc import Mapping, Sequence
from itertools import product
from typing import Any

import numpy as np
import pandas as pd

from probekit import Named, Study
from probekit.analysis import contextual, stats
from probekit.analysis.agreement import with_gold as agreement_with_gold
from probekit.analysis.correlations import rank_correlations, spearman
from probekit.analysis.frames import estimated, grouped, tidy
from probekit.analysis.standings import Measure, Standing, standings
from probekit.protocols import Array, Metric
from probekit_plugins.experiments.clusterability import gold
from probekit_plugins.experiments.clusterability.measure import column

ARI = Measure("ARI with the gold senses", "mean", 0)
_HELD_OUT_DRAWS = 500
_KEYS = ["corpus", "encoder", "layer", "clusterer"]
_RANGES = {"ari": (-1, 1), "b_cubed": (0, 1), "silhouette": (-1, 1)}
_COLUMNS = [*_KEYS, "metric", "gold", "rho", "p", "low", "high", "words"]


def against_gold(
    tables: Mapping[str, pd.DataFrame], studies: Sequence[Study[Any]], metric: Named[Metric]
) -> list[Standing]:
    """Each encoder's best layer and clusterer: by people's ratings, and by the tagged senses."""
    scores, seed = tables["clusterability"], studies[0].seed
    scores, settings, found = scores[scores.encoder != gold.ENCODER], ["layer", "clusterer"], []
    for name, gold_column in gold.COLUMNS.items():
        rated = scores.merge(tables["gold"][["corpus", "word", gold_column]].dropna())
        # Both sides are signed so that higher is more clusterable.
        values = metric.traits.direction * rated[column(metric)].astype(float)
        rated = rated.assign(value=values, gold=gold.DIRECTIONS[name] * rated[gold_column].astype(float))
        turned = "" if gold.DIRECTIONS[name] == metric.traits.direction else "low "
        found += standings(
            rated, Measure(f"rho of {metric.label} with {turned}{name}", "spearman", 0), settings, seed
        )
    has_senses = [
        (study.corpus.label, word)
        for study in studies
        for word, usages in study.details.words.items()
        if len(usages) > 2 and agreement_with_gold(usages, np.zeros(len(usages), int))
    ]
    tagged = scores.merge(pd.DataFrame(has_senses, columns=["corpus", "word"]))
    # A word that could not be clustered has found none of its senses.
    tagged = tagged.assign(value=tagged.ari.astype(float).fillna(0))
    return found + standings(tagged, ARI, settings, seed)


def with_gold(
    scores: pd.DataFrame, golds: pd.DataFrame, metrics: Sequence[Named[Metric]], seed: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Every layer's correlation, and the best layer's, corrected for having been selected."""
    every: list[dict[str, Any]] = []
    best = []
    for keys, rows in grouped(scores, ["corpus", "encoder", "clusterer"]):
        corpus_golds = golds[golds.corpus == keys["corpus"]].set_index("word")
        layers = rows.set_index("word").groupby("layer", sort=False, dropna=False)
        for (name, gold_column), metric in product(gold.COLUMNS.items(), metrics):
            truth, values, found = corpus_golds[gold_column].dropna().astype(float), {}, {}
            for label, part in layers:
                layer: Any = None if pd.isna(label) else label
                values[layer] = part[column(metric)].reindex(truth.index)
                if values[layer].notna().any():
                    rho = spearman(values[layer], truth, seed)
                    about = {"layer": layer, "metric": metric.label, "gold": name, "p": rho.p}
                    found[layer] = keys | about | estimated("rho", rho)
            every += found.values()
            sign = metric.traits.direction * gold.DIRECTIONS[name]
            if candidates := contextual([layer for layer, row in found.items() if np.isfinite(row["rho"])]):
                top = max((found[layer] for layer in candidates), key=lambda row: sign * row["rho"])
                matrix = np.array([values[layer] for layer in candidates], dtype=float)
                best.append(top | _after_choosing(matrix, truth.to_numpy(), sign, top, seed))
    return tidy(every, _COLUMNS), tidy(best, [*_COLUMNS, "rho_held_out", "p_corrected"])


def _after_choosing(matrix: Array, truth: Array, sign: int, top: dict[str, Any], seed: int) -> dict[str, Any]:
    """The paper picks its layer on the words that it reports, which biases both rho and p."""
    if len(matrix) == 1:
        return {"rho_held_out": top["rho"], "p_corrected": top["p"]}
    complete = np.isfinite(matrix).all(axis=0)
    matrix, truth = matrix[:, complete], truth[complete]
    if len(truth) < 5 or np.ptp(truth) == 0:
        return {}
    shuffled = np.random.default_rng(seed).permuted(np.tile(truth, (stats.RESAMPLES, 1)), axis=1)
    by_chance = np.nan_to_num(np.abs(rank_correlations(matrix, shuffled[:, None]))).max(axis=1)
    p = (np.sum(by_chance >= abs(top["rho"]) - 1e-12) + 1) / (stats.RESAMPLES + 1)
    return {"rho_held_out": _held_out_rho(matrix, truth, sign, seed), "p_corrected": float(p)}


def _held_out_rho(matrix: Array, truth: Array, sign: int, seed: int) -> float:
    """The mean rho of the layer that is best on a bootstrap sample, on the words left out of the sample."""
    rhos = []
    for drawn in stats.resamples(len(truth), seed)[:_HELD_OUT_DRAWS]:
        left_out = np.setdiff1d(np.arange(len(truth)), drawn)
        by_layer = sign * rank_correlations(matrix[:, drawn], truth[drawn])
        if len(left_out) >= 3 and np.isfinite(by_layer).any():
            rhos.append(rank_correlations(matrix[np.nanargmax(by_layer), left_out], truth[left_out]))
    finite = [rho for rho in rhos if np.isfinite(rho)]
    return float(np.mean(finite)) if finite else np.nan


def means_by_layer(scores: pd.DataFrame, metrics: Sequence[Named[Metric]], seed: int) -> pd.DataFrame:
    measures = {metric.label: column(metric) for metric in metrics} | {"ari": "ari", "b-cubed": "b_cubed"}
    rows = []
    for keys, part in scores.groupby(_KEYS, sort=False, dropna=False):
        for measure, name in measures.items():
            if (mean := stats.mean(part[name], seed)).n:
                cells = estimated("mean", mean.within(*_RANGES.get(name, (-np.inf, np.inf))))
                rows.append(dict(zip(_KEYS, keys, strict=True)) | {"measure": measure} | cells)
    return tidy(rows, [*_KEYS, "measure", "mean", "low", "high", "words"])
