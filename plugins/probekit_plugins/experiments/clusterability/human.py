"""The report's part on human judgments, with Table 4 of Garí Soler and Apidianaki (2021) beside ours."""

from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from probekit import Study
from probekit.present.plots import panels
from probekit.present.wording import count_of
from probekit.results import Block, Figure, Table
from probekit_plugins.experiments.clusterability import gold
from probekit_plugins.experiments.clusterability.measure import Scorer
from probekit_plugins.experiments.published import PUBLISHED

#: The paper's columns, by the registered names of the encoder and the clusterer.
_COLUMNS = {
    ("bert", "kmeans"): "BERT-REP",
    ("context2vec", "kmeans"): "c2v-REP",
    ("elmo", "kmeans"): "ELMo-REP",
    ("bert-substitutes", "kmeans"): "BERT-SUB",
    ("gold-substitutes", "kmeans"): "Gold-SUB",
    ("bert", "agglomerative"): "BERT-AGG",
    (gold.ENCODER, "agglomerative"): "Gold-AGG",
}
_SHORT = {"separability": "SEP", "variance-ratio": "VR", "silhouette": "SIL"}


def layered(*studies: Study[Any]) -> set[str]:
    return {vectors.label for study in studies for vectors in study.encoders if len(vectors.layers) > 1}


def blocks(tables: Mapping[str, pd.DataFrame], studies: Sequence[Study[Any]], scorer: Scorer) -> list[Block]:
    if all(study.details.judgments is None for study in studies):
        return []
    every, best, metric = tables["correlations"], tables["best_layers"], scorer.metrics[0].label
    plotted = every[(every.metric == metric) & every.encoder.isin(layered(*studies))]
    plots = panels(plotted, "rho", "Spearman's rho", "gold", per=("corpus", "encoder", "clusterer"))
    caption = (
        f"Spearman's rho between each word's {metric} and the gold measure, with 95% confidence intervals, "
        "as in Figure 10 of Garí Soler and Apidianaki (2021), who omit the sign. It should be positive for "
        "Uiaa, and negative for Umid."
    )
    beside = [
        _table_4(s, corpus_best, scorer)
        for s in studies
        if len(corpus_best := best[best.corpus == s.corpus.label])
    ]
    choice = (
        "The best layer's rho is optimistic, since the same words chose the layer. rho_held_out chooses it "
        "on a bootstrap sample and scores the held-out words; p_corrected is from a permutation test over "
        "all layers."
    )
    chosen = best[best.encoder.isin(layered(*studies))].drop(columns=["p", "words"])
    return [Figure("correlations", caption, plots), *beside, Table(choice, chosen, "best-layers")]


def _table_4(study: Study[Any], best: pd.DataFrame, scorer: Scorer) -> Table:
    # A component under a label of the user's may have other settings, so it is not the paper's.
    encoders = {v.label: v.encoder.name for v in study.encoders if v.label.split(":")[0] == v.encoder.name}
    columns = {
        (label, clusterer.label): _COLUMNS[name, clusterer.name]
        for label, name in (encoders | {gold.ENCODER: gold.ENCODER}).items()
        for clusterer in scorer.clusterers
        if (name, clusterer.name) in _COLUMNS and clusterer.label == clusterer.name
    }
    ours: dict[tuple[str, str], dict[str, str]] = {}
    for row in best.to_dict("records"):
        if (pair := (row["encoder"], row["clusterer"])) in columns or pair[0] not in dict(list(columns)):
            cell = f"{row['rho']:.2f}".replace("0.", ".", 1) + ("*" if row["p_corrected"] < 0.05 else "")
            cell += f" @{row['layer']}" if row["encoder"] in layered(study) else ""
            ours.setdefault((row["gold"], row["metric"]), {})[columns.get(pair, ", ".join(pair))] = cell
    rows = []
    for measure in ("uiaa", "umid"):
        for metric in dict.fromkeys([*_SHORT, *best.metric]):
            paper = PUBLISHED["garisoler2021"]["table_4"][measure].get(metric)
            runs = [(name, "this run", ours.get((name, metric))) for name in (measure, f"{measure}-of-means")]
            for name, origin, cells in [(measure, "paper", paper), *runs]:
                start = {"Gold": name.capitalize(), "Metric": _SHORT.get(metric, metric), "From": origin}
                rows += [start | cells] if cells else []
    differs = f"this run has {count_of(int(best.words.max()), 'word')} of {study.corpus.label}"
    if (best.gold == "umid-of-means").any():
        differs += " with mean ratings only, so Uiaa is unavailable and umid-of-means is not the paper's Umid"
    caption = (
        "Table 4 of Garí Soler and Apidianaki (2021) beside this run: Spearman's rho, with @ for the best "
        "layer and * for p < .05, which this run corrects for the choice of layer. The paper has 56 Usim "
        f"lemmas with single judgments; {differs}."
    )
    return Table(caption, pd.DataFrame(rows).fillna(""), "table-4")
