"""Each task's features, and the accuracy of a classifier on each."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from probekit import Named, Study, Unavailable, Undefined
from probekit.analysis import contextual, stats
from probekit.analysis.frames import estimated, tidy
from probekit.analysis.measures import at_each_layer
from probekit.analysis.standings import Measure, Standing, is_above, over_baseline, standings
from probekit.present.wording import layers_in_words
from probekit.protocols import Array, Layer, Metric, Words
from probekit.study import Vectors
from probekit.system import progress
from probekit_plugins.experiments.monopoly.classification import protocols
from probekit_plugins.experiments.published import PUBLISHED

LEAST_WORDS = 7
_COLUMNS = ["corpus", "encoder", "task", "feature", "protocol", "layer", "accuracy", "low", "high", "words"]


@dataclass(frozen=True)
class Tasks:
    #: Each task's classes, all of one size.
    classes: Mapping[str, Sequence[Words]]
    frequencies: Mapping[str, float]


@dataclass(frozen=True)
class _Problem:
    keys: dict[str, Any]
    published: dict[str, Any]
    layers: Sequence[Layer | None]
    #: Each word's name, lemma and class.
    words: pd.DataFrame
    features: Array


def tables(
    studies: Sequence[Study[Tasks]], metrics: Sequence[Named[Metric]], folds: int, repeats: int
) -> tuple[pd.DataFrame, pd.DataFrame, list[Standing]]:
    """The accuracies at the chosen layers, those at every layer, and the encoders' standings."""
    rows, curves = [], []
    scored: list[Standing] = []
    for study in studies:
        problems = [problem for vectors in study.encoders for problem in _problems(study, vectors, metrics)]
        solving = study.workers.map(partial(_solve, folds, repeats, study.seed), problems, len(problems))
        solved = progress.track(solving, "Classifying", len(problems))
        for problem, (paper, crossed) in zip(problems, solved, strict=True):
            keys, layers = problem.keys, problem.layers
            single = estimated("accuracy", stats.proportion(paper.right.sum(), len(paper.right)))
            single |= problem.published
            sound = estimated("accuracy", stats.share(crossed.right, study.seed))
            rows.append(keys | {"protocol": "paper", "layer": layers[paper.layer]} | single)
            rows.append(keys | {"protocol": "cross-validated", "layer": layers[crossed.layer]} | sound)
            if layers != [None]:
                commonest = problem.words.label.value_counts(normalize=True).max()
                name = f"{keys['task']} accuracy from {keys['feature']}"
                measure = Measure(name, chance=commonest, is_fitted=True, folds=folds)
                right = problem.words.assign(**keys, value=crossed.right)
                [standing] = standings(right, measure, [], study.seed)
                scored.append(standing)
                # With no errors the jackknife gives no interval, so that of the share stays.
                rows[-1] |= estimated("accuracy", standing.score) if standing.score.low >= 0 else {}
                rows[-1]["layers_chosen"] = layers_in_words([layers[at] for at in crossed.layers])
                rows[-1]["above_chance"] = is_above(over_baseline(standing.items, study.seed))
            for layer, right in zip(layers, crossed.by_layer, strict=True):
                if layer is not None:
                    accuracy = estimated("accuracy", stats.share(right, study.seed))
                    curves.append(keys | {"layer": layer} | accuracy)
    by_layer = tidy(curves, _COLUMNS).drop(columns="protocol")
    return tidy(rows, _COLUMNS), by_layer, scored


def _solve(folds: int, repeats: int, seed: int, problem: _Problem) -> tuple[protocols.Outcome, Any]:
    classes, lemmas = problem.words.label.to_numpy(), list(problem.words.lemma)
    crossed = protocols.cross_validated(problem.features, classes, lemmas, folds, repeats, seed)
    return protocols.paper_split(problem.features, classes), crossed


def _problems(study: Study[Tasks], vectors: Vectors, metrics: Sequence[Named[Metric]]) -> Iterator[_Problem]:
    layers, frequencies = contextual(vectors.layers), study.details.frequencies
    positions = [list(vectors.layers).index(layer) for layer in layers]
    model = study.corpus.traits.language or "", vectors.label if vectors.label == vectors.encoder.name else ""
    for task, classes in study.details.classes.items():
        pools = {word: usages for words in classes for word, usages in words.items()}
        class_of = {word: label for label, words in enumerate(classes) for word in words}
        features: dict[str, dict[str, Array]] = {}
        for metric in metrics:
            measured = vectors.map(partial(at_each_layer, metric), pools, f"Measuring {metric.label}")
            features[metric.label] = _complete(measured, positions)
        baselines: dict[str, dict[str, Array]] = {}
        if frequencies:
            # A word that the lexicon lacks is taken to be rarer than all that it has.
            floor = min(value for value in frequencies.values() if value) / 2
            baselines["frequency"] = {word: np.log([[frequencies.get(word) or floor]]) for word in pools}
        baselines["majority"] = {word: np.empty((1, 0)) for word in pools}
        # Every feature and baseline is scored on the same words.
        shared = [word for word in pools if all(word in values for values in features.values())]
        if np.bincount([class_of[word] for word in shared], minlength=len(classes)).min() < LEAST_WORDS:
            raise Unavailable(f"{vectors.label} has features for too few words of {study.corpus.label}.")
        words = pd.DataFrame({"word": shared, "lemma": [pools[word][0].headword.lemma for word in shared]})
        words["label"] = study.labels(words.word.map(class_of).to_numpy(), task)
        for feature, values in (features | baselines).items():
            keys = study.keys(vectors) | {"task": task, "feature": feature}
            labels: Sequence[Layer | None] = [None] if feature in baselines else layers
            stacked = np.stack([values[word] for word in shared], axis=1)
            yield _Problem(keys, _published(*model, task, feature), labels, words, stacked)


def _published(language: str, encoder: str, task: str, feature: str) -> dict[str, float | None]:
    row = {"majority": "any", "frequency": language}.get(feature, f"{language} {encoder}")
    cell = PUBLISHED["garisoler2021"]["table_3"][task].get(feature, {}).get(row, {})
    return {"published": cell.get("accuracy"), "published_layer": cell.get("layer")}


def _complete(measured: Mapping[str, Sequence[Any]], layers: Sequence[int]) -> dict[str, Array]:
    """Features of shape (layers, features), for the words that have all of them."""
    arrays = {
        word: np.reshape([values[layer] for layer in layers], (len(layers), -1))
        for word, values in measured.items()
        if not any(isinstance(values[layer], Undefined) for layer in layers)
    }
    usual = Counter(array.shape for array in arrays.values()).most_common(1)
    return {word: array for word, array in arrays.items() if array.shape == usual[0][0]}
