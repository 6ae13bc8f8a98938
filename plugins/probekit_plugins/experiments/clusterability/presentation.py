"""The clusterability report: findings, figures and word lists."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from probekit import Named, Result, Study
from probekit.protocols import Clusterer, Layer, Metric
from probekit.results import Block, Cluster, Figure, Section, Table, WordEntry, WordList, count_of
from probekit_plugins.experiments.clusterability import gold, table_4
from probekit_plugins.experiments.clusterability.scoring import Row, column, direction
from probekit_plugins.experiments.common.frames import described, listed, p_in_words, panels, tidy

Tables = Mapping[str, pd.DataFrame]
WordLists = Mapping[tuple[str, str], tuple[Layer, Sequence[WordEntry]]]
_GOLD_IN_WORDS = {
    "uiaa": "how well annotators agree on a word (Uiaa)",
    "umid": "how often annotators give middling ratings (Umid)",
    "umid-of-means": "how often a pair's mean rating is middling (umid-of-means)",
}


def word_entries(
    results: Mapping[str, tuple[list[Row], list[Cluster]]],
    layer: Layer,
    clusterer: Named[Clusterer],
    metric: Named[Metric],
) -> list[WordEntry]:
    """From most to least clusterable, and then the words that have no score."""
    scored = []
    for word, (rows, clusters) in results.items():
        row = next(row for row in rows if row["layer"] == layer and row["clusterer"] == clusterer.label)
        value = row.get(column(metric))
        if value is None:
            scored.append((np.inf, WordEntry(word, f"no score: {row['reason']}", clusters)))
            continue
        parts = [
            f"{metric.label} {value:z.2f}",
            f"clusters of {listed(len(cluster.usages) for cluster in clusters)}",
        ]
        parts += [f"ARI with gold senses {row['ari']:z.2f}"] if "ari" in row else []
        scored.append((-direction(metric) * value, WordEntry(word, " · ".join(parts), clusters)))
    return [entry for _, entry in sorted(scored, key=lambda pair: pair[0])]


def result(
    tables: Tables,
    lists: WordLists,
    studies: Sequence[Study[Any]],
    clusterers: Sequence[Named[Clusterer]],
    metrics: Sequence[Named[Metric]],
) -> Result:
    clusterer, metric = clusterers[-1].label, metrics[0].label
    findings: list[str] = []
    summary: list[dict[str, Any]] = []
    for study in sorted(studies, key=lambda study: study.details.judgments is None):
        findings += _human_findings(tables, study, clusterer, metric, summary)
        findings += _corpus_findings(tables, lists, study, clusterer, metric, summary)
    by_layer = tables["by_layer"]
    if layered := {label for study in studies for label in _layered(study)}:
        by_layer = by_layer[by_layer.encoder.isin(layered)]
    plots = [
        *panels(by_layer[by_layer.measure == metric], "mean", f"Mean {metric}", "clusterer"),
        *panels(by_layer[by_layer.measure == "ari"], "mean", "Agreement with gold senses (ARI)", "clusterer"),
    ]
    caption = (
        "Means over words, with 95% intervals. ARI is 0 for chance and 1 for a perfect match. At layer 0, "
        "clusters reflect only a word's form and position."
    )
    word_lists: list[Block] = [
        WordList(
            f"{corpus}, with {encoder} at layer {layer} and {clusterer} clustering. Open a word to read it.",
            entries,
        )
        for (corpus, encoder), (layer, entries) in lists.items()
    ]
    human = Section("Against human judgments", _human_blocks(tables, studies, clusterers, metric))
    layers = Section("Clusterability by layer", [Figure("by-layer", caption, plots)])
    sections = [layers, human] if tables["correlations"].empty else [human, layers]
    sections.append(Section("Words, from most to least clusterable", word_lists))
    return Result("Word sense clusterability", findings, tables, sections, tidy(summary))


def _human_findings(
    tables: Tables, study: Study[Any], clusterer: str, metric: str, summary: list[dict[str, Any]]
) -> Iterator[str]:
    corpus, best = study.corpus.label, tables["best_layers"]
    rows = best[(best.corpus == corpus) & (best.metric == metric) & (best.encoder != gold.ENCODER)]
    layered = _layered(study)
    for row in rows[rows.clusterer == clusterer].to_dict("records"):
        summary.append(_summary_row(row, f"rho with {row['gold']}", "rho"))
        if row["encoder"] not in layered and layered:
            continue
        expected = "" if row["p_corrected"] < 0.05 else "not clearly "
        sentence = (
            f"On {corpus} ({count_of(row['words'], 'word')}), the {metric} of {row['encoder']}'s clusters is "
            f"{expected}related to {_GOLD_IN_WORDS[row['gold']]}: rho is {described(row, 'rho')}"
        )
        if row["encoder"] in layered and np.isfinite(row["rho_held_out"]):
            sentence += (
                f" at the best layer, {row['layer']}, and {row['rho_held_out']:z.2f} when other words choose "
                "the layer"
            )
        if np.isfinite(row["p_corrected"]):
            sentence += f"; {p_in_words(row['p_corrected'])}"
            sentence += ", allowing for the choice of layer" if row["encoder"] in layered else ""
        yield f"{sentence}."
    reasons = tables["gold"][tables["gold"].corpus == corpus].reason
    if (reasons == gold.NO_SINGLE_JUDGMENTS).any():
        yield f"On {corpus}, {gold.NO_SINGLE_JUDGMENTS}. The share of middling means is a different measure."


def _corpus_findings(
    tables: Tables,
    lists: WordLists,
    study: Study[Any],
    clusterer: str,
    metric: str,
    summary: list[dict[str, Any]],
) -> Iterator[str]:
    corpus, means, scores = study.corpus.label, tables["by_layer"], tables["clusterability"]
    for vectors in [v for v in study.encoders if v.label in _layered(study)] or study.encoders:
        layer, entries = lists[corpus, vectors.label]
        pair = f"On {corpus}, with {vectors.label} at layer {layer}"
        here = (scores.corpus == corpus) & (scores.encoder == vectors.label) & (scores.clusterer == clusterer)
        unscored = scores[here & (scores.layer == layer) & scores[metric.replace("-", "_")].isna()]
        ranked = [entry.word for entry in entries if entry.word not in set(unscored.word)]
        if ends := min(3, len(ranked) // 2):
            yield (
                f"{pair}, usages split most cleanly for {listed(ranked[:ends])}, and least for "
                f"{listed(ranked[::-1][:ends])}."
            )
        for reason, words in unscored.groupby("reason").word:
            yield f"{pair}, there is no score for {listed(words)}, as {reason}."
        own = means[(means.corpus == corpus) & (means.encoder == vectors.label) & (means.layer == layer)]
        for row in own[own.measure.isin([metric, "ari"])].to_dict("records"):
            summary.append(_summary_row(row, f"mean {row['measure']}", "mean"))
        agreement = own[own.measure == "ari"].to_dict("records")
        if agreement:
            top = max(agreement, key=lambda row: row["mean"])
            levels = ((0.7, "closely"), (0.35, "fairly well"), (-1, "only in part"))
            how = next(words for least, words in levels if top["mean"] >= least)
            values = listed(f"{described(row, 'mean')} for {row['clusterer']}" for row in agreement)
            yield (
                f"{pair}, clusters match the gold senses "
                f"{'no better than chance could' if top['low'] <= 0 else how}: the mean ARI over "
                f"{count_of(top['words'], 'word')} is {values}."
            )
        elif len(ranked) == 1:
            yield f"{pair}, {ranked[0]} has {entries[0].summary.replace(' · ', ', ')}."


def _summary_row(row: Mapping[Any, Any], measure: str, value: str) -> dict[str, Any]:
    keys = {key: row[key] for key in ("corpus", "encoder", "layer", "clusterer")}
    return keys | {"measure": measure, "value": row[value], "low": row["low"], "high": row["high"]}


def _layered(study: Study[Any]) -> set[str]:
    return {vectors.label for vectors in study.encoders if len(vectors.layers) > 1}


def _human_blocks(
    tables: Tables, studies: Sequence[Study[Any]], clusterers: Sequence[Named[Clusterer]], metric: str
) -> list[Block]:
    correlations, best = tables["correlations"], tables["best_layers"]
    if all(study.details.judgments is None for study in studies):
        return [
            "No corpus in this run has human similarity judgments, so the paper's Figure 10 and Table 4 "
            "are not here. To get them, run `probekit data get usim` (or `probekit data get usim-means`, "
            "if its host is down), and then `probekit recipe clusterability.toml`."
        ]
    layered = {label for study in studies for label in _layered(study)}
    plotted = correlations[(correlations.metric == metric) & correlations.encoder.isin(layered)]
    caption = (
        f"Spearman's rho between each word's {metric} and the gold measure, with 95% bootstrap intervals, "
        "as in the paper's Figure 10. The paper drops the sign: rho should be positive for Uiaa and "
        "negative for Umid."
    )
    per = ("corpus", "encoder", "clusterer")
    blocks: list[Block] = [
        Figure("correlations", caption, panels(plotted, "rho", "Spearman's rho", "gold", per=per))
    ]
    for study in studies:
        own = best[best.corpus == study.corpus.label]
        if own.empty:
            continue
        names = {vectors.label: vectors.encoder.name for vectors in study.encoders} | {
            gold.ENCODER: gold.ENCODER
        }
        columns = {
            (label, clusterer.label): table_4.COLUMNS[name, clusterer.name]
            for label, name in names.items()
            for clusterer in clusterers
            if (name, clusterer.name) in table_4.COLUMNS
            and label.partition(":")[0] == name
            and clusterer.label == clusterer.name
        }
        differs = f"this run has {count_of(int(own.words.max()), 'word')} of {study.corpus.label}"
        if (own.gold == "umid-of-means").any():
            differs += (
                " with mean ratings only, so Uiaa is unavailable and umid-of-means is not the paper's Umid"
            )
        caption = (
            "Table 4 of Garí Soler and Apidianaki (2021) beside this run: Spearman's rho, with @ for the "
            f"best layer and * for p < .05. The paper has 56 Usim lemmas with single judgments; {differs}."
        )
        known = {encoder for encoder, _ in columns}
        shown = own[
            [pair in columns or pair[0] not in known for pair in zip(own.encoder, own.clusterer, strict=True)]
        ]
        blocks.append(Table(caption, table_4.beside_published(shown, columns, _layered(study))))
    chosen = best[best.encoder.isin(layered)].drop(columns=["p", "words"])
    caption = (
        "The best layer is chosen on the words that it is scored on, which flatters it. rho_held_out "
        "chooses it on a bootstrap sample and scores the words left out; p_corrected is a permutation test "
        "over all layers."
    )
    return [*blocks, Table(caption, chosen)]
