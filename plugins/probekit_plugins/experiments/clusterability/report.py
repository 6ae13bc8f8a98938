"""The clusterability report: findings, figures and word lists."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from probekit import Named, Result, Study, note
from probekit.analysis.frames import matching
from probekit.analysis.layers import at_typical_layer, typical_layer
from probekit.analysis.standings import Standing
from probekit.present.answers import with_answer
from probekit.present.plots import panels
from probekit.present.wording import listed
from probekit.protocols import Metric
from probekit.results import Cluster, Figure, Section, WordEntry, WordList
from probekit.study import Vectors
from probekit_plugins.experiments.clusterability import gold, human
from probekit_plugins.experiments.clusterability.measure import Row, Scorer, column

_QUESTION = "Which encoder and layer split a word's usages most as people do?"
_AGREEMENT = (
    "Means over words, with 95% intervals. At layer 0, clusters reflect only a word's form and position."
)
_NO_GOLD = (
    "Means over words, with 95% intervals. This measure has no gold behind it: clean clusters need not be "
    "senses, so it cannot say which encoder or layer is better."
)
_NO_JUDGMENTS = "It needs a corpus in which people rated enough words' usages, such as usim."
#: By word: its row and its clusters, at the layer that is shown.
Shown = Mapping[str, tuple[Row, list[Cluster]]]


def result(
    tables: Mapping[str, pd.DataFrame],
    best: Sequence[Standing],
    studies: Sequence[Study[Any]],
    scorer: Scorer,
) -> Result:
    by_layer, metric = tables["by_layer"], scorer.metrics[0].label
    findings, lists = [], []
    for study in sorted(studies, key=lambda study: study.corpus.traits.is_sample):
        human.add_notes(study, tables["gold"])
        own = [standing for standing in best if standing.corpus == study.corpus.label]
        findings += [] if own else [_no_answer(study.corpus.label)]
        top = max((s for s in own if s.measure == own[0].measure), key=lambda s: s.score.value, default=None)
        for vectors in study.encoders:
            word_list, about = _word_list(study, vectors, own, scorer)
            lists.append(word_list)
            findings += [] if top and top.encoder != vectors.label else about
    summary = at_typical_layer(by_layer[(by_layer.measure == metric) & (by_layer.encoder != gold.ENCODER)])
    if layered := human.layered(*studies):
        by_layer = by_layer[by_layer.encoder.isin(layered)]
    agreement = panels(
        matching(by_layer, measure="ari"), "mean", "Agreement with gold senses (ARI)", "clusterer"
    )
    cleanness = panels(matching(by_layer, measure=metric), "mean", f"Mean {metric}", "clusterer")
    sections = [
        Section("Against human judgments", human.blocks(tables, studies, scorer)),
        Section("Against the gold senses", [Figure("agreement", _AGREEMENT, agreement)] if agreement else []),
        Section("Clusterability by layer", [Figure("by-layer", _NO_GOLD, cleanness)] if cleanness else []),
        Section("Words, from most to least clusterable", lists),
    ]
    empty = dict.fromkeys(("correlations", "best_layers", "gold"), _NO_JUDGMENTS)
    found = Result("Word sense clusterability", findings, tables, sections, summary, why_empty=empty)
    return with_answer(found, studies, _QUESTION, best)


def _no_answer(corpus: str) -> str:
    return (
        f"{corpus} has too few tagged senses or ratings to say which is best. Its words are shown five "
        "sixths of the way up the layers, where the results of Garí Soler and Apidianaki (2021) peak."
    )


def _word_list(
    study: Study[Any], vectors: Vectors, best: Sequence[Standing], scorer: Scorer
) -> tuple[WordList, list[str]]:
    """At the encoder's best layer and clusterer, with what there is to say of its words."""
    layer, clusterer = typical_layer(vectors.layers), scorer.clusterers[-1]
    if setting := next((standing.best for standing in best if standing.encoder == vectors.label), None):
        layer = setting["layer"]
        [clusterer] = (named for named in scorer.clusterers if named.label == setting["clusterer"])
    shown = vectors.map(partial(scorer.shown, layer, clusterer), study.details.words, "Listing words")
    entries, gaps = _entries(shown, scorer.metrics[0])
    about = f"{study.corpus.label}, with {vectors.label} at layer {layer}"
    for reason in sorted(set(gaps.values())):
        note(
            f"On {about}, there is no score for {listed(w for w in gaps if gaps[w] == reason)}, as {reason}."
        )
    caption = f"{about} and {clusterer.label} clustering. Open a word to read it."
    findings = [
        f"On {about}, {finding}." for finding in _findings([e for e in entries if e.word not in gaps])
    ]
    return WordList(caption, entries, study.keys(vectors)), findings


def _entries(shown: Shown, metric: Named[Metric]) -> tuple[list[WordEntry], dict[str, str]]:
    """From most to least clusterable, and then the words that have no score, whose reasons are also given."""
    ranked, gaps = [], {}
    for word, (row, clusters) in shown.items():
        if (value := row.get(column(metric))) is None:
            gaps[word] = row["reason"]
            ranked.append((np.inf, WordEntry(word, f"no score: {row['reason']}", clusters)))
            continue
        parts = [f"{metric.label} {value:z.2f}", f"clusters of {listed(len(c.usages) for c in clusters)}"]
        parts += [f"ARI with gold senses {row['ari']:z.2f}"] if "ari" in row else []
        ranked.append((-metric.traits.direction * value, WordEntry(word, " · ".join(parts), clusters)))
    return [entry for _, entry in sorted(ranked, key=lambda pair: pair[0])], gaps


def _findings(entries: Sequence[WordEntry]) -> Iterator[str]:
    ranked = [entry.word for entry in entries]
    if ends := min(3, len(ranked) // 2):
        yield (
            f"usages split most cleanly for {listed(ranked[:ends])}, and least for "
            f"{listed(ranked[::-1][:ends])}"
        )
    elif ranked:
        yield f"{ranked[0]} has {entries[0].summary.replace(' · ', ', ')}"
