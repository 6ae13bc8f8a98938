"""Each word's scores, and the table of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from probekit import Named, Points, ProbekitError, Study, Undefined, Usage
from probekit.analysis import Scale, depths, typical_layer
from probekit.analysis.frames import tidy
from probekit.analysis.measures import one_number
from probekit.meaning.space import Space, top_third
from probekit.present import clusters_of
from probekit.protocols import Array, Clusterer, Layer, Metric
from probekit.results import Cluster
from probekit.study import WordVectors
from probekit_plugins.experiments.rank import polysemy, predictor
from probekit_plugins.experiments.rank.constants import RANK

_SCORES = ["polysemy", "low", "high", "clusterability", "senses"]


@dataclass
class Scored:
    """One word. From the first score that is undefined, the rest are None, and `reason` says why."""

    usages: Sequence[Usage]
    clusters: Sequence[Cluster]
    polysemy: float | None = None
    low: float | None = None
    high: float | None = None
    features: predictor.Features | None = None
    clusterability: float | None = None
    senses: int | None = None
    reason: str | None = None


@dataclass(frozen=True)
class Scorer:
    scale: Scale
    space: Space
    depths: Array
    senses: Named[Clusterer]
    clusterer: Named[Clusterer]
    metric: Named[Metric]
    seed: int

    def __call__(self, word: WordVectors) -> Scored:
        scored = Scored(word.usages, [Cluster("Usages", word.usages)])
        try:
            standardised = self.scale(word.vectors) if word.usages else word.vectors
            if self.space.lens and word.usages:
                scored.polysemy, scored.low, scored.high = polysemy.spread_in_lens(self.space.vectors(word))
            else:
                scored.polysemy, scored.low, scored.high = polysemy.polysemy(standardised, self.depths)
            scored.features = predictor.Features.of(word.usages[0].headword.lemma, word.vectors, standardised)
            raw = Points(word.vectors[:, list(word.layers).index(typical_layer(word.layers))])
            split = self.clusterer.component.cluster(raw, self.seed)
            scored.clusterability = one_number(self.metric, self.metric.component.measure(raw, split))
            points = self.space.points(word)
            clustering = self.senses.component.cluster(points, self.seed)
            scored.senses, scored.clusters = clustering.k, clusters_of(word.usages, points, clustering.labels)
        except Undefined as reason:
            scored.reason = str(reason)
        return scored


def layers_used(last: int, fit: bool, layers: Sequence[Layer]) -> dict[str, Sequence[Layer]]:
    relative = depths(layers, last)
    return {
        "polysemy's spread": [layers[at] for at in polysemy.layers_at(relative, *RANK.spread_depths)],
        "its core": [layers[at] for at in polysemy.layers_at(relative, *RANK.core_depths)],
        "clusterability": [typical_layer(layers)],
        "the number of senses": layers[top_third(len(layers))],
        "the fitted predictor": layers if fit else [],
    }


def ranking(
    keys: dict[str, Any], scored: Mapping[str, Scored], frequencies: Mapping[str, float]
) -> pd.DataFrame:
    rows = []
    for word, scores in scored.items():
        known = {name: value for name in [*_SCORES, "reason"] if (value := getattr(scores, name)) is not None}
        rows.append(
            keys | {"word": word, "usages": len(scores.usages), "frequency": frequencies.get(word)} | known
        )
    return tidy(rows, [*keys, "word", "usages", *_SCORES, "frequency", "reason"])


def with_predictions(table: pd.DataFrame, scored: Mapping[str, Scored], study: Study[Any]) -> pd.DataFrame:
    features = {word: outcome.features for word, outcome in scored.items() if outcome.features}
    rows = table[table.word.isin(features)]
    if rows.reference.count() < predictor.MIN_WORDS:
        raise ProbekitError(f"{table.encoder[0]} scores too few words with reference counts to fit on.")
    lemmas = [scored[word].usages[0].headword.lemma for word in features]
    frequencies, counts = rows[["frequency", "reference"]].to_numpy(float).T
    senses, several = predictor.predict(
        list(features.values()), frequencies, lemmas, study.labels(counts), study.seed
    )
    return table.join(pd.DataFrame({"predicted_senses": senses, "predicted_polysemous": several}, rows.index))
