"""Each word's scores, and the table of them."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import pandas as pd

from probekit import Named, Points, ProbekitError, Study, Undefined
from probekit.analysis.frames import tidy
from probekit.analysis.layers import depths, typical_layer
from probekit.analysis.measures import one_number
from probekit.analysis.spaces import Scale
from probekit.meaning import Space
from probekit.meaning.space import top_third
from probekit.present.clusters import clusters_of
from probekit.protocols import Array, Clusterer, Layer, Metric
from probekit.results import Cluster
from probekit.study import WordVectors
from probekit_plugins.experiments.rank import polysemy, predictor

Row = dict[str, Any]
_SCORES = ["polysemy", "low", "high", "clusterability", "senses"]


@dataclass(frozen=True)
class Scored:
    row: Row
    clusters: Sequence[Cluster]
    features: predictor.Features | None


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
        row: Row = {"usages": len(word.usages)}
        clusters, features = [Cluster("Usages", word.usages)], None
        try:
            standardised = self.scale(word.vectors) if word.usages else word.vectors
            scores = polysemy.of_word(word, self.space, standardised, self.depths)
            row |= dict(zip(_SCORES, scores, strict=False))
            features = predictor.Features.of(word.usages[0].headword.lemma, word.vectors, standardised)
            raw = Points(word.vectors[:, list(word.layers).index(typical_layer(word.layers))])
            split = self.clusterer.component.cluster(raw, self.seed)
            row["clusterability"] = one_number(self.metric, self.metric.component.measure(raw, split))
            points = self.space.points(word)
            clustering = self.senses.component.cluster(points, self.seed)
            row["senses"], clusters = clustering.k, clusters_of(word.usages, points, clustering.labels)
        except Undefined as reason:
            row["reason"] = str(reason)
        return Scored(row, clusters, features)


def layers_used(last: int, fit: bool, layers: Sequence[Layer]) -> dict[str, Sequence[Layer]]:
    spread, core = (
        [layers[index] for index in positions] for positions in polysemy.positions(depths(layers, last))
    )
    return {
        "polysemy's spread": spread,
        "its core": core,
        "clusterability": [typical_layer(layers)],
        "the number of senses": layers[top_third(len(layers))],
        "the fitted predictor": layers if fit else [],
    }


def ranking(keys: Row, scored: Mapping[str, Scored], frequencies: Mapping[str, float]) -> pd.DataFrame:
    rows = (
        keys | {"word": w, "frequency": frequencies.get(w)} | outcome.row for w, outcome in scored.items()
    )
    return tidy(rows, [*keys, "word", "usages", *_SCORES, "frequency", "reason"])


def with_predictions(table: pd.DataFrame, scored: Mapping[str, Scored], study: Study[Any]) -> pd.DataFrame:
    features = {word: outcome.features for word, outcome in scored.items() if outcome.features}
    rows = table[table.word.isin(features)]
    if rows.reference.count() < predictor.LEAST_WORDS:
        raise ProbekitError(f"{table.encoder[0]} scores too few words with reference counts to fit on.")
    lemmas = [scored[word].clusters[0].usages[0].headword.lemma for word in features]
    frequencies, counts = rows[["frequency", "reference"]].to_numpy(float).T
    senses, several = predictor.predict(
        list(features.values()), frequencies, lemmas, study.labels(counts), study.seed
    )
    return table.join(pd.DataFrame({"predicted_senses": senses, "predicted_polysemous": several}, rows.index))
