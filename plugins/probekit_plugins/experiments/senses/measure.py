"""One word's senses, and the tables of all words'."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from probekit import Clustering, Named, Undefined, Usage
from probekit.analysis import stats
from probekit.analysis.agreement import with_gold
from probekit.analysis.frames import estimated, grouped, tidy, with_metadata
from probekit.analysis.senses import by_size, require_usages
from probekit.analysis.spaces import SenseSpace
from probekit.points import NOISE
from probekit.present.clusters import clusters_of
from probekit.protocols import Clusterer
from probekit.results import Cluster
from probekit.study import WordVectors
from probekit_plugins.experiments.senses.naming import Namer

USAGE_COLUMNS = ["id", "word", "cluster", "text", "start", "end", "corpus", "encoder"]
_THRESHOLDS = (0.2, 0.25, 0.3, 0.35, 0.4, 0.45, 0.5)


@dataclass(frozen=True)
class Grouped:
    row: dict[str, Any]
    clusters: Sequence[Cluster]
    #: Each usage's cluster, from 1.
    numbers: Mapping[Usage, int] = field(default_factory=dict)
    trade_off: Sequence[dict[str, Any]] = ()
    #: All of the word's usages, with those that the encoder declined.
    usages: Sequence[Usage] = ()

    def named(self, namer: Namer, usages: Sequence[Usage]) -> "Grouped":
        clusters = [replace(cluster, facts=namer.facts(cluster, self.clusters)) for cluster in self.clusters]
        return replace(self, clusters=clusters, usages=usages)


def group(clusterer: Named[Clusterer], space: SenseSpace, seed: int, word: WordVectors) -> Grouped:
    def scores(clustering: Clustering) -> dict[str, Any]:
        return {"senses": clustering.k, "noise": clustering.noise} | with_gold(word.usages, clustering.labels)

    row = {"usages": len(word.usages)}
    try:
        require_usages(len(word.usages), clusterer)
        points = space.points(word)
        clustering = clusterer.component.cluster(points, seed)
        if not clustering.k:
            raise Undefined("the clusterer calls every usage noise")
    except Undefined as reason:
        return Grouped(row | {"reason": str(reason)}, [Cluster("Not clustered", word.usages)])
    numbers = [NOISE if label == NOISE else int(label) + 1 for label in by_size(clustering.labels)]
    thresholds = {*_THRESHOLDS, clusterer.options["threshold"]} if "threshold" in clusterer.options else ()
    others = {t: clusterer.but(threshold=t).component.cluster(points, seed) for t in sorted(thresholds)}
    trade_off = [{"threshold": threshold} | scores(other) for threshold, other in others.items()]
    clusters = clusters_of(word.usages, points, clustering.labels)
    return Grouped(
        row | scores(clustering), clusters, dict(zip(word.usages, numbers, strict=True)), trade_off
    )


def tables(results: Sequence[tuple[dict[str, Any], Grouped]], seed: int) -> dict[str, pd.DataFrame]:
    usages, clusters, start = [], [], ["corpus", "encoder", "word"]
    for keys, own in results:
        for usage in own.usages:
            place = {"text": usage.text, "start": usage.start, "end": usage.end}
            usages.append(keys | {"id": usage.id, "cluster": own.numbers.get(usage)} | place)
        for cluster in own.clusters if own.numbers else ():
            first, facts = cluster.usages[0], {name.lower(): fact for name, fact in cluster.facts.items()}
            sized = {"cluster": own.numbers[first], "usages": len(cluster.usages)}
            clusters.append(keys | sized | facts | {"typical": first.text})
    senses = tidy(usages, USAGE_COLUMNS).astype({"cluster": "Int64"})
    words = (keys | own.row for keys, own in results)
    tried = (keys | row for keys, own in results for row in own.trade_off)
    return {
        "senses": with_metadata(senses, [usage for _, own in results for usage in own.usages]),
        "clusters": tidy(clusters, [*start, "cluster", "usages", "context"]),
        "words": tidy(words, [*start, "usages", "senses", "ari", "reason"]),
        "trade_off": _trade_off(tidy(tried, [*start, "threshold", "senses", "ari"]), seed),
    }


def _trade_off(words: pd.DataFrame, seed: int) -> pd.DataFrame:
    keys, rows = ["corpus", "encoder", "threshold"], []
    for key, own in grouped(words, keys):
        one, ari = stats.share(own.senses == 1, seed), stats.mean(own.ari, seed).within(-1, 1)
        estimates = {"share of words with one sense": one, "ARI with gold senses": ari}
        rows += [key | {"measure": name} | estimated("value", it) for name, it in estimates.items() if it.n]
    return tidy(rows, [*keys, "measure", "value", "low", "high", "words"])
