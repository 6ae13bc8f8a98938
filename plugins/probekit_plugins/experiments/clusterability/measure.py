"""One word's clusterability, from its vectors at each layer or from its gold judgments."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from probekit import Clustering, Judgment, Named, Points, Undefined, Usage
from probekit.analysis import require_usages
from probekit.analysis.agreement import with_gold
from probekit.analysis.measures import one_number
from probekit.present import clusters_of
from probekit.protocols import Clusterer, Layer, Metric
from probekit.results import Cluster
from probekit.study import WordVectors
from probekit_plugins.experiments.clusterability import gold

Row = dict[str, Any]


def column(metric: Named[Metric]) -> str:
    return metric.label.replace("-", "_")


@dataclass(frozen=True)
class Scorer:
    clusterers: Sequence[Named[Clusterer]]
    metrics: Sequence[Named[Metric]]
    seed: int

    def of_vectors(self, word: WordVectors) -> list[Row]:
        """A row for each layer and clusterer."""
        return [
            {"layer": layer} | self._score(points, word.usages, clusterer)[0]
            for layer, points in word.by_layer()
            for clusterer in self.clusterers
        ]

    def shown(
        self, layer: Layer, clusterer: Named[Clusterer], word: WordVectors
    ) -> tuple[Row, list[Cluster]]:
        """One of those rows, with its clusters."""
        points = dict(word.by_layer())[layer]
        row, clustering = self._score(points, word.usages, clusterer)
        if not clustering:
            return row, [Cluster("Not clustered", word.usages)]
        return row, clusters_of(word.usages, points, clustering.labels)

    def of_judgments(
        self, usages: Sequence[Usage], judgments: Sequence[Judgment], scale: tuple[int, int]
    ) -> list[Row]:
        """Gold-AGG: the clusterers and metrics that can work from distances, on the mean ratings."""
        clusterers = [c for c in self.clusterers if not c.traits.needs_vectors]
        metrics = [m for m in self.metrics if not m.traits.needs_vectors]
        try:
            points = Points(distances=gold.distances(usages, judgments, scale))
        except Undefined as reason:
            return [{"clusterer": c.label, "usages": len(usages), "reason": str(reason)} for c in clusterers]
        return [replace(self, metrics=metrics)._score(points, usages, c)[0] for c in clusterers]

    def _score(
        self, points: Points, usages: Sequence[Usage], clusterer: Named[Clusterer]
    ) -> tuple[Row, Clustering | None]:
        row: Row = {"clusterer": clusterer.label, "usages": len(usages)}
        try:
            require_usages(len(usages), clusterer)
            clustering = clusterer.component.cluster(points, self.seed)
        except Undefined as reason:
            return row | {"reason": str(reason)}, None
        row |= {"k": clustering.k, "noise": clustering.noise}
        reasons = []
        for metric in self.metrics:
            try:
                value = metric.component.measure(points, clustering)
            except Undefined as reason:
                reasons.append(f"{metric.label}: {reason}")
                continue
            row[column(metric)] = one_number(metric, value)
        return row | with_gold(usages, clustering.labels) | {"reason": "; ".join(reasons) or None}, clustering
