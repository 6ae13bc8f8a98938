"""One clusterer on one pipeline: scored with its defaults, tuned on dev words, and scored once on test."""

import hashlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from probekit import Named, Points, Study, Undefined, tuning
from probekit.analysis.agreement import adjusted_rand, b_cubed
from probekit.protocols import Array, Clusterer
from probekit.study import WordVectors
from probekit.system.files import digest, file_digest


@dataclass(frozen=True)
class Word:
    """A word's vectors at one layer, and the senses of those that have one."""

    vectors: Array
    labelled: Array
    senses: Array

    @staticmethod
    def of(name: str, word: WordVectors, study: Study[Any]) -> "Word":
        labelled = np.flatnonzero([bool(usage.sense) for usage in word.usages])
        senses = np.unique([usage.sense for usage in word.usages if usage.sense], return_inverse=True)[1]
        return Word(word.vectors[:, -1], labelled, study.labels(senses, name))


@dataclass(frozen=True)
class Entrant:
    keys: Mapping[str, Any]
    clusterer: Named[Clusterer]
    splits: Mapping[str, Mapping[str, Word]]
    trials: int
    search: tuning.Search
    seed: int


@dataclass(frozen=True)
class Outcome:
    keys: Mapping[str, Any]
    #: The clusterer under "default" and, if any trial succeeded, under "tuned".
    settings: Mapping[str, Named[Clusterer]]
    words: list[dict[str, Any]]
    trials: list[tuning.Trial]


def compete(entrant: Entrant) -> Outcome:
    settings, trials = {"default": entrant.clusterer}, []
    if entrant.trials and entrant.clusterer.traits.search_space():
        dev = entrant.splits["dev"]
        # The same Points for every trial, so that distances are computed once.
        points = {name: (word, Points(word.vectors)) for name, word in dev.items()}
        objective, key = partial(_mean_ari, points, entrant.seed), _key(dev, entrant.seed)
        trials = tuning.tune(entrant.clusterer, objective, entrant.trials, entrant.search, entrant.seed, key)
        if best := tuning.best(trials):
            settings["tuned"] = entrant.clusterer.but(**best.options)
    words = [
        {**entrant.keys, "settings": name, "split": split, **row}
        for name, clusterer in settings.items()
        for split, words in entrant.splits.items()
        for row in _score(clusterer, words, entrant.seed)
    ]
    return Outcome(entrant.keys, settings, words, trials)


def _mean_ari(words: Mapping[str, tuple[Word, Points]], seed: int, clusterer: Named[Clusterer]) -> float:
    scores = []
    for name, (word, points) in words.items():
        try:
            labels = clusterer.component.cluster(points, seed).labels
        except Undefined as reason:
            raise Undefined(f"{name}: {reason}") from None
        scores.append(adjusted_rand(word.senses, labels[word.labelled]))
    return float(np.mean(scores))


def _score(clusterer: Named[Clusterer], words: Mapping[str, Word], seed: int) -> Iterator[dict[str, Any]]:
    for name, word in words.items():
        row = {"word": name, "usages": len(word.vectors), "labelled": len(word.labelled)}
        row["senses"] = len(set(word.senses))
        try:
            clustering = clusterer.component.cluster(Points(word.vectors), seed)
        except Undefined as reason:
            yield row | {"reason": str(reason)}
            continue
        labels = clustering.labels[word.labelled]
        agreement = {"ari": adjusted_rand(word.senses, labels), "b_cubed": b_cubed(word.senses, labels)}
        yield row | {"k": clustering.k, "noise": clustering.noise} | agreement


def _key(words: Mapping[str, Word], seed: int) -> str:
    content = hashlib.sha256()
    for word in words.values():
        for array in (word.vectors, word.labelled, word.senses):
            content.update(array.tobytes())
    return digest(content.hexdigest(), list(words), seed, file_digest(Path(__file__)))
