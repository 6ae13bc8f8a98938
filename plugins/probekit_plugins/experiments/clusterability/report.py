"""The clusterability report: findings, figures and word lists."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd

from probekit import Named, Result, Study
from probekit.analysis.frames import matching, tidy
from probekit.analysis.layers import typical_layer
from probekit.present.plots import panels
from probekit.present.wording import count_of, described, listed
from probekit.protocols import Layer, Metric
from probekit.results import Cluster, Figure, Section, WordEntry, WordList
from probekit_plugins.experiments.clusterability import gold, human
from probekit_plugins.experiments.clusterability.measure import Row, Scorer, column

_BY_LAYER = (
    "Means over words, with 95% intervals. ARI is 0 for chance and 1 for a perfect match. At layer 0, "
    "clusters reflect only a word's form and position."
)
_NO_JUDGMENTS = "It needs a corpus in which people rated enough words' usages, such as usim."
_SUMMARY = ["corpus", "encoder", "layer", "clusterer", "measure", "value", "low", "high"]
#: By word: its rows, and its clusters at the layer that is shown.
Scored = Mapping[str, tuple[list[Row], list[Cluster]]]


def result(
    tables: Mapping[str, pd.DataFrame],
    scored: Mapping[tuple[str, str], Scored],
    studies: Sequence[Study[Any]],
    scorer: Scorer,
) -> Result:
    clusterer, metric = scorer.clusterers[-1].label, scorer.metrics[0].label
    by_layer, findings, summary, lists = tables["by_layer"], [], [], []
    for study in sorted(studies, key=lambda study: study.details.judgments is None):
        best = matching(tables["best_layers"], corpus=study.corpus.label, metric=metric, clusterer=clusterer)
        best = best[best.encoder != gold.ENCODER]
        findings += list(human.findings(study, best, tables["gold"]))
        summary += [
            r | {"measure": f"rho with {r['gold']}", "value": r["rho"]} for r in best.to_dict("records")
        ]
        for vectors in study.encoders:
            layer, corpus = typical_layer(vectors.layers), study.corpus.label
            entries, gaps = _entries(scored[corpus, vectors.label], layer, clusterer, scorer.metrics[0])
            about = f"{corpus}, with {vectors.label} at layer {layer}"
            caption = f"{about} and {clusterer} clustering. Open a word to read it."
            lists.append(WordList(caption, entries, study.keys(vectors)))
            if vectors.label in (human.layered(study) or [vectors.label]):
                means = matching(by_layer, **study.keys(vectors), layer=layer)
                findings += [f"On {about}, {finding}." for finding in _findings(entries, gaps, means)]
                shown = means[means.measure.isin([metric, "ari"])].rename(columns={"mean": "value"})
                summary += shown.assign(measure=shown.measure.map("mean {}".format)).to_dict("records")
    if layered := human.layered(*studies):
        by_layer = by_layer[by_layer.encoder.isin(layered)]
    plots = panels(by_layer[by_layer.measure == metric], "mean", f"Mean {metric}", "clusterer")
    plots += panels(
        by_layer[by_layer.measure == "ari"], "mean", "Agreement with gold senses (ARI)", "clusterer"
    )
    judged = Section("Against human judgments", human.blocks(tables, studies, scorer))
    layers = Section("Clusterability by layer", [Figure("by-layer", _BY_LAYER, plots)])
    sections = [layers, judged] if tables["correlations"].empty else [judged, layers]
    sections.append(Section("Words, from most to least clusterable", lists))
    empty = dict.fromkeys(("correlations", "best_layers", "gold"), _NO_JUDGMENTS)
    rows = tidy(summary, _SUMMARY)[_SUMMARY]
    return Result("Word sense clusterability", findings, tables, sections, rows, why_empty=empty)


def _entries(
    scored: Scored, layer: Layer, clusterer: str, metric: Named[Metric]
) -> tuple[list[WordEntry], dict[str, str]]:
    """From most to least clusterable, and then the words that have no score, whose reasons are also given."""
    ranked, gaps = [], {}
    for word, (rows, clusters) in scored.items():
        row = next(row for row in rows if row["layer"] == layer and row["clusterer"] == clusterer)
        if (value := row.get(column(metric))) is None:
            gaps[word] = row["reason"]
            ranked.append((np.inf, WordEntry(word, f"no score: {row['reason']}", clusters)))
            continue
        parts = [f"{metric.label} {value:z.2f}", f"clusters of {listed(len(c.usages) for c in clusters)}"]
        parts += [f"ARI with gold senses {row['ari']:z.2f}"] if "ari" in row else []
        ranked.append((-metric.traits.direction * value, WordEntry(word, " · ".join(parts), clusters)))
    return [entry for _, entry in sorted(ranked, key=lambda pair: pair[0])], gaps


def _findings(entries: Sequence[WordEntry], gaps: Mapping[str, str], means: pd.DataFrame) -> Iterator[str]:
    ranked = [entry.word for entry in entries if entry.word not in gaps]
    if ends := min(3, len(ranked) // 2):
        most, least = listed(ranked[:ends]), listed(ranked[::-1][:ends])
        yield f"usages split most cleanly for {most}, and least for {least}"
    for reason in sorted(set(gaps.values())):
        yield f"there is no score for {listed(word for word in gaps if gaps[word] == reason)}, as {reason}"
    if agreement := means[means.measure == "ari"].to_dict("records"):
        top = max(agreement, key=lambda row: row["mean"])
        how = "closely" if top["mean"] >= 0.7 else "fairly well" if top["mean"] >= 0.35 else "only in part"
        values = listed(f"{described(row, 'mean')} for {row['clusterer']}" for row in agreement)
        yield (
            f"clusters match the gold senses {'no better than chance could' if top['low'] <= 0 else how}. "
            f"The mean ARI over {count_of(top['words'], 'word')} is {values}"
        )
    elif len(ranked) == 1:
        yield f"{ranked[0]} has {entries[0].summary.replace(' · ', ', ')}"
