"""Telling polysemy levels apart with a classifier: section 6 of Garí Soler and Apidianaki (2021)."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import Any

import numpy as np
import pandas as pd

from probekit import Named, Plan, Result, Study, Unavailable, Undefined, option, progress, stats
from probekit.protocols import Array, Corpus, Layer, Metric, Words
from probekit.results import Figure, Section, Table
from probekit.study import Vectors
from probekit_plugins.experiments.classification import protocols, table_3
from probekit_plugins.experiments.common import encoders, measuring
from probekit_plugins.experiments.common.frames import described, estimated, panels, tidy
from probekit_plugins.experiments.common.frequencies import FrequencyOptions
from probekit_plugins.experiments.common.layers import contextual
from probekit_plugins.experiments.common.pools import usages_in

_LEAST_WORDS = 7
_COLUMNS = ["corpus", "encoder", "task", "feature", "protocol", "layer", "accuracy", "low", "high", "words"]
_TASKS_IN_WORDS = {
    "mono-poly": "monosemous from polysemous words",
    "bands": "the four levels of polysemy apart",
}


@dataclass(frozen=True)
class _Details:
    #: Each task's classes, all of one size.
    tasks: Mapping[str, Sequence[Words]]
    frequencies: Mapping[str, float]


@dataclass(frozen=True)
class _Problem:
    keys: dict[str, Any]
    layers: Sequence[Layer | None]
    words: Sequence[str]
    lemmas: Sequence[str]
    classes: Array
    features: Array


@dataclass
class Classification(FrequencyOptions):
    features: Sequence[Named[Metric]] = option(
        ("selfsim", "paircos"), "A classifier is trained on each.", min_length=1
    )
    folds: int = option(5, "Folds in the cross-validation.", ge=3)
    repeats: int = option(3, "How often the folds are drawn anew.", ge=1)

    def plan(self, corpus: Named[Corpus], seed: int) -> Plan[_Details]:
        for metric in self.features:
            measuring.check_stands_alone(metric)
        pools = self.pools_of(corpus, seed)
        wanted = {
            "mono-poly": [pools.by_pool["mono"], pools.by_pool["poly-rand"]],
            "bands": list(pools.by_band.get("poly-rand", {}).values()),
        }
        tasks, notes, least = {}, list(pools.notes), max(_LEAST_WORDS, self.folds)
        for task, classes in wanted.items():
            size = min(map(len, classes), default=0)
            if size >= least:
                tasks[task] = [dict(islice(words.items(), size)) for words in classes]
            else:
                why = f"A class has {size} words, and needs {least}." if classes else pools.why_no_bands
                notes.append(f"The {task} task is left out. {why}")
        if not tasks:
            raise Unavailable(" ".join(notes))
        usages = usages_in(*(words for classes in tasks.values() for words in classes))
        try:
            frequencies, note = self.frequencies_of(corpus, usages)
        except Unavailable as error:
            frequencies, note = {}, f"There is no frequency baseline. {error}"
        return Plan(usages, _Details(tasks, frequencies), notes=[*notes, note], allows_word_transforms=False)

    def run(self, studies: Sequence[Study[_Details]]) -> Result:
        rows: list[dict[str, Any]] = []
        curves: list[dict[str, Any]] = []
        comparisons: list[dict[str, Any]] = []
        for study in studies:
            problems = [problem for vectors in study.encoders for problem in self._problems(study, vectors)]
            solved = study.workers.map(
                partial(_solve, self.folds, self.repeats, study.seed), problems, len(problems)
            )
            names = {
                vectors.label: vectors.label if vectors.label == vectors.encoder.name else ""
                for vectors in study.encoders
            }
            hits = []
            for problem, (paper, crossed) in zip(
                problems, progress.track(solved, "Classifying", len(problems)), strict=True
            ):
                keys, language = problem.keys, getattr(study.corpus.component, "language", "")
                accuracy, layer = table_3.published(
                    language, names[keys["encoder"]], keys["task"], keys["feature"]
                )
                rows.append(
                    keys
                    | {"protocol": "paper", "layer": problem.layers[paper.layer]}
                    | estimated("accuracy", stats.proportion(int(paper.right.sum()), len(paper.right)))
                    | {"published": accuracy, "published_layer": layer}
                )
                overall = estimated("accuracy", stats.mean(crossed.right, study.seed))
                rows.append(
                    keys | {"protocol": "cross-validated", "layer": problem.layers[crossed.layer]} | overall
                )
                for layer_label, right in zip(problem.layers, crossed.by_layer, strict=True):
                    if layer_label is not None:
                        at = keys | {"layer": layer_label}
                        curves.append(at | estimated("accuracy", stats.mean(right, study.seed)))
                        hits.append(
                            pd.DataFrame(
                                at | {"group": problem.classes, "word": problem.words, "right": right}
                            )
                        )
            for (task, feature), own in (
                pd.concat(hits).groupby(["task", "feature"], sort=False) if hits else ()
            ):
                measure = f"{task} accuracy from {feature}"
                comparisons += encoders.paired(
                    study, own, "right", measure, encoders.mean_difference(study.seed)
                )
        return _result(
            tidy(rows, _COLUMNS),
            tidy(curves, _COLUMNS).drop(columns="protocol"),
            encoders.Comparison.of(comparisons),
        )

    def _problems(self, study: Study[_Details], vectors: Vectors) -> Iterator[_Problem]:
        layers = contextual(vectors.layers)
        positions = [list(vectors.layers).index(layer) for layer in layers]
        frequencies = study.details.frequencies
        for task, classes in study.details.tasks.items():
            pools = {word: usages for words in classes for word, usages in words.items()}
            class_of = {word: label for label, words in enumerate(classes) for word in words}
            features: dict[str, dict[str, Array]] = {}
            for metric in self.features:
                measured = vectors.map(
                    partial(measuring.at_each_layer, metric), pools, f"Measuring {metric.label}"
                )
                features[metric.label] = _complete(
                    {word: [own[p] for p in positions] for word, own in measured.items()}
                )
            if frequencies:
                # A word that the lexicon lacks is taken to be rarer than all that it has.
                floor = min(value for value in frequencies.values() if value) / 2
                features["frequency"] = {word: np.log([[frequencies.get(word) or floor]]) for word in pools}
            features["majority"] = {word: np.empty((1, 0)) for word in pools}
            # Every feature and baseline is scored on the same words.
            shared = [word for word in pools if all(word in own for own in features.values())]
            for feature, own in features.items():
                values = {word: own[word] for word in shared}
                labels = np.array([class_of[word] for word in values], dtype=int)
                if np.bincount(labels, minlength=len(classes)).min() < _LEAST_WORDS:
                    raise Unavailable(
                        f"{vectors.label} gives every feature for too few words of {study.corpus.label}."
                    )
                yield _Problem(
                    study.keys(vectors) | {"task": task, "feature": feature},
                    [None] if feature in ("frequency", "majority") else layers,
                    list(values),
                    [pools[word][0].word for word in values],
                    labels,
                    np.stack(list(values.values()), axis=1),
                )


def _complete(measured: Mapping[str, Sequence[Any]]) -> dict[str, Array]:
    """Features of shape (layers, features), for the words that have all of them."""
    arrays = {
        word: np.reshape(values, (len(values), -1))
        for word, values in measured.items()
        if not any(isinstance(value, Undefined) for value in values)
    }
    usual = Counter(array.shape for array in arrays.values()).most_common(1)
    return {word: array for word, array in arrays.items() if array.shape == usual[0][0]}


def _solve(folds: int, repeats: int, seed: int, problem: _Problem) -> tuple[protocols.Outcome, Any]:
    crossed = protocols.cross_validated(
        problem.features, problem.classes, problem.lemmas, folds, repeats, seed
    )
    return protocols.paper_split(problem.features, problem.classes), crossed


def _result(table: pd.DataFrame, curves: pd.DataFrame, compared: encoders.Comparison) -> Result:
    crossed, paper = table[table.protocol == "cross-validated"], table[table.protocol == "paper"]
    findings = []
    for (corpus, encoder, task), rows in crossed.groupby(["corpus", "encoder", "task"], sort=False):
        first, baselines = rows.iloc[0], rows[rows.layer.isna()]
        against = " and ".join(
            f"{row.accuracy:.2f} for the {row.feature} baseline" for row in baselines.itertuples()
        )
        findings.append(
            f"On {corpus}, {encoder}'s {first.feature} tells {_TASKS_IN_WORDS[task]} with a cross-validated "
            f"accuracy of {described(first, 'accuracy')}, against {against}."
        )
    sound = "Repeated cross-validation, with no lemma on both sides and the layer chosen inside the folds."
    single = (
        "The paper's single split, beside its Table 3 for the language and model. The published values are "
        "for the authors' own pools and frequencies. A test set this small gives a wide interval."
    )
    plots = panels(curves, "accuracy", "Accuracy", ["encoder", "feature"], per=("corpus", "task"))
    sections = [
        Section(
            "Cross-validated",
            [
                Table(sound, crossed.drop(columns=["protocol", "published", "published_layer"])),
                Figure("accuracy", "The cross-validated accuracy of each layer, with 95% intervals.", plots),
            ],
        ),
        Section("The paper's split", [Table(single, paper.drop(columns="protocol"))]),
        *compared.sections,
    ]
    tables = {"classification": table, "by_layer": curves, **compared.tables}
    summary = table[table.feature != "majority"][_COLUMNS[:7]]
    return Result("Classifying words by polysemy", [*findings, *compared.findings], tables, sections, summary)
