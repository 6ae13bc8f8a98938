"""One word's senses, and the tables of all words'."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from probekit import Clustering, Named, Points, Undefined, Usage
from probekit.analysis import stats
from probekit.analysis.agreement import with_gold
from probekit.analysis.frames import estimated, grouped, source_of, tidy, with_metadata
from probekit.analysis.senses import by_size, require_usages
from probekit.analysis.spaces import Space
from probekit.analysis.stability import STABLE, stability
from probekit.points import NOISE, Array
from probekit.present.clusters import clusters_of
from probekit.protocols import Clusterer
from probekit.results import Cluster
from probekit.study import WordVectors
from probekit_plugins.experiments.senses.naming import Namer, sense_name

USAGE_COLUMNS = ["id", "word", "cluster", "text", "start", "end", "corpus", "encoder", "sense", "source"]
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
    #: By a cluster's most typical usage, its further columns in the table of clusters.
    columns: Mapping[Usage, Mapping[str, Any]] = field(default_factory=dict)

    @property
    def senses(self) -> list[Sequence[Usage]]:
        """The usages of each cluster but noise, the most typical first."""
        return [own.usages for own in self.clusters if self.numbers and self.numbers[own.usages[0]] != NOISE]

    def named(
        self, namer: Namer, usages: Sequence[Usage], more: Sequence[Mapping[Usage, Mapping[str, Any]]]
    ) -> "Grouped":
        clusters, columns = list[Cluster](), {}
        for cluster, facts in zip(self.clusters, namer.facts(self.clusters), strict=True):
            first = cluster.usages[0] if self.numbers else usages[0]
            own = {key: cell for each in (*more, self.columns) for key, cell in each.get(first, {}).items()}
            number, taken = self.numbers.get(first, NOISE), [other.sense for other in clusters]
            sense = "" if number == NOISE else sense_name(own.get("name") or facts["Context"], number, taken)
            title = f"{cluster.title} · {sense}" if sense else cluster.title
            clusters.append(replace(cluster, title=title, facts=_shown(own) | facts, sense=sense))
            columns[first] = own
        return replace(self, clusters=clusters, usages=usages, columns=columns)


def _shown(columns: Mapping[str, Any]) -> dict[str, str]:
    facts = {"Name": columns.get("name", "")}
    if columns.get("definition"):
        facts["Definition"] = f"{columns['definition']} ({columns['definition_key']})"
    if "stability" in columns:
        doubt = "" if columns["stability"] >= STABLE else ", which is low: it may be no sense of its own"
        facts["Stability"] = f"{columns['stability']:.2f}{doubt}"
    return facts


def group(clusterer: Named[Clusterer], space: Space, resamples: int, seed: int, word: WordVectors) -> Grouped:
    def scores(clustering: Clustering) -> dict[str, Any]:
        return {"senses": clustering.k, "noise": clustering.noise} | with_gold(word.usages, clustering.labels)

    def labels_of(some: Points) -> Array:
        return clusterer.component.cluster(some, seed).labels

    row: dict[str, Any] = {"usages": len(word.usages)}
    try:
        require_usages(len(word.usages), clusterer)
        points = space.points(word)
        clustering, others = _clusterings(clusterer, points, seed)
        if not clustering.k:
            raise Undefined("the clusterer calls every usage noise")
    except Undefined as reason:
        return Grouped(row | {"reason": str(reason)}, [Cluster("Not clustered", word.usages)])
    labels = by_size(clustering.labels)
    numbers = {
        usage: NOISE if own == NOISE else int(own) + 1 for usage, own in zip(word.usages, labels, strict=True)
    }
    trade_off = [{"threshold": threshold} | scores(other) for threshold, other in others.items()]
    clusters, columns = clusters_of(word.usages, points, labels, with_trees=True), {}
    row |= scores(clustering)
    if sure := stability(points, labels, labels_of, clusterer.traits.min_usages, resamples, seed):
        row |= {"senses_low": sure.fewest, "senses_high": sure.most}
        columns = {clusters[label].usages[0]: {"stability": own} for label, own in sure.of_cluster.items()}
    return Grouped(row, clusters, numbers, trade_off, columns=columns)


def _clusterings(
    clusterer: Named[Clusterer], points: Points, seed: int
) -> tuple[Clustering, dict[float, Clustering]]:
    """With the clusterer's own threshold, and with some others."""
    if "threshold" not in clusterer.options:
        return clusterer.component.cluster(points, seed), {}
    thresholds = sorted({*_THRESHOLDS, clusterer.options["threshold"]})
    if at_once := clusterer.traits.at_thresholds:
        found = dict(zip(thresholds, at_once(points, seed, thresholds), strict=True))
        return found[clusterer.options["threshold"]], found
    own = clusterer.component.cluster(points, seed)
    return own, {t: clusterer.but(threshold=t).component.cluster(points, seed) for t in thresholds}


def tables(results: Sequence[tuple[dict[str, Any], Grouped]], seed: int) -> dict[str, pd.DataFrame]:
    usages, clusters, start = [], [], ["corpus", "encoder", "word"]
    for keys, own in results:
        names = {
            own.numbers.get(cluster.usages[0]): cluster.sense for cluster in own.clusters if cluster.sense
        }
        for usage in own.usages:
            place = {"text": usage.text, "start": usage.start, "end": usage.end, "source": source_of(usage)}
            number = own.numbers.get(usage)
            usages.append(keys | {"id": usage.id, "cluster": number, "sense": names.get(number)} | place)
        for cluster in own.clusters if own.numbers else ():
            first, facts = (
                cluster.usages[0],
                {name.lower(): cluster.facts[name] for name in ("Context", "Forms")},
            )
            sized = {"cluster": own.numbers[first], "usages": len(cluster.usages)}
            more = {"sense": cluster.sense or None, **own.columns[first]}
            clusters.append(keys | sized | facts | {"typical": first.text} | more)
    senses = tidy(usages, USAGE_COLUMNS).astype({"cluster": "Int64"})
    words = (keys | own.row for keys, own in results)
    tried = (keys | row for keys, own in results for row in own.trade_off)
    return {
        "senses": with_metadata(
            senses, [usage for _, own in results for usage in own.usages], has_source=True
        ),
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
